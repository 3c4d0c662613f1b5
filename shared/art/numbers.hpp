// What the numbers of an asset must keep to, so that nothing that is worked out from them overflows.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include <glm/gtc/type_ptr.hpp>

#include <tickhall/math.hpp>

namespace tickhall::detail::art {

inline constexpr float largest_number = 1e7F;
inline constexpr const char* number_fault = "has a number that is not finite, or is beyond 10,000,000";

/// False for NaN.
inline bool moderate(float value) { return std::abs(value) <= largest_number; }

/// Of a vector, quaternion or matrix.
template <class Floats>
bool moderate(const Floats& value) {
  return std::ranges::all_of(std::span(glm::value_ptr(value), sizeof value / sizeof(float)),
                             [](float one) { return moderate(one); });
}

template <class... Values>
bool all_moderate(const Values&... values) {
  return (moderate(values) && ...);
}

struct Bounds {
  Vec3 low{largest_number};
  Vec3 high{-largest_number};

  void take(Vec3 point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  bool empty() const { return low.x > high.x; }
  Vec3 centre() const { return (low + high) / 2.0F; }
  Vec3 size() const { return glm::max(high - low, 0.0F); }
  float radius() const { return glm::length(size()) / 2; }
};

}  // namespace tickhall::detail::art
