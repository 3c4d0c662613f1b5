#include "prediction/drawn_world.hpp"

#include <algorithm>

#include "collision/path.hpp"
#include "motion/shots.hpp"

namespace tickhall::detail {

motion::Pose drawn_pose(const World& world, Entity entity) {
  return {motion::within(world.get<Position>(entity)->vec(), motion::farthest),
          turn_of(world.get<Rotation>(entity), world.get<Aim>(entity))};
}

motion::Vector drawn_eyes(const World& world, Entity avatar) {
  const auto* posture = world.get<Posture>(avatar);
  return motion::eyes_of(drawn_pose(world, avatar).position, world.get<AimCamera>(avatar),
                         posture != nullptr ? posture->stature : 1);
}

std::optional<motion::Impact> first_drawn_impact(const World& world, const motion::Scenery& scenery, Entity shooter,
                                                 const motion::Convex& mover, motion::Vector way) {
  std::optional<motion::Impact> first = motion::cast_at_scenery(scenery, mover, way, shooter);
  each_drawn_target(world, shooter,
                    [&](const motion::Target& target) { motion::try_target(mover, way, target, first); });
  return first;
}

void draw_paths_ahead(const World& world, Overlay& overlay, double shown_tick, double own_tick, int tick_rate,
                      std::span<const Entity> predicted) {
  world.each<const Posture, const Position>([&](Entity rider, const Posture& posture, const Position& position) {
    const auto* path = world.has<Position>(posture.carrier) ? world.get<Path>(posture.carrier) : nullptr;
    if (path == nullptr || std::ranges::count(predicted, rider) != 0) return;
    const motion::Pose own = drawn_pose(world, posture.carrier);
    overlay.put(rider,
                Position::of(motion::carried_along(position.vec(), motion::pose_on(*path, own, shown_tick, tick_rate),
                                                   motion::pose_on(*path, own, own_tick, tick_rate), posture.carried)));
  });
  world.each<const Path, With<Position>>([&](Entity entity, const Path& path) {
    const motion::Pose pose = motion::pose_on(path, drawn_pose(world, entity), own_tick, tick_rate);
    overlay.put(entity, Position::of(pose.position));
    if (world.has<Rotation>(entity)) overlay.put(entity, Rotation{pose.rotation});
  });
}

}  // namespace tickhall::detail
