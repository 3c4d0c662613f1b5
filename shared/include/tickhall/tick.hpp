// The number of a simulation step.
#pragma once

#include <compare>
#include <cstdint>

namespace tickhall {

/// Tick 0 is the world as set up; tick N is the world after N steps. 32 bits last 2.2 years at 60 Hz.
struct Tick {
  std::uint32_t value = 0;

  friend constexpr auto operator<=>(Tick, Tick) = default;
  friend constexpr Tick operator+(Tick tick, std::int64_t steps) {
    return {static_cast<std::uint32_t>(tick.value + steps)};
  }
  friend constexpr Tick operator-(Tick tick, std::int64_t steps) { return tick + -steps; }
  friend constexpr std::int64_t operator-(Tick a, Tick b) { return std::int64_t{a.value} - b.value; }
  constexpr Tick& operator++() { return *this = *this + 1; }
};

}  // namespace tickhall
