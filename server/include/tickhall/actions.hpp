// Gives a game's controls names and default keys. See docs/input.md.
#pragma once

#include <cstdint>
#include <string_view>

#include <tickhall/game.hpp>

namespace tickhall::inline engine {

enum class Trigger : std::uint8_t { left, right };

/// The controls page lists it under `name`, of at most 24 bytes, and "[name]" in a Text draws the sign of whatever
/// works it. `key` is a character, or a name such as "Space", "Left Shift", "Mouse Left" or "Wheel Up".
void name_action(Game& game, Button button, std::string_view name, std::string_view key = {});
void name_action(Game& game, Trigger trigger, std::string_view name, std::string_view key = {});

}  // namespace tickhall::inline engine
