#include "motion/shots.hpp"

#include <algorithm>

#include "motion/character.hpp"

namespace tickhall::detail::motion {
namespace {

/// Metres. What the crosshair is on is looked for so far away.
constexpr double longest_sight = 200;

/// Nearer than this, turning towards a point would turn a shot by too much.
constexpr double nearest_sight = 1.5;

Vector crosshair_point(Vector eyes, Vector way, const AimCamera& camera, const Caster& cast) {
  const Vector from = eyes + axes_along(way)[0] * (camera.distance > 0 ? within(camera.shoulder, -10, 10) : 0);
  const std::optional<Impact> met = cast(ball(from, 0), way * longest_sight);
  return from + way * std::max(longest_sight * (met ? met->share : 1), nearest_sight);
}

}  // namespace

std::optional<Impact> cast_at_scenery(const Scenery& scenery, const Convex& mover, Vector way, Entity ignored) {
  const std::optional<Hit> hit = scenery.cast(mover, way, {.first = ignored, .shot = true});
  if (!hit) return std::nullopt;
  return Impact{hit->obstacle->entity, 0, hit->share, hit->gap.point, hit->gap.normal};
}

Vector eyes_of(Vector position, const AimCamera* camera, double stature) {
  return position + up * (camera != nullptr ? within(camera->height, -100, 100) * stature : 0);
}

Vector towards_crosshair(const Action& action, Vector eyes, Vector way, const AimCamera* camera, const Caster& cast) {
  if (action.facing != Facing::aim || camera == nullptr || !(camera->distance > 0) || camera->shoulder == 0) return way;
  // A little past the surface, or the shot could end just short of a thin edge.
  constexpr double beyond = 0.05;
  return unit_or(crosshair_point(eyes, way, *camera, cast) + way * beyond - eyes, way);
}

Vector Flight::advance(double gravity, double seconds) {
  const Vector pull = up * (-within(gravity, -fastest, fastest) * seconds);
  const Vector way = (velocity + pull / 2.0) * seconds;
  velocity += pull;
  position += way;
  return way;
}

Quat Flight::rotation() const { return {glm::quat_cast(axes_along(unit_or(velocity, {0, 0, -1})))}; }

Flight launch_of(const Action& action, int number, Vector eyes, Vector way, const AimCamera* camera,
                 const Caster& cast) {
  const Missile& missile = action.projectile;
  const double side = number - (std::min<int>(missile.count, most_projectiles_at_once) - 1) / 2.0;
  Vector reach = muzzle_of(action, Vector(0), way) + axes_along(way)[0] * (side * within(missile.spacing, -100, 100));
  if (const std::optional<Impact> wall = cast(ball(eyes, 0), reach)) reach *= wall->share / 2;
  if (action.facing == Facing::aim && camera != nullptr)
    way = unit_or(crosshair_point(eyes, way, *camera, cast) - muzzle_of(action, eyes, way), way);
  const Turn fan = turn_about(axes_along(way)[1], -side * within(missile.fan, -360, 360));
  return {eyes + reach, fan * way * within(missile.speed, 0, fastest)};
}

}  // namespace tickhall::detail::motion
