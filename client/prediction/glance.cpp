#include "prediction/glance.hpp"

#include <cmath>

#include <tickhall/input.hpp>

#include "motion/controls.hpp"
#include "prediction/drawn_world.hpp"

namespace tickhall::detail {
namespace {

struct LineOfSight {
  motion::Vector from{0};
  motion::Vector way{0};
};

LineOfSight line_of_sight(const World& world, Entity avatar, const PadState& pad) {
  if (const Pointer pointer = pointer_from(pad); pointer.active) return {pointer.origin, pointer.direction};
  const motion::Vector eyes = drawn_eyes(world, avatar);
  if (!pad.aim) return {eyes, motion::unit_or({pad.right_x, 0, pad.right_y}, motion::Vector(0))};
  const Aim aim{degrees_of(pad.aim->yaw), degrees_of(pad.aim->pitch)};
  const motion::Vector way = motion::Controls{.aim = &aim}.aim_direction();
  const auto* camera = world.get<AimCamera>(avatar);
  return {eyes + motion::axes_along(way)[0] * (camera != nullptr && camera->distance > 0 ? camera->shoulder : 0.0),
          way};
}

/// The first that the line meets, or else the one that it passes nearest.
Entity aimed_at(const World& world, Entity avatar, const LineOfSight& line) {
  constexpr double longest_line = 1000;
  std::optional<motion::Impact> first;
  Entity nearest;
  double least = longest_line;
  each_drawn_target(world, avatar, [&](const motion::Target& target) {
    motion::try_target(motion::ball(line.from, 0), line.way * longest_line, target, first);
    const motion::Vector towards = target.pose.position - line.from;
    const double miss = glm::length(towards - line.way * std::max(glm::dot(towards, line.way), 0.0));
    if (miss < least) nearest = target.entity;
    least = std::min(least, miss);
  });
  return first ? first->entity : nearest;
}

}  // namespace

Glance glance_of(const World& world, const Mirror& mirror, Entity avatar, const PadState& pad, bool aimed,
                 double shown_tick, double own_tick) {
  Glance glance{static_cast<std::uint32_t>(motion::within(shown_tick, 0, UINT32_MAX))};
  const auto units = [&](double tick) {
    constexpr double most = 511 * Glance::units_per_tick;
    return static_cast<std::int16_t>(
        std::round(motion::within((tick - glance.tick) * Glance::units_per_tick, -most, most)));
  };
  glance.moment = units(shown_tick);
  glance.own_moment = units(own_tick);
  const Entity target =
      aimed && world.has<Position>(avatar) ? aimed_at(world, avatar, line_of_sight(world, avatar, pad)) : Entity{};
  if (const std::optional<Blend> blend = target ? mirror.blend_of(target) : std::nullopt) {
    glance.target = target.id;
    glance.target_moment = units(blend->moment);
    glance.target_from = units(blend->from.value);
    glance.target_to = units(blend->to.value);
  }
  return glance;
}

}  // namespace tickhall::detail
