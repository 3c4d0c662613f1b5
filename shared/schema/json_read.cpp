#include <cfloat>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <tickhall/fields.hpp>

#include "base/text.hpp"
#include "schema/field_bytes.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {
namespace {

using Json = nlohmann::json;

Status read_field(const Json& json, const Field& field, std::byte* value, const std::string& path);

Error wrong_value(const std::string& path, const Json& json, std::string_view wanted) {
  const std::string found = json.is_string()       ? quote(json.get_ref<const std::string&>())
                            : json.is_structured() ? fmt::format("an {} of {}", json.type_name(), json.size())
                                                   : json.dump();
  return {fmt::format("{} must be {}, not {}", path, wanted, found)};
}

/// The item with that name in any letter case, or an error that ends with the nearest name.
template <class Named>
Result<const Named*> find_named(const std::vector<Named>& items, std::string_view name, const std::string& complaint) {
  std::vector<std::string> names;
  for (const Named& item : items) {
    if (item.name == name) return &item;
  }
  for (const Named& item : items) {
    if (equal_ignoring_case(item.name, trim(name))) return &item;
    names.push_back(item.name);
  }
  return Error{complaint + quote(name) + suggest(name, names)};
}

Status read_members(const Json& json, const std::vector<Field>& fields, std::byte* record, const std::string& path) {
  const auto read_member = [&](const Json& item, const Field& field) {
    return read_field(item, field, record + field.offset, path + "." + field.name);
  };
  if (json.is_array() && json.size() == fields.size()) {
    for (std::size_t index = 0; index < fields.size(); ++index) {
      if (Status read = read_member(json[index], fields[index]); !read) return read;
    }
    return {};
  }
  if (!json.is_object()) return wrong_value(path, json, fmt::format("an object, or an array of {}", fields.size()));
  for (auto item = json.begin(); item != json.end(); ++item) {
    const Result<const Field*> field = find_named(fields, item.key(), path + " has no field ");
    if (!field) return field.error();
    if (Status read = read_member(*item, **field); !read) return read;
  }
  return {};
}

Status read_elements(const Json& json, const Field& array, std::byte* value, const std::string& path) {
  if (!json.is_array() || json.size() > array.capacity)
    return wrong_value(path, json, fmt::format("an array of at most {}", array.capacity));
  const Field& element = array.fields[0];
  const auto place = [&](std::size_t index) { return value + element.offset + index * element.size; };
  for (std::size_t index = 0; index < json.size(); ++index) {
    if (Status read = read_field(json[index], element, place(index), fmt::format("{}[{}]", path, index)); !read)
      return read;
  }
  write_as(value, static_cast<FieldLength>(json.size()));
  return {};
}

template <class Integer>
Status read_whole_number(const Json& json, std::byte* value, const std::string& path) {
  using Limits = std::numeric_limits<Integer>;
  const auto take = [&](auto number) {
    if (std::in_range<Integer>(number)) write_as(value, static_cast<Integer>(number));
    return std::in_range<Integer>(number);
  };
  if (json.is_number_unsigned() ? take(json.get<std::uint64_t>())
                                : json.is_number_integer() && take(json.get<std::int64_t>()))
    return {};
  if (json.is_number_float()) {
    const auto number = json.get<double>();
    if (std::abs(number) < 0x1p53 && number == std::floor(number) && take(static_cast<std::int64_t>(number))) return {};
  }
  return wrong_value(path, json, fmt::format("a whole number from {} to {}", +Limits::min(), +Limits::max()));
}

Status read_enum(const Json& json, const Field& field, std::byte* value, const std::string& path) {
  if (!json.is_string()) return wrong_value(path, json, "a name such as " + quote(field.values.front().name));
  const auto named = find_named(field.values, json.get_ref<const std::string&>(), path + " cannot be ");
  if (!named) return named.error();
  write_integer(field.type, value, (*named)->value);
  return {};
}

Status read_quaternion(const Json& json, std::byte* value, const std::string& path) {
  std::vector<Field> parts;
  for (const char* name : {"x", "y", "z", "w"}) {
    parts.push_back(
        {.name = name, .type = FieldType::float32, .offset = static_cast<std::uint32_t>(parts.size() * sizeof(float))});
  }
  if (Status read = read_members(json, parts, value, path); !read) return read;
  write_as(value, glm::normalize(read_as<Quat>(value)));
  return {};
}

Status read_field(const Json& json, const Field& field, std::byte* value, const std::string& path) {
  const std::string_view text = json.is_string() ? std::string_view(json.get_ref<const std::string&>()) : "";
  switch (field.type) {
    case FieldType::boolean:
      if (!json.is_boolean()) return wrong_value(path, json, "true or false");
      write_as(value, json.get<bool>());
      return {};
    case FieldType::float32:
      if (!json.is_number() || !(std::abs(json.get<double>()) <= FLT_MAX)) return wrong_value(path, json, "a number");
      write_as(value, json.get<float>());
      return {};
    case FieldType::float64:
      if (!json.is_number()) return wrong_value(path, json, "a number");
      write_as(value, json.get<double>());
      return {};
    case FieldType::colour: {
      const std::optional<std::uint32_t> colour = parse_colour(trim(text));
      if (!colour) return wrong_value(path, json, "a colour such as \"#ff8066\"");
      write_as(value, rgb(*colour >> 8, static_cast<std::uint8_t>(*colour)));
      return {};
    }
    case FieldType::string:
      if (!json.is_string() || text.size() > field.capacity)
        return wrong_value(path, json, fmt::format("text of at most {} bytes", field.capacity));
      write_string(field, value, text);
      return {};
    case FieldType::asset:
      if (json.is_number()) return read_whole_number<std::uint32_t>(json, value, path);
      if (!json.is_string()) return wrong_value(path, json, "an asset's name");
      write_as(value, AssetId(text));
      return {};
    case FieldType::entity:
      return read_whole_number<std::uint64_t>(json, value, path);
    case FieldType::quaternion:
      return read_quaternion(json, value, path);
    case FieldType::array:
      return read_elements(json, field, value, path);
    case FieldType::record:
      return read_members(json, field.fields, value, path);
    default:
      if (!field.values.empty()) return read_enum(json, field, value, path);
      return with_integer_type(field.type, [&]<class T>(T) { return read_whole_number<T>(json, value, path); });
  }
}

void read_what_fits(const Json& object, const std::vector<Field>& fields, std::byte* record);

void read_what_fits(const Json& json, const Field& field, std::byte* value) {
  if (field.type == FieldType::record && json.is_object()) {
    read_what_fits(json, field.fields, value);
  } else if (field.type == FieldType::array && json.is_array()) {
    const Field& element = field.fields[0];
    const std::size_t count = std::min<std::size_t>(json.size(), field.capacity);
    for (std::size_t index = 0; index < count; ++index)
      read_what_fits(json[index], element, value + element.offset + index * element.size);
    write_as(value, static_cast<FieldLength>(count));
  } else if (field.type == FieldType::string && json.is_string()) {
    write_string(field, value, json.get_ref<const std::string&>());
  } else {
    static_cast<void>(read_field(json, field, value, field.name));
  }
}

void read_what_fits(const Json& object, const std::vector<Field>& fields, std::byte* record) {
  for (const Field& field : fields) {
    if (const auto found = object.find(field.name); found != object.end())
      read_what_fits(*found, field, record + field.offset);
  }
}

}  // namespace

Status read_json(const nlohmann::json& object, const Descriptor& descriptor, std::byte* component) {
  return read_members(object, descriptor.fields, component, descriptor.name);
}

Status read_command_json(std::string_view text, const Descriptor& descriptor, std::byte* command) {
  const Json object = Json::parse(text, nullptr, false);
  if (!object.is_object()) return Error{descriptor.name + " is not a JSON object"};
  if (Status read = read_json(object, descriptor, command); !read) return read;
  for (const Leaf& leaf : descriptor.leaves) {
    if (leaf.field.type == FieldType::string && !is_printable(read_string(leaf.field, command + leaf.field.offset)))
      return Error{descriptor.name + "." + leaf.path + " holds control characters"};
  }
  return {};
}

void read_json_leniently(std::string_view text, const Descriptor& descriptor, std::byte* component) {
  const Json object = Json::parse(text, nullptr, false);
  if (object.is_object()) read_what_fits(object, descriptor.fields, component);
}

}  // namespace tickhall::detail
