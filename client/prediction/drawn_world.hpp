// A mirror as it is drawn, in the terms that shots and characters use.
#pragma once

#include <span>

#include "collision/hit_shapes.hpp"
#include "collision/scenery.hpp"
#include "prediction/overlay.hpp"

namespace tickhall::detail {

/// The entity must have a Position.
motion::Pose drawn_pose(const World& world, Entity entity);
motion::Vector drawn_eyes(const World& world, Entity avatar);

/// Calls `visit(target)` for each entity with Hitboxes but `ignored`.
template <class Visit>
void each_drawn_target(const World& world, Entity ignored, Visit visit) {
  world.each<const Hitboxes, Optional<const Posture>, With<Position>>([&](Entity entity, const Hitboxes& hitboxes,
                                                                          const Posture* posture) {
    if (entity != ignored)
      visit(motion::Target{entity, &hitboxes, drawn_pose(world, entity), posture != nullptr ? posture->stature : 1});
  });
}

std::optional<motion::Impact> first_drawn_impact(const World& world, const motion::Scenery& scenery, Entity shooter,
                                                 const motion::Convex& mover, motion::Vector way);

/// Draws what has a Path at `own_tick`, which is when the client's avatars will meet it. The rest of the world is at
/// `shown_tick`, so riders other than the `predicted` are moved along.
void draw_paths_ahead(const World& world, Overlay& overlay, double shown_tick, double own_tick, int tick_rate,
                      std::span<const Entity> predicted);

}  // namespace tickhall::detail
