// What a player's gamepad says in one tick. It is all that a client may send about the game.
#pragma once

#include <cstdint>

namespace tickhall {

/// In the order of SDL's game controller buttons.
enum class Button : std::uint8_t {
  a,
  b,
  x,
  y,
  back,
  guide,
  start,
  left_stick,
  right_stick,
  left_shoulder,
  right_shoulder,
  up,
  down,
  left,
  right,
};

constexpr std::uint16_t button_bit(Button button) { return static_cast<std::uint16_t>(1U << static_cast<int>(button)); }

/// Sticks run from -127 to 127 with SDL's signs (up is negative), triggers from 0 to 255. The default is neutral.
struct PadState {
  std::uint16_t buttons = 0;
  std::int8_t left_x = 0;
  std::int8_t left_y = 0;
  std::int8_t right_x = 0;
  std::int8_t right_y = 0;
  std::uint8_t left_trigger = 0;
  std::uint8_t right_trigger = 0;

  friend constexpr bool operator==(const PadState&, const PadState&) = default;
};

/// A player's place in a room. Ids count up from 1 and are never reused in a match.
enum class SeatId : std::uint32_t { none = 0 };

inline constexpr int max_seats_per_connection = 4;

}  // namespace tickhall
