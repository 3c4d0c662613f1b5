#include "ui/field_lines.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/format.h>

#include "assets/pack.hpp"
#include "schema/field_bytes.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {
namespace {

std::string brief_number(double value) {
  std::string text = fmt::format("{:.3f}", value);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

std::string brief_value(const Field& field, const std::byte* bytes, const std::string& json, const AssetPack* assets) {
  if (field.type == FieldType::float32) return brief_number(read_as<float>(bytes));
  if (field.type == FieldType::float64) return brief_number(read_as<double>(bytes));
  if (field.type == FieldType::array) return json + " items";
  if (field.type == FieldType::entity) return json == "0" ? "none" : "#" + json;
  if (field.type == FieldType::quaternion) {
    const auto value = read_as<Quat>(bytes);
    return fmt::format("{:.2f}, {:.2f}, {:.2f}, {:.2f}", value.x, value.y, value.z, value.w);
  }
  if (field.type == FieldType::asset) {
    const auto hash = read_as<std::uint32_t>(bytes);
    if (hash == 0) return "none";
    if (const std::string_view name = assets != nullptr ? assets->name_of(std::bit_cast<AssetId>(hash)) : "";
        !name.empty())
      return std::string(name);
  }
  return field.type != FieldType::string && json.starts_with('"') ? json.substr(1, json.size() - 2) : json;
}

/// Keeps track of arrays' lengths, to leave out the elements past them.
class ArrayLengths {
 public:
  void note(const std::string& path, std::size_t length) { lengths_[path] = length; }

  bool in_use(const std::string& path) const {
    for (std::size_t at = path.find('['); at != std::string::npos; at = path.find('[', at + 1)) {
      const auto length = lengths_.find(path.substr(0, at));
      if (length != lengths_.end() && std::strtoul(&path[at + 1], nullptr, 10) >= length->second) return false;
    }
    return true;
  }

 private:
  std::map<std::string, std::size_t> lengths_;
};

std::vector<std::byte> bytes_of_value(const ValueView& value) {
  std::vector<std::byte> bytes(value.descriptor->size);
  value.read(bytes.data());
  return bytes;
}

void append_field_lines(std::vector<FieldLine>& lines, const ValueView& value, const AssetPack* assets) {
  const std::vector<std::byte> bytes = bytes_of_value(value);
  ArrayLengths arrays;
  lines.push_back({.component = value.descriptor->name});
  for (const Leaf& leaf : value.descriptor->leaves) {
    if (!arrays.in_use(leaf.path)) continue;
    const std::byte* field = bytes.data() + leaf.field.offset;
    FieldLine line{.component = value.descriptor->name, .field = leaf.path};
    append_json(line.exact, leaf.field, field);
    line.value = brief_value(leaf.field, field, line.exact, assets);
    if (leaf.field.type == FieldType::array) arrays.note(leaf.path, read_length(leaf.field, field));
    if (leaf.field.type == FieldType::colour) line.swatch = read_as<Colour>(field);

    // The parts of a vector share a line.
    const std::string& path = leaf.path;
    if (path.ends_with(".x") || path.ends_with(".y") || path.ends_with(".z")) line.field.resize(path.size() - 2);
    if (lines.back().field == line.field) {
      lines.back().value += ", " + line.value;
      lines.back().exact += ", " + line.exact;
    } else {
      lines.push_back(std::move(line));
    }
  }
}

/// A component's name, with its first field for those where that tells one entity from another.
std::string component_caption(const ValueView& value, const AssetPack* assets) {
  constexpr std::array<std::string_view, 5> named{"Player", "Shape", "Model", "Sprite", "Text"};
  const Descriptor& descriptor = *value.descriptor;
  if (descriptor.leaves.empty() || std::ranges::find(named, descriptor.name) == named.end()) return descriptor.name;
  const Field& field = descriptor.leaves[0].field;
  const std::vector<std::byte> bytes = bytes_of_value(value);
  std::string json;
  append_json(json, field, &bytes[field.offset]);
  return descriptor.name + ' ' + brief_value(field, &bytes[field.offset], json, assets);
}

}  // namespace

std::vector<FieldLine> list_fields(const EntityView& entity, const AssetPack* assets) {
  std::vector<FieldLine> lines;
  constexpr std::array<std::string_view, 3> listed_first{"Player", "Position", "Rotation"};
  std::vector<ValueView> values = entity.components();
  std::ranges::sort(values, {}, [&](const ValueView& value) {
    return std::pair(std::ranges::find(listed_first, value.descriptor->name), value.type);
  });
  for (const ValueView& value : values) append_field_lines(lines, value, assets);
  return lines;
}

std::string entity_caption(const EntityView& entity, const AssetPack* assets) {
  if (!entity.entity()) return "Singletons";
  constexpr std::array<std::string_view, 6> commonplace{"Position", "Rotation", "Scale",
                                                        "Teleport", "OnScreen", "Floating"};
  std::string telling;
  std::string rest;
  for (const ValueView& value : entity.components()) {
    const std::string& name = value.descriptor->name;
    if (name == "Player") return component_caption(value, assets);
    std::string& list = std::ranges::find(commonplace, name) == commonplace.end() ? telling : rest;
    list += (list.empty() ? "" : ", ") + component_caption(value, assets);
  }
  return telling.empty() ? rest : telling;
}

}  // namespace tickhall::detail
