// What a player holds in one tick: sticks, buttons, aim and pointer.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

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
  /// In 65,536ths of a turn. Client::set_aim fills it in.
  struct Angles {
    std::int16_t yaw = 0;
    std::int16_t pitch = 0;
    std::uint8_t count = 0;  ///< Of the avatar's Aim, as the client last knew it.

    friend constexpr bool operator==(const Angles&, const Angles&) = default;
  };
  struct Ray {
    std::array<float, 3> origin{};
    std::array<float, 3> direction{};
    std::uint64_t target = 0;  ///< An entity's id.

    friend constexpr bool operator==(const Ray&, const Ray&) = default;
  };

  std::uint16_t buttons = 0;
  std::int8_t left_x = 0;
  std::int8_t left_y = 0;
  std::int8_t right_x = 0;
  std::int8_t right_y = 0;
  std::uint8_t left_trigger = 0;
  std::uint8_t right_trigger = 0;
  /// For an avatar with Aim, which stays as it is without one.
  std::optional<Angles> aim{};
  /// For an avatar with Pointer.
  std::optional<Ray> pointer{};

  friend constexpr bool operator==(const PadState&, const PadState&) = default;
};

/// A player's place in a room. Ids count up from 1 and are never reused in a match.
enum class SeatId : std::uint32_t { none = 0 };

inline constexpr int max_seats_per_connection = 4;

}  // namespace tickhall
