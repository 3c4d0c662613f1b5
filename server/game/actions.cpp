#include <fmt/format.h>

#include <tickhall/actions.hpp>

#include "base/text.hpp"
#include "game/action_list.hpp"

namespace tickhall::inline engine {
namespace {

void add_named_action(Game& game, std::string_view control, std::string_view name, std::string_view key) {
  using namespace detail;
  const auto fits = [](std::string_view word) { return word.size() <= max_action_name_size && is_printable(word); };
  if (name.empty() || !fits(name) || !fits(key) || name.find_first_of("[]") != std::string_view::npos) {
    throw UsageError(fmt::format("action {}: a name and a key are one line of at most {} bytes, without [ or ]",
                                 quote(name), max_action_name_size));
  }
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
