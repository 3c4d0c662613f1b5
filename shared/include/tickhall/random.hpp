// A seeded generator that gives the same numbers everywhere, which the standard distributions do not.
#pragma once

#include <cstdint>
#include <utility>

namespace tickhall {

/// SplitMix64. Its whole state is one integer, so it is cheap to save.
struct Rng {
  std::uint64_t state = 0;

  constexpr std::uint64_t next() {
    std::uint64_t mixed = state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31;
  }

  /// From 0 up to, but not including, `bound`.
  constexpr std::uint32_t below(std::uint32_t bound) {
    return static_cast<std::uint32_t>((next() >> 32) * bound >> 32);
  }

  /// From 0 up to, but not including, 1.
  constexpr float unit() { return static_cast<float>(next() >> 40) * 0x1p-24F; }

  constexpr float between(float low, float high) { return low + (high - low) * unit(); }
  constexpr bool chance(float probability) { return unit() < probability; }

  /// Makes every order of a vector, an array or a span equally likely.
  constexpr void shuffle(auto&& items) {
    for (auto left = static_cast<std::uint32_t>(items.size()); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }
};

}  // namespace tickhall
