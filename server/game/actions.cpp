#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tickhall/actions.hpp>

#include "base/text.hpp"
#include "game/action_list.hpp"

namespace tickhall::inline engine {
namespace {

void check_action_key(std::string_view key) {
  using namespace detail;
  std::vector<std::string> known(mouse_key_names.begin(), mouse_key_names.end());
  known.insert(known.end(), word_keys.begin(), word_keys.end());
  const std::string words = fmt::format("{}", fmt::join(known, ", "));
  for (const char character : character_keys) known.emplace_back(1, character);
  if (std::ranges::none_of(known, [&](const std::string& name) { return equal_ignoring_case(name, key); }))
    throw UsageError(
        fmt::format("an action cannot have the key {}; give a character, or one of: {}", quote(key), words));
}

void add_named_action(Game& game, std::string_view control, std::string_view name, std::string_view key) {
  using namespace detail;
  if (name.empty() || name.size() > max_action_name_size || !is_printable(name) ||
      name.find_first_of("[]") != std::string_view::npos) {
    throw UsageError(fmt::format("action {}: a name is one line of at most {} bytes, without [ or ]", quote(name),
                                 max_action_name_size));
  }
  if (!key.empty()) check_action_key(key);
  std::vector<NamedAction>& actions = game.world().singleton<ActionList>().actions;
  for (const NamedAction& other : actions) {
    if (other.control == control || other.name == name || (!key.empty() && equal_ignoring_case(other.key, key)))
      throw UsageError(
          fmt::format("actions {} and {} share a control, a name or a key", quote(other.name), quote(name)));
  }
  actions.push_back({std::string(control), std::string(name), std::string(key)});
}

}  // namespace

void name_action(Game& game, Button button, std::string_view name, std::string_view key) {
  if (button == Button::back || button == Button::guide || button > Button::right)
    throw UsageError("Back and Guide open the client's own menu, so no action can have them");
  add_named_action(game, detail::button_names.at(static_cast<std::size_t>(button)), name, key);
}

void name_action(Game& game, Trigger trigger, std::string_view name, std::string_view key) {
  add_named_action(game, detail::axis_names.at(detail::stick_axis_count + static_cast<std::size_t>(trigger)), name,
                   key);
}

}  // namespace tickhall::inline engine
