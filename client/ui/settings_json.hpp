// Reads one of the client's small JSON files as people save it: in any encoding, and with comments.
#pragma once

#include <string_view>

#include <nlohmann/json.hpp>

#include <tickhall/error.hpp>

namespace tickhall::detail {

using SettingsJson = nlohmann::ordered_json;

/// An object that is nested at most four deep.
Result<SettingsJson> parse_settings_json(std::string_view file);

}  // namespace tickhall::detail
