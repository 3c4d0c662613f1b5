// Derives a descriptor's offsets, leaves and lanes from its declared fields.
#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "schema/descriptor_codec.hpp"
#include "schema/field_bytes.hpp"

namespace tickhall::detail {
namespace {

struct Extent {
  std::uint64_t size = 0;
  std::uint32_t alignment = 1;
  std::uint64_t weight = 0;  ///< Leaves and their enum values: what flattening will allocate.
};

std::uint64_t round_up(std::uint64_t size, std::uint32_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

bool is_identifier(std::string_view name) {
  const auto allowed = [](char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
  };
  return !name.empty() && name.size() <= max_name_bytes && std::ranges::all_of(name, allowed);
}

Extent scalar_extent(FieldType type) {
  switch (type) {
    case FieldType::boolean:
      return {1, 1};
    case FieldType::colour:
      return {4, 1};
    case FieldType::float32:
    case FieldType::asset:
      return {4, 4};
    case FieldType::float64:
    case FieldType::entity:
      return {8, 8};
    case FieldType::quaternion:
      return {16, 4};
    default:
      return with_integer_type(type, []<class T>(T) { return Extent{sizeof(T), sizeof(T)}; });
  }
}

std::uint32_t lanes_of(const Field& field) {
  switch (field.type) {
    case FieldType::int64:
    case FieldType::uint64:
    case FieldType::entity:
      return 2;
    case FieldType::float64:
      return field.precision > 0 ? 1 : 2;
    case FieldType::quaternion:
      return 4;
    case FieldType::string:
      return 1 + (field.capacity + 3U) / 4;
    default:
      return 1;
  }
}

/// What is wrong with a field's own attributes, or null.
const char* fault_in(const Field& field) {
  const bool nests = field.type == FieldType::array || field.type == FieldType::record;
  const bool sized = field.type == FieldType::array || field.type == FieldType::string;
  if (field.type > FieldType::record) return "has an unknown type";
  if (nests == field.fields.empty()) return nests ? "has no fields" : "cannot have fields";
  if (field.type == FieldType::array && field.fields.size() != 1) return "must have one element type";
  if (sized && field.capacity == 0) return "needs a max_length of 1 or more";
  if (field.precision != 0 && !(field.precision >= 1e-9 && field.precision <= 1e9))
    return "needs a precision from 1e-9 to 1e9";
  if (field.type == FieldType::quaternion && (field.bits < 4 || field.bits > 24)) return "needs from 4 to 24 bits";
  if (!field.values.empty() && !is_integer(field.type)) return "is an enum, but not an integer";
  if (!std::ranges::all_of(field.values, is_identifier, &EnumValue::name)) return "has an enum value with a bad name";
  return nullptr;
}

Result<Extent> place_fields(std::vector<Field>& fields, int depth);

Result<Extent> measure(Field& field, int depth) {
  if (const char* fault = fault_in(field)) return Error{fmt::format("field {} {}", quote(field.name), fault)};
  if (field.type == FieldType::string) return Extent{round_up(sizeof(FieldLength) + field.capacity, 2), 2, 1};
  if (field.fields.empty()) {
    Extent extent = scalar_extent(field.type);
    extent.weight = 1 + field.values.size();
    return extent;
  }
  Result<Extent> inner = place_fields(field.fields, depth + 1);
  if (!inner || field.type == FieldType::record) return inner;
  const std::uint32_t alignment = std::max<std::uint32_t>(inner->alignment, alignof(FieldLength));
  field.fields[0].offset = static_cast<std::uint32_t>(round_up(sizeof(FieldLength), inner->alignment));
  return Extent{round_up(field.fields[0].offset + inner->size * field.capacity, alignment), alignment,
                1 + inner->weight * field.capacity};
}

Result<Extent> place_fields(std::vector<Field>& fields, int depth) {
  if (depth > max_field_depth) return Error{fmt::format("fields nest more than {} deep", max_field_depth)};
  Extent whole;
  std::set<std::string_view> names;
  for (Field& field : fields) {
    if (!is_identifier(field.name) || !names.insert(field.name).second) {
      return Error{fmt::format("field name {} is repeated, or not an identifier of at most {} bytes", quote(field.name),
                               max_name_bytes)};
    }
    const Result<Extent> extent = measure(field, depth);
    if (!extent) return extent.error();
    const std::uint64_t offset = round_up(whole.size, extent->alignment);
    whole = {offset + extent->size, std::max(whole.alignment, extent->alignment), whole.weight + extent->weight};
    if (whole.size > max_component_bytes) return Error{fmt::format("it is larger than {} bytes", max_component_bytes)};
    if (whole.weight > max_leaves) return Error{fmt::format("it has more than {} values and enum names", max_leaves)};
    field.offset = static_cast<std::uint32_t>(offset);
    field.size = static_cast<std::uint32_t>(extent->size);
  }
  whole.size = round_up(whole.size, whole.alignment);
  return whole;
}

void flatten(Descriptor& descriptor, const Field& field, const std::string& path, std::uint32_t offset) {
  if (field.type == FieldType::record) {
    for (const Field& member : field.fields)
      flatten(descriptor, member, path + "." + member.name, offset + member.offset);
    return;
  }
  const bool array = field.type == FieldType::array;
  Field flat =
      array ? Field{.name = field.name, .type = field.type, .capacity = field.capacity, .size = sizeof(FieldLength)}
            : field;
  flat.offset = offset;
  descriptor.leaves.push_back({path, std::move(flat), descriptor.lanes, lanes_of(field)});
  descriptor.lanes += lanes_of(field);
  for (std::uint32_t index = 0; array && index < field.capacity; ++index) {
    const Field& element = field.fields[0];
    flatten(descriptor, element, fmt::format("{}[{}]", path, index), offset + element.offset + index * element.size);
  }
}

}  // namespace

Status lay_out(Descriptor& descriptor) {
  if (!is_identifier(bare_name(descriptor.name)) || descriptor.name.size() > max_name_bytes)
    return Error{fmt::format("{} is no name for a component", quote(descriptor.name))};
  if (descriptor.role > Role::event || descriptor.audience > Audience::team || descriptor.duty > Duty::profile) {
    return Error{descriptor.name + " has an unknown role or audience"};
  }
  const Result<Extent> extent = place_fields(descriptor.fields, 1);
  if (!extent) return Error{descriptor.name + ": " + extent.error().message};
  descriptor.size = static_cast<std::uint32_t>(extent->size);
  descriptor.lanes = 0;
  descriptor.leaves.clear();
  for (const Field& field : descriptor.fields) flatten(descriptor, field, field.name, field.offset);
  return {};
}

bool has_padding(const Descriptor& descriptor) {
  std::uint32_t covered = 0;
  for (const Leaf& leaf : descriptor.leaves) covered += leaf.field.size;
  return covered != descriptor.size;
}

void write_string(const Field& field, std::byte* bytes, std::string_view text) {
  text = utf8_prefix(text, field.capacity);
  std::byte* letters = bytes + sizeof(FieldLength);
  if (!text.empty()) std::memmove(letters, text.data(), text.size());
  std::fill(letters + text.size(), bytes + field.size, std::byte{0});
  write_as(bytes, static_cast<FieldLength>(text.size()));
}

}  // namespace tickhall::detail
