#include "game/built_in_systems.hpp"

#include <tickhall/components.hpp>

namespace tickhall::detail {
namespace {

void expire(Query<Lifetime> mortals, Commands& commands) {
  mortals.each([&](Entity entity, Lifetime& lifetime) {
    if (lifetime.ticks <= 1) {
      commands.destroy(entity);
    } else {
      --lifetime.ticks;
    }
  });
}

void publish_motion(Query<const Velocity, Optional<MotionState>, With<Motion>, With<Seat>> avatars,
                    Commands& commands) {
  avatars.each([&](Entity entity, const Velocity& velocity, MotionState* state) {
    if (state != nullptr) {
      state->velocity = velocity.vec();
    } else {
      commands.add(entity, MotionState{velocity.vec()});
    }
  });
}

}  // namespace

void add_built_in_systems(World& world) {
  world.add_system(Phase::presentation, "tickhall.expire", expire);
  world.add_system(Phase::presentation, "tickhall.publish_motion", publish_motion);
}

}  // namespace tickhall::detail
