// Gives a game's controls names and default keys. See docs/input.md.
#pragma once

#include <cstdint>
#include <string_view>

#include <tickhall/game.hpp>

namespace tickhall::inline engine {

enum class Trigger : std::uint8_t { left, right };

/// The controls page lists it under `name`, and "[name]" in a Text draws the sign of whatever works it. `key` is SDL's
/// name of a key, or "Mouse Left", "Mouse Right", "Mouse Middle", "Mouse 4", "Mouse 5", "Wheel Up" or "Wheel Down".
/// Both have at most 24 bytes.
void name_action(Game& game, Button button, std::string_view name, std::string_view key = {});
void name_action(Game& game, Trigger trigger, std::string_view name, std::string_view key = {});

}  // namespace tickhall::inline engine
