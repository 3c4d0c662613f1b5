#include <algorithm>

#include "characters/playground.hpp"
#include "game/last_steps.hpp"

namespace tickhall {
namespace detail {
namespace {

void add_character_systems(Game& game) {
  const bool with_physics = std::ranges::count(game.world().systems(), "tickhall.step_bodies", &SystemInfo::name) != 0;
  const SystemOptions early = first_in(game.world(), Phase::physics);
  add_collider_systems(game, early);
  add_projectile_systems(game, early);
  add_jostling(game, early);
  add_actor_systems(game, early);
  add_touch_systems(game, early, with_physics);
  if (with_physics) add_body_systems(game, early);
  add_history_systems(game);
}

}  // namespace
}  // namespace detail

void engine::add_characters(Game& game) {
  if (std::exchange(playground_of(game.world().singleton<Rewind>()).game, &game) != nullptr) return;
  game.use<CharacterSchema, ActionSchema, RewindSchema, Touching>();
  game.world().singleton<detail::LastSteps>().steps.push_back(detail::add_character_systems);
}

void engine::teleport(Commands& commands, Entity entity, Vec3 place) {
  commands.add(entity, Position::of(place), Velocity{});
  detail::buffer_of(commands).push([entity](detail::Storage& storage) {
    const Teleport* before = detail::value_at<Teleport>(storage.get(entity, storage.id<Teleport>()));
    Teleport raised{static_cast<std::uint8_t>(before != nullptr ? before->count + 1 : 1)};
    detail::add_component(storage, entity, raised);
  });
}

}  // namespace tickhall
