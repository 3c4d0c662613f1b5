#include "http/admin_request.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

std::string field_text(const nlohmann::json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

/// A password of 1.10 is not 1.1, so a number that stands for a text is taken from the body as it is written.
std::string text_as_written(std::string_view body, const std::string& key, const nlohmann::json& value) {
  const Result<const Setting*> setting = find_setting(key);
  const std::size_t named = body.find(json_string(key));
  if (!value.is_number_float() || (setting && !(*setting)->is_text()) || named == std::string_view::npos)
    return field_text(value);
  const std::string_view rest = trim(body.substr(body.find(':', named) + 1));
  const std::string_view number = rest.substr(0, rest.find_first_not_of("+-.0123456789eE"));
  return nlohmann::json::parse(number, nullptr, false) == value ? std::string(number) : field_text(value);
}

}  // namespace

Result<AdminFields> AdminFields::parse(std::string_view body) {
  AdminFields fields;
  if (trim(body).empty()) return fields;
  const nlohmann::json object = nlohmann::json::parse(body, nullptr, false);
  if (!object.is_object()) return Error{"the body must be a JSON object"};
  for (const auto& [key, value] : object.items()) {
    if (value.is_null()) continue;
    if (!value.is_structured()) {
      fields.add(key, text_as_written(body, key, value));
      continue;
    }
    const Error nested{fmt::format("{} takes a text, a number, true or false", quote(key))};
    if (key != "set") return nested;
    for (const auto& [option, inner] : value.items()) {
      if (inner.is_structured()) return nested;
      fields.add(key, (value.is_object() ? option + "=" : "") + field_text(inner));
    }
  }
  return fields;
}

std::string AdminFields::to_json() const {
  nlohmann::json object = nlohmann::json::object();
  for (const auto& [key, value] : fields_) {
    if (key == "set") {
      object[key].push_back(value);
    } else {
      object[key] = value;
    }
  }
  return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string AdminFields::get(std::string_view key) const {
  for (const auto& [name, value] : fields_) {
    if (name == key) return value;
  }
  return "";
}

Status AdminFields::allow_only(const std::vector<std::string>& known) const {
  for (const auto& [key, value] : fields_) {
    if (std::ranges::count(known, key) == 0)
      return Error{fmt::format("unknown key {}{}", quote(key), suggest(key, known))};
  }
  return {};
}

Result<HostedRoomSettings> AdminFields::room(const Settings& settings) const {
  std::vector<Assignment> assignments;
  for (const auto& [key, value] : fields_) {
    if (key == "name") continue;
    const Result<const Setting*> setting = find_setting(key);
    if (!setting) return setting.error();
    assignments.push_back({*setting, value, (*setting)->key()});
  }
  return derive_room(settings, get("name"), assignments);
}

}  // namespace tickhall::detail
