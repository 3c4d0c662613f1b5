// Arithmetic that gives the same bits on every system, so that a client can predict a server of another build. It uses
// only what IEEE 754 defines exactly: the four operations, square roots and remainders.
#pragma once

#include <cstdint>

#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/vector_double3.hpp>

#include <tickhall/math.hpp>

namespace tickhall::detail::motion {

using Vector = glm::dvec3;
using Turn = glm::dquat;
using Axes = glm::dmat3;

inline constexpr Vector up{0, 1, 0};

double sine(double degrees);
inline double cosine(double degrees) { return sine(degrees + 90); }

/// `axis` has a length of 1.
Turn turn_about(Vector axis, double degrees);

/// Turns -z to `way`, which has a length of 1, and keeps x level.
Axes axes_along(Vector way);

inline Vector level(Vector vector) { return {vector.x, 0, vector.z}; }

inline Vector unit_or(Vector vector, Vector otherwise) {
  const double length = glm::length(vector);
  return length > 1e-9 ? vector / length : otherwise;
}

/// For numbers that a game or a server may have got wrong. NaN gives `low`.
constexpr double within(double number, double low, double high) {
  return number >= low ? (number < high ? number : high) : low;
}

inline Vector within(Vector vector, double most) {
  return {within(vector.x, -most, most), within(vector.y, -most, most), within(vector.z, -most, most)};
}

/// Metres from the origin, beyond which nothing collides as it should.
inline constexpr double farthest = 1e7;

/// Rounded, and at most a day.
inline std::int64_t ticks_in(double seconds, int rate) {
  return static_cast<std::int64_t>(glm::round(within(seconds, 0, 86'400) * rate));
}

struct Pose {
  Vector position{0};
  Turn rotation{1, 0, 0, 0};

  /// Where a point that is fixed to this pose is, once that has become `later`.
  Vector carry(Vector point, const Pose& later) const {
    if (rotation == later.rotation) return point + (later.position - position);
    return later.position +
           glm::normalize(later.rotation) * (glm::conjugate(glm::normalize(rotation)) * (point - position));
  }

  friend bool operator==(const Pose&, const Pose&) = default;
};

}  // namespace tickhall::detail::motion
