#include "physics/checks.hpp"

#include <cmath>

#include <fmt/format.h>

namespace tickhall::detail {
namespace {

[[noreturn]] void refuse_value(Entity entity, std::string_view what, std::string_view value, std::string_view wanted) {
  const std::string owner = entity ? fmt::format(" of entity {}", entity.id) : "";
  throw UsageError(fmt::format("physics: {}{} is {}, but must be {}", what, owner, value, wanted));
}

void check_range(Entity entity, std::string_view what, float value, float lowest, float highest) {
  if (value >= lowest && value <= highest) return;
  refuse_value(entity, what, fmt::format("{}", value), fmt::format("from {} to {}", lowest, highest));
}

}  // namespace

Vec3 finite(Entity entity, std::string_view what, Vec3 value) {
  if (std::isfinite(value.x + value.y + value.z)) return value;
  refuse_value(entity, what, fmt::format("({}, {}, {})", value.x, value.y, value.z),
               "finite: look for a division by 0, or a zero vector that is normalised");
}

Quat unit_rotation(Entity entity, std::string_view what, Quat value) {
  const float length = glm::length(value);
  if (std::isfinite(length) && length > 1e-6F) return value / length;
  refuse_value(entity, what, fmt::format("({}, {}, {}, {})", value.x, value.y, value.z, value.w), "finite and not 0");
}

void check_body(Entity entity, const Body& body) {
  constexpr float smallest = 0.001F;
  constexpr float largest = 100'000;
  check_range(entity, "Body.size.x", body.size.x, smallest, largest);
  if (body.shape != BodyShape::sphere) check_range(entity, "Body.size.y", body.size.y, smallest, largest);
  if (body.shape == BodyShape::box) check_range(entity, "Body.size.z", body.size.z, smallest, largest);
  if (body.kind == BodyKind::dynamic) check_range(entity, "Body.mass", body.mass, smallest, 1e9F);
  check_range(entity, "Body.friction", body.friction, 0, 10);
  check_range(entity, "Body.restitution", body.restitution, 0, 10);
  check_range(entity, "Body.damping", body.damping, 0, 1);
  check_range(entity, "Body.spin_damping", body.spin_damping, 0, 1);
  check_range(entity, "Body.gravity_scale", body.gravity_scale, -1000, 1000);
}

void check_pivot(Entity entity, const Pivot& pivot) {
  finite(entity, "Pivot.anchor", pivot.anchor);
  finite(entity, "Pivot.offset", pivot.offset);
  finite(entity, "Pivot.axis", pivot.axis);
  unit_rotation(entity, "Pivot.rest", pivot.rest);
  check_range(entity, "Pivot.spring", pivot.spring, 0, 1000);
}

}  // namespace tickhall::detail
