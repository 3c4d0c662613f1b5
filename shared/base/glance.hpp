// What a player was looking at when they made an input, for lag compensation.
#pragma once

#include <cstdint>

namespace tickhall::detail {

/// Times are in 64ths of a tick from `tick`.
struct Glance {
  static constexpr int units_per_tick = 64;
  /// A room remembers no more.
  static constexpr int most_ticks_back = 64;

  std::uint32_t tick = 0;
  std::int16_t moment = 0;
  /// Of their own avatar, and of whatever has a Path.
  std::int16_t own_moment = 0;
  /// The id of the entity nearest to their aim. It was blended for a moment of its own from its poses in two ticks.
  std::uint64_t target = 0;
  std::int16_t target_moment = 0;
  std::int16_t target_from = 0;
  std::int16_t target_to = 0;
  /// How much further back it was before the room bounded it.
  std::int16_t refused = 0;

  friend constexpr bool operator==(const Glance&, const Glance&) = default;
};

}  // namespace tickhall::detail
