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

}  // namespace

Result<AdminFields> AdminFields::parse(std::string_view body) {
  AdminFields fields;
  if (trim(body).empty()) return fields;
  const nlohmann::json object = nlohmann::json::parse(body, nullptr, false);
  if (!object.is_object()) return Error{"the body must be a JSON object"};
  for (const auto& [key, value] : object.items()) {
    if (value.is_null()) continue;
    if (!value.is_structured()) {
      fields.add(key, field_text(value));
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
