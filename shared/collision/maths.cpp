#include "collision/maths.hpp"

#include <cmath>
#include <numbers>

namespace tickhall::detail::motion {

double sine(double degrees) {
  double reduced = std::remainder(degrees, 360.0);
  if (std::abs(reduced) > 90) reduced = std::copysign(180.0, reduced) - reduced;
  // Within a quarter turn, Taylor's series to the 19th power is as near as a double gets.
  const double radians = reduced * (std::numbers::pi / 180);
  double sum = 1;
  for (int power = 19; power > 1; power -= 2) sum = 1 - sum * (radians * radians) / (power * (power - 1));
  return radians * sum;
}

Turn turn_about(Vector axis, double degrees) { return {cosine(degrees / 2), axis * sine(degrees / 2)}; }

Axes axes_along(Vector way) {
  const Vector right = unit_or(glm::cross(way, up), {1, 0, 0});
  return {right, glm::cross(right, way), -way};
}

}  // namespace tickhall::detail::motion
