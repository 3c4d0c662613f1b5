#include "game/built_in_systems.hpp"

#include <tickhall/components.hpp>
#include <tickhall/presentation.hpp>
#include <tickhall/widgets.hpp>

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

void end_attachments(Query<const Attached> children, Query<const OnlyFor, With<Menu>> menus,
                     Query<const MenuItem> items, Query<> living, Commands& commands) {
  menus.each([&](Entity entity, const OnlyFor& only) {
    if (only.avatar && !living.contains(only.avatar)) commands.destroy(entity);
  });
  items.each([&](Entity entity, const MenuItem& item) {
    if (item.menu && !living.contains(item.menu)) commands.destroy(entity);
  });
  const std::size_t longest_chain = children.count();
  children.each([&](Entity child, const Attached& own) {
    const Attached* link = &own;
    // No chain is longer than that, unless it is a loop.
    for (std::size_t left = longest_chain; left != 0 && link != nullptr && link->ends_with_parent && link->parent;
         --left) {
      if (!living.contains(link->parent)) return commands.destroy(child);
      link = children.get<Attached>(link->parent);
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
  world.add_system(Phase::presentation, "tickhall.end_attachments", end_attachments);
  world.add_system(Phase::presentation, "tickhall.publish_motion", publish_motion);
}

}  // namespace tickhall::detail
