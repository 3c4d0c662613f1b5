// Launches what actions throw, flies it, and reports what it strikes.
#include <algorithm>

#include "characters/playground.hpp"
#include "motion/character.hpp"
#include "motion/shots.hpp"

namespace tickhall::detail {
namespace {

void fly_projectiles(Query<Position, Velocity, Optional<Rotation>, const Projectile, Not<Body>> projectiles,
                     const Rewind& rewind, const Time& time, Emit<Struck> tell, Commands& commands) {
  projectiles.each([&](Entity entity, Position& position, Velocity& velocity, Rotation* rotation,
                       const Projectile& projectile) {
    const motion::Vector start = motion::within(position.vec(), motion::farthest);
    motion::Flight flight{start, motion::within(velocity.vec(), motion::fastest)};
    const motion::Vector way = flight.advance(projectile.gravity, time.step);
    const std::optional<motion::Impact> impact =
        first_impact(playground_of(rewind), projectile.avatar, {},
                     motion::ball(start, motion::within(projectile.radius, 0, 100)), way);
    position = Vec3(start + way * (impact ? impact->share : 1));
    velocity = Vec3(flight.velocity);
    if (rotation != nullptr) rotation->value = flight.rotation();
    if (!impact) return;
    tell({entity, projectile.avatar, projectile.action, impact->entity, impact->part, impact->point, impact->normal});
    commands.add(entity, Lifetime{1});
  });
}

}  // namespace

void launch_projectiles(const Playground& playground, Entity avatar, const Action& action, const motion::Use& use,
                        motion::Vector eyes, Commands& commands) {
  const World& world = playground.game->world();
  const Missile& missile = action.projectile;
  const motion::Caster cast = [&](const motion::Convex& mover, motion::Vector along) {
    return motion::cast_at_scenery(playground.scenery, mover, along, avatar);
  };
  const Lifetime lifetime{static_cast<std::uint32_t>(motion::ticks_in(missile.seconds, playground.scenery.rate()) + 1)};
  for (std::uint8_t number = 0; number < std::min<int>(missile.count, motion::most_projectiles_at_once); ++number) {
    const motion::Flight flight = motion::launch_of(action, number, eyes, use.way, world.get<AimCamera>(avatar), cast);
    commands.spawn(
        Projectile{avatar, use.key.action, use.key.press, use.key.repeat, number, missile.gravity, missile.radius},
        Position::of(flight.position), Velocity::of(flight.velocity), Rotation{flight.rotation()}, lifetime);
  }
}

void add_projectile_systems(Game& game, const SystemOptions& early) {
  game.add_system(Phase::physics, "tickhall.fly_projectiles", fly_projectiles, early);
}

}  // namespace tickhall::detail
