// In a game with physics: gives characters and colliders their rigid bodies, and lets characters push the others.
#include <algorithm>

#include "characters/playground.hpp"
#include "game/body_link.hpp"
#include "motion/mover.hpp"

namespace tickhall::detail {
namespace {

BodyForm body_form_of(const Playground& playground, Entity entity) {
  const World& world = playground.game->world();
  if (const auto* character = world.get<Character>(entity)) {
    const auto* state = world.get<CharacterState>(entity);
    const motion::Convex capsule = motion::Build::of(*character, state != nullptr ? state->stature : 1).at({0, 0, 0});
    return {{.pieces = {capsule}, .bounds = capsule.bounds()}, true};
  }
  const motion::Obstacle* obstacle = world.has<Collider>(entity) ? playground.scenery.find(entity) : nullptr;
  return {obstacle != nullptr ? obstacle->form : motion::Form{}, world.has<Path>(entity)};
}

void give_bodies(Query<With<Collider>, With<Position>, Not<Body>> colliders,
                 Query<With<Character>, With<Position>, Not<Body>> characters,
                 Query<With<GivenBody>, Not<Collider>, Not<Character>> former, Commands& commands) {
  // With a restitution of 1, a body bounces off it by its own.
  colliders.each(
      [&](Entity entity) { commands.add(entity, Body{.kind = BodyKind::fixed, .restitution = 1}, GivenBody{}); });
  characters.each([&](Entity entity) { commands.add(entity, Body{.kind = BodyKind::fixed}, GivenBody{}); });
  former.each([&](Entity entity) { commands.remove<Body, GivenBody>(entity); });
}

/// Writing a Body makes it anew.
void reform_bodies(Added<With<Character>> added, Changed<Character> changed, Removed<With<Character>> removed,
                   Query<Body> bodies, const Rewind& rewind) {
  const auto reform = [&](const auto& reports) {
    for (const auto& report : reports) bodies.edit<Body>(std::get<Entity>(report));
  };
  reform(added);
  reform(changed);
  reform(removed);
  for (const Entity entity : playground_of(rewind).reformed) bodies.edit<Body>(entity);
}

void push_bodies(
    Query<const Character> characters,
    Query<const Body, const Position, const Velocity, Optional<const Spin>, Not<Character>, Not<Path>> bodies,
    const Rewind& rewind, const Time& time, Emit<Impulse> push) {
  for (const Contact& bump : playground_of(rewind).bumps) {
    const Body* body = bodies.get<Body>(bump.other);
    if (body == nullptr || body->kind != BodyKind::dynamic) continue;
    const Character& character = *characters.get<Character>(bump.entity);
    const auto mass = static_cast<float>(motion::within(character.mass, 0.001, 1e9));
    const Vec3 offset = bump.point - bodies.get<Position>(bump.other)->vec();
    const auto* spin = bodies.get<Spin>(bump.other);
    const Vec3 moving =
        *bodies.get<Velocity>(bump.other) + (spin != nullptr ? glm::cross(spin->vec(), offset) : Vec3(0));
    const float closing = std::max(bump.speed + glm::dot(moving, bump.normal), 0.0F);
    Vec3 impulse = -bump.normal * (closing * mass * body->mass / (mass + body->mass));
    // A whole weight would shoot a light thing out from under its feet.
    if (bump.normal.y > 0.5F)
      impulse.y -=
          std::min(mass, 2 * body->mass) * static_cast<float>(motion::within(character.gravity, 0, 1000)) * time.step;
    push({bump.other, impulse, offset});
  }
}

}  // namespace

void add_body_systems(Game& game, const SystemOptions& early) {
  const Playground& playground = playground_of(game.world().singleton<Rewind>());
  game.world().singleton<BodyLink>().form_of = [&playground](Entity entity) {
    return body_form_of(playground, entity);
  };
  game.add_system(Phase::physics, "tickhall.give_bodies", give_bodies, early);
  game.add_system(Phase::physics, "tickhall.reform_bodies", reform_bodies, early);
  game.add_system(Phase::physics, "tickhall.push_bodies", push_bodies, early);
}

}  // namespace tickhall::detail
