#include "ui/settings_json.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"

namespace tickhall::detail {

Result<SettingsJson> parse_settings_json(std::string_view file) {
  const std::string text = normalise_text(file);
  constexpr int max_depth = 4;
  bool too_deep = false;
  const auto limit_depth = [&](int depth, SettingsJson::parse_event_t, SettingsJson&) {
    too_deep = too_deep || depth > max_depth;
    return !too_deep;
  };
  try {
    SettingsJson root = SettingsJson::parse(text, limit_depth, true, true);
    if (too_deep || !root.is_object()) return Error{"it does not hold settings"};
    return root;
  } catch (const SettingsJson::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, error.byte);
    return Error{fmt::format("line {} is not valid JSON", 1 + std::ranges::count(before, '\n'))};
  } catch (const SettingsJson::out_of_range&) {
    return Error{"it holds a number that is too large"};
  }
}

}  // namespace tickhall::detail
