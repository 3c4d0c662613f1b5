// Aims and fires every weapon, and turns the contacts of shots into hits.
#include "games/waves/arena.hpp"
#include "games/waves/art.hpp"

namespace tickhall::waves {
namespace {

constexpr float shot_seconds = 1;
constexpr float shot_height = 0.55F;
/// Metres a second along the normal. A slower shot glances off and flies on.
constexpr float hard_hit_speed = 3;
constexpr float barrel_spacing = 0.22F;
constexpr float barrel_fan_degrees = 2;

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

/// As a client shows it, before it has heard of the real one.
Missile missile_of(const Weapon& weapon, const Prefab* shot) {
  Missile missile{.speed = shot != nullptr ? weapon.speed : 0,
                  .seconds = shot_seconds,
                  .count = weapon.barrels,
                  .spacing = barrel_spacing,
                  .fan = barrel_fan_degrees};
  if (shot != nullptr && shot->has<Shape>()) {
    missile.kind = shot->get<Shape>()->kind;
    missile.size = shot->get<Shape>()->size;
    missile.colour = shot->get<Shape>()->colour;
  }
  if (shot != nullptr && shot->has<Glow>()) {
    missile.glow = shot->get<Glow>()->radius;
    missile.glow_colour = shot->get<Glow>()->colour;
  }
  return missile;
}

/// What a player does by hand is an action, so that it shows at once.
void arm_heroes(Query<const Hero, Optional<const Weapon>, Optional<const Actions>, Optional<const Down>> heroes,
                const Screens& screens, const Arena& arena, Commands& commands) {
  heroes.each([&](Entity avatar, const Hero& hero, const Weapon* held, const Actions* before, const Down* down) {
    const Weapon weapon = held != nullptr ? *held : Weapon{};
    const Actions actions{{
        {.control = On::aiming,
         .repeats = true,
         .cooldown = weapon.seconds,
         .allowed = held != nullptr && down == nullptr && screens.current != Screen::results,
         .facing = Facing::right_stick,
         .muzzle = {0, 0.1F, 0},
         .sound = AssetId("pew"),
         .volume = 0.35F,
         .earshot = earshot,
         .projectile = missile_of(weapon, arena.level.find(weapon.shot))},
        {.control = On::b,
         .other_control = On::right_trigger,
         .repeats = true,
         .cooldown = blast_seconds,
         .allowed = down == nullptr && playing(screens),
         .sound = AssetId("blast"),
         .earshot = earshot,
         .particles = {70, hero_colours[hero.slot % max_heroes], 0, 11, 0.26F, 0.35F},
         .rumble = 0.8F},
    }};
    if (before == nullptr || *before != actions) commands.add(avatar, actions);
  });
}

/// A predicted shot stops at these, as the real one will.
void mark_obstacles(Query<const Body, With<Wall>, Not<Collider>> walls,
                    Query<const Body, With<Enemy>, Not<Hitboxes>> enemies, Commands& commands) {
  walls.each([&](Entity wall, const Body& body) {
    if (body.shape == BodyShape::box) commands.add(wall, Collider{.size = body.size});
  });
  enemies.each(
      [&](Entity enemy, const Body& body) { commands.add(enemy, Hitboxes{{{ShapeKind::sphere, body.size}}}); });
}

void load_shots(Added<Projectile, Position, Velocity> launched, Query<Weapon> weapons, const Arena& arena,
                const Time& time, Commands& commands) {
  for (const auto& [shot, projectile, position, velocity] : launched) {
    Weapon* weapon = weapons.edit<Weapon>(projectile.avatar);
    const Prefab* prefab = weapon != nullptr ? arena.level.find(weapon->shot) : nullptr;
    if (prefab == nullptr) continue;
    prefab->add_to(commands, shot, position.vec());
    commands.add(shot, position, velocity, Piece{}, Shot{weapon->damage, projectile.avatar});
    // Twice as long, or flicking the stick would fire between the automatic shots.
    weapon->ready = time.tick + 2 * std::int64_t{reload_ticks(*weapon, time)};
  }
}

bool aims_by_hand(const Input* input) { return input != nullptr && glm::length(input->right) >= 0.5F; }

void aim_weapons(Query<Weapon, const Position, Optional<const Input>, Optional<const Down>, With<Defender>> armed,
                 Targets enemies, const Screens& screens, const Arena& arena) {
  armed.each([&](Weapon& weapon, const Position& position, const Input* input, const Down* down) {
    if (down != nullptr || screens.current == Screen::results) {
      weapon.aim = Vec3(0);
    } else if (aims_by_hand(input)) {
      weapon.aim = glm::normalize(Vec3(input->right.x, 0, -input->right.y));
    } else {
      weapon.aim = playing(screens) ? aim_at_nearest(position.vec(), weapon, enemies, arena) : Vec3(0);
    }
  });
}

void fire_weapons(Query<Weapon, const Position, Optional<const Enemy>, Optional<const Input>> armed, const Arena& arena,
                  const Time& time, Emit<Cue> cue, Commands& commands) {
  armed.each([&](Entity shooter, Weapon& weapon, const Position& position, const Enemy* enemy, const Input* input) {
    // An enemy's tree aims anew for each shot.
    const Vec3 aim = enemy != nullptr ? std::exchange(weapon.aim, Vec3(0)) : weapon.aim;
    if (aim == Vec3(0) || time.tick < weapon.ready || aims_by_hand(input)) return;
    weapon.ready = time.tick + reload_ticks(weapon, time);
    const Vec3 muzzle{position.x, shot_height, position.z};
    const Vec3 right{-aim.z, 0, aim.x};
    for (int barrel = 0; barrel < weapon.barrels; ++barrel) {
      const float side = static_cast<float>(2 * barrel + 1 - weapon.barrels) / 2;
      const Vec3 way = aim + right * side * glm::radians(barrel_fan_degrees);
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
  game.add_system(Phase::movement, "arm_heroes", arm_heroes);
  game.add_system(Phase::movement, "mark_obstacles", mark_obstacles);
  game.add_system(Phase::movement, "aim_weapons", aim_weapons);
  game.add_system(Phase::movement, "fire_weapons", fire_weapons);
  game.add_system(Phase::scoring, "load_shots", load_shots);
  game.add_system(Phase::scoring, "land_shots", land_shots);
}

}  // namespace tickhall::waves
