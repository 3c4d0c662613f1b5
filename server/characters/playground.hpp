// What the systems of characters share, and how each file adds its own.
#pragma once

#include <vector>

#include <tickhall/characters.hpp>

#include "collision/hit_shapes.hpp"
#include "collision/scenery.hpp"
#include "motion/acting.hpp"

namespace tickhall::detail {

/// It lives in the Rewind resource. Nothing in it outlasts a tick but what follows from the components.
struct Playground {
  /// Null until add_characters.
  Game* game = nullptr;
  motion::Scenery scenery;
  /// What characters have run into or stood on in this tick.
  std::vector<Contact> bumps;
  /// The entities whose Body, if they have one, has to be made anew.
  std::vector<Entity> reformed;
};

/// The first hit shape or Collider that `mover` meets, as `sight` has them.
std::optional<motion::Impact> first_impact(const Playground& playground, Entity viewer, const Sight& sight,
                                           const motion::Convex& mover, motion::Vector way);

/// Spawns the projectiles of one use.
void launch_projectiles(const Playground& playground, Entity avatar, const Action& action, const motion::Use& use,
                        motion::Vector eyes, Commands& commands);

/// Those of Phase::physics take `early`, and run in the order of the calls.
void add_collider_systems(Game& game, const SystemOptions& early);
void add_projectile_systems(Game& game, const SystemOptions& early);
void add_jostling(Game& game, const SystemOptions& early);
void add_actor_systems(Game& game, const SystemOptions& early);
void add_touch_systems(Game& game, const SystemOptions& early, bool with_physics);
void add_body_systems(Game& game, const SystemOptions& early);
void add_history_systems(Game& game);

/// So that nobody is told of a change that is none.
template <class T, class... Terms>
void write_if_new(const Query<Terms...>& query, Entity entity, const T& value) {
  if (const T* old = query.template get<T>(entity); old != nullptr && !(*old == value))
    *query.template edit<T>(entity) = value;
}

}  // namespace tickhall::detail
