#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "base/text.hpp"
#include "schema/field_bytes.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {
namespace {

/// In the fewest digits that read back as the same value.
template <class Number>
void append_number(std::string& out, Number value) {
  if constexpr (std::is_floating_point_v<Number>) {
    if (!std::isfinite(value)) {
      out += "null";
      return;
    }
  }
  std::array<char, 32> digits{};
  out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

/// A multiple of 1/512 is written in full, so that a reader with doubles sees the replicated value itself.
void append_float(std::string& out, const Field& field, float value) {
  int exponent = 0;
  if (std::frexp(field.precision, &exponent) == 0.5) return append_number(out, double{value});
  append_number(out, value);
}

void append_elements(std::string& out, const Field& array, const std::byte* value) {
  if (array.fields.empty()) return append_number(out, read_length(array, value));
  const Field& element = array.fields[0];
  out += '[';
  for (std::size_t index = 0; index < read_length(array, value); ++index) {
    if (index != 0) out += ", ";
    append_json(out, element, value + element.offset + index * element.size);
  }
  out += ']';
}

}  // namespace

void append_json(std::string& out, std::span<const Field> fields, const std::byte* component) {
  out += '{';
  for (const Field& field : fields) {
    out.append(&field == fields.data() ? "\"" : ", \"").append(field.name).append("\": ");
    append_json(out, field, component + field.offset);
  }
  out += '}';
}

void append_json(std::string& out, const Descriptor& descriptor, const std::byte* component) {
  append_json(out, descriptor.fields, component);
}

std::vector<LeafChange> changed_leaves(const Descriptor& descriptor, const std::byte* before, const std::byte* after) {
  std::vector<LeafChange> changes;
  for (const Leaf& leaf : descriptor.leaves) {
    const std::uint32_t offset = leaf.field.offset;
    if (std::memcmp(before + offset, after + offset, leaf.field.size) == 0) continue;
    LeafChange& change = changes.emplace_back(LeafChange{leaf.path});
    append_json(change.before, leaf.field, before + offset);
    append_json(change.after, leaf.field, after + offset);
  }
  return changes;
}

void append_json(std::string& out, const Field& field, const std::byte* value) {
  switch (field.type) {
    case FieldType::boolean:
      out += *value != std::byte{0} ? "true" : "false";
      return;
    case FieldType::float32:
      return append_float(out, field, read_as<float>(value));
    case FieldType::float64:
      return append_number(out, read_as<double>(value));
    case FieldType::entity:
      return append_number(out, read_as<std::uint64_t>(value));
    case FieldType::asset:
      return append_number(out, read_as<std::uint32_t>(value));
    case FieldType::string:
      out += json_string(read_string(field, value));
      return;
    case FieldType::array:
      return append_elements(out, field, value);
    case FieldType::record:
      return append_json(out, field.fields, value);
    case FieldType::quaternion:
      for (const char* lead : {"{\"x\": ", ", \"y\": ", ", \"z\": ", ", \"w\": "}) {
        append_number(out += lead, read_as<float>(value));
        value += sizeof(float);
      }
      out += '}';
      return;
    case FieldType::colour: {
      const auto [r, g, b, a] = read_as<std::array<std::uint8_t, 4>>(value);
      out += fmt::format("\"#{:02x}{:02x}{:02x}{}\"", r, g, b, a == 255 ? "" : fmt::format("{:02x}", a));
      return;
    }
    default:
      if (const EnumValue* named = find_enum_value(field, read_integer(field.type, value))) {
        out += json_string(named->name);
        return;
      }
      with_integer_type(field.type, [&]<class T>(T) { append_number(out, +read_as<T>(value)); });
  }
}

}  // namespace tickhall::detail
