// What hits do, and what becomes of whatever falls.
#include <tickhall/screens.hpp>

#include "games/waves/art.hpp"
#include "games/waves/parts.hpp"

namespace tickhall::waves {
namespace {

constexpr float down_seconds = 6;
constexpr float peace_seconds = 4;
constexpr float recovery_seconds = 0.5F;
constexpr float flash_gap_seconds = 0.3F;
constexpr int points_per_bounty = 10;
constexpr int boss_bounty = 10;

void take_hits(
    Events<Hit> hits,
    Query<Health, const Position, Optional<const Enemy>, Optional<const Generator>, Optional<const Flash>> victims,
    const Time& time, Emit<Fell> fell, Emit<Cue> cue, Commands& commands) {
  for (const Hit& hit : hits) {
    auto* health = victims.edit<Health>(hit.target);
    if (health == nullptr || share_left(*health) == 0) continue;
    health->lost = static_cast<int>(std::min<std::int64_t>(std::int64_t{health->lost} + hit.damage, health->most));
    const Vec3 place = victims.get<Position>(hit.target)->vec();
    const auto* enemy = victims.get<Enemy>(hit.target);
    // Under steady fire it would never be anything but white, and its warning flash would not show.
    const auto* flash = victims.get<Flash>(hit.target);
    if (flash == nullptr || time.tick - flash->start > time.ticks(flash_gap_seconds))
      commands.add(hit.target, Flash{time.tick, enemy != nullptr ? rgb(0xFFFFFF, 170) : danger_colour, 0.12F});
    if (enemy != nullptr) {
      cue({Moment::hit, place, {}, enemy->colour});
    } else {
      cue({Moment::hurt, place, hit.target, danger_colour});
    }
    const bool after_peace = time.tick - health->last_hurt > time.ticks(peace_seconds);
    if (after_peace && victims.get<Generator>(hit.target) != nullptr) cue({Moment::alarm, place});
    health->last_hurt = time.tick;
    if (health->lost == health->most) fell({hit.target, hit.by});
  }
}

void reward_kills(Events<Fell> fallen, Query<const Enemy, const Position> enemies, Query<Player> players,
                  Query<const Guard> guards, Siege& siege, Emit<Cue> cue) {
  for (const Fell& fall : fallen) {
    const auto* enemy = enemies.get<Enemy>(fall.entity);
    if (enemy == nullptr) continue;
    ++siege.kills;
    const auto* guard = guards.get<Guard>(fall.by);
    if (auto* player = players.edit<Player>(guard != nullptr ? guard->leader : fall.by))
      player->score += points_per_bounty * enemy->bounty;
    cue({enemy->bounty >= boss_bounty ? Moment::boss_fell : Moment::splat,
         enemies.get<Position>(fall.entity)->vec(),
         {},
         enemy->colour});
  }
}

void bury(Events<Fell> fallen, Query<const Position> places, Query<With<Hero>> heroes, Query<With<Turret>> turrets,
          Query<Generator> generators, Screens& screens, Siege& siege, const Time& time, Emit<Cue> cue,
          Commands& commands) {
  for (const Fell& fall : fallen) {
    const Vec3 place = places.get<Position>(fall.entity)->vec();
    if (generators.contains(fall.entity)) {
      commands.add(fall.entity, Down{});
      siege.best = std::max(siege.best, siege.wave);
      show(screens, Screen::results);
      cue({Moment::defeat, place});
    } else if (turrets.contains(fall.entity)) {
      commands.add(fall.entity, Down{});
      cue({Moment::wrecked, place});
    } else if (heroes.contains(fall.entity)) {
      commands.add(fall.entity, Down{time.tick + time.ticks(down_seconds)});
      commands.remove<Body>(fall.entity);
      cue({Moment::downed, place, fall.entity});
    } else {
      commands.destroy(fall.entity);
    }
  }
}

void recover(Query<Health, Not<Down>> living, const Time& time) {
  if (time.tick.value % std::max(time.ticks(recovery_seconds), 1U) != 0) return;
  living.each([&](Health& health) {
    if (health.recovers && health.lost > 0 && time.tick - health.last_hurt > time.ticks(peace_seconds)) --health.lost;
  });
}

}  // namespace

void add_damage(Game& game) {
  game.add_system(Phase::scoring, "take_hits", take_hits);
  game.add_system(Phase::scoring, "reward_kills", reward_kills);
  game.add_system(Phase::scoring, "bury", bury);
  game.add_system(Phase::scoring, "recover", recover);
}

}  // namespace tickhall::waves
