// Aims and fires every weapon, and turns the contacts of shots into hits.
#include "games/waves/arena.hpp"

namespace tickhall::waves {
namespace {

constexpr float shot_seconds = 1;
constexpr float shot_height = 0.55F;
/// Metres a second along the normal. A slower shot glances off and flies on.
constexpr float hard_hit_speed = 3;
constexpr float barrel_spacing = 0.22F;
constexpr float barrel_fan = 0.035F;

using Targets = Query<const Position, const Velocity, With<Enemy>>;

/// At where the nearest enemy in sight will be when the shot arrives.
Vec3 aim_at_nearest(Vec3 from, const Weapon& weapon, const Targets& enemies, const Arena& arena) {
  float nearest = weapon.range;
  Vec3 aim(0);
  enemies.each([&](const Position& position, const Velocity& velocity) {
    const float gap = apart(from, position.vec());
    if (gap >= nearest || !arena.sight.in_sight(from, position.vec())) return;
    nearest = gap;
    aim = towards(from, position.vec() + velocity.vec() * (gap / std::max(weapon.speed, 1.0F)));
  });
  return aim;
}

void aim_weapons(Query<Weapon, const Position, Optional<const Input>, Optional<const Down>, With<Defender>> armed,
                 Targets enemies, const Screens& screens, const Arena& arena) {
  armed.each([&](Weapon& weapon, const Position& position, const Input* input, const Down* down) {
    if (down != nullptr || screens.current == Screen::results) {
      weapon.aim = Vec3(0);
    } else if (input != nullptr && glm::length(input->right) > 0.3F) {
      weapon.aim = glm::normalize(Vec3(input->right.x, 0, -input->right.y));
    } else {
      weapon.aim = playing(screens) ? aim_at_nearest(position.vec(), weapon, enemies, arena) : Vec3(0);
    }
  });
}

void fire_weapons(Query<Weapon, const Position, Optional<const Enemy>> armed, const Arena& arena, const Time& time,
                  Emit<Cue> cue, Commands& commands) {
  armed.each([&](Entity shooter, Weapon& weapon, const Position& position, const Enemy* enemy) {
    // An enemy's tree aims anew for each shot.
    const Vec3 aim = enemy != nullptr ? std::exchange(weapon.aim, Vec3(0)) : weapon.aim;
    if (aim == Vec3(0) || time.tick < weapon.ready) return;
    weapon.ready = time.tick + reload_ticks(weapon, time);
    const Vec3 muzzle{position.x, shot_height, position.z};
    const Vec3 right{-aim.z, 0, aim.x};
    for (int barrel = 0; barrel < weapon.barrels; ++barrel) {
      const float side = static_cast<float>(2 * barrel + 1 - weapon.barrels) / 2;
      const Vec3 way = aim + right * side * barrel_fan;
      const Entity shot = arena.spawn(commands, weapon.shot, muzzle + right * side * barrel_spacing);
      commands.add(shot, Shot{weapon.damage, shooter}, Velocity::of(way * weapon.speed), facing(way),
                   Lifetime{time.ticks(shot_seconds)});
    }
    cue({Moment::shot, muzzle + aim * 0.6F, shooter});
  });
}

void land_shots(Events<Contact> contacts, Query<Shot> shots, Query<const Health> victims, Emit<Hit> hit, Emit<Cue> cue,
                Commands& commands) {
  for (const Contact& contact : contacts) {
    Shot* shot = shots.edit<Shot>(contact.entity);
    if (shot == nullptr || shot->damage == 0) continue;
    if (!victims.contains(contact.other)) {
      cue({Moment::spark, contact.point});
    } else if (contact.speed >= hard_hit_speed) {
      hit({contact.other, shot->shooter, shot->damage});
    } else {
      continue;
    }
    // It is spent, also for any further contact of this tick.
    shot->damage = 0;
    commands.destroy(contact.entity);
  }
}

}  // namespace

void add_weapons(Game& game) {
  game.add_system(Phase::movement, "aim_weapons", aim_weapons);
  game.add_system(Phase::movement, "fire_weapons", fire_weapons);
  game.add_system(Phase::scoring, "land_shots", land_shots);
}

}  // namespace tickhall::waves
