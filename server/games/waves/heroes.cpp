// Makes heroes of players, and moves them as their pads say.
#include <algorithm>
#include <tuple>
#include <vector>

#include <tickhall/motion.hpp>

#include "games/waves/arena.hpp"
#include "games/waves/art.hpp"

namespace tickhall::waves {
namespace {

constexpr int starting_gold = 10;
constexpr int blast_damage = 2;
constexpr float blast_speed = 13;

/// Each screen that sets the stage starts everyone afresh.
void discharge(Events<ScreenChanged> changes, Query<Player, With<Hero>> heroes, Commands& commands) {
  if (changes.empty() || !sets_the_stage(changes.back().to)) return;
  heroes.each([&](Entity avatar, Player& player) {
    player.score = 0;
    commands.remove<Hero, Down, Actions>(avatar);
  });
}

using Waiting = Query<Optional<const Teleport>, Optional<const Seat>, With<Player>, Not<Hero>>;

/// Whoever was a hero before has a Teleport, and a body in the arena still, so must keep a place. Then come people.
std::vector<Entity> queue_of(const Waiting& waiting) {
  std::vector<Entity> queue;
  waiting.each([&](Entity avatar, const Teleport*, const Seat*) { queue.push_back(avatar); });
  std::ranges::stable_sort(queue, {}, [&](Entity avatar) {
    const auto* seat = waiting.get<Seat>(avatar);
    return std::tuple(waiting.get<Teleport>(avatar) == nullptr, seat == nullptr, seat != nullptr ? seat->id : 0);
  });
  return queue;
}

/// A ninth player watches until a place comes free.
void enlist(Waiting waiting, Query<const Hero> heroes, const Screens& screens, const Siege& siege, const Arena& arena,
            const Time& time, Commands& commands) {
  if (screens.current == Screen::title || screens.current == Screen::results) return;
  // Whoever joins late gets half of what the others have earned, to be of some use.
  const int gold = starting_gold + (playing(screens) ? siege.gold / 2 : siege.gold);
  std::array<bool, max_heroes> taken{};
  heroes.each([&](const Hero& hero) { taken[hero.slot % max_heroes] = true; });
  for (const Entity avatar : queue_of(waiting)) {
    const auto* teleport = waiting.get<Teleport>(avatar);
    const auto slot = static_cast<std::uint8_t>(std::ranges::find(taken, false) - taken.begin());
    if (slot == max_heroes) return;
    taken[slot] = true;
    const Prefab& prefab = *arena.level.find(AssetId("hero"));
    prefab.add_to(commands, avatar, arena.start(slot));
    Sprite sprite = prefab.has<Sprite>() ? *prefab.get<Sprite>() : Sprite{};
    sprite.image = AssetId(dyed("hero", slot));
    Motion motion = prefab.has<Motion>() ? *prefab.get<Motion>() : Motion{};
    // The prefab's response is for 60 ticks a second.
    motion.response = glm::min(motion.response * (60 * time.step), 1.0F);
    commands.add(avatar, Hero{.slot = slot, .gold = gold}, sprite, motion, Velocity{},
                 NameTag{0.85F, hero_colours[slot]},
                 Teleport{static_cast<std::uint8_t>(teleport != nullptr ? teleport->count + 1 : 0)});
  }
}

void push_heroes(Query<const Input, const Motion, const Velocity, const Body> heroes, Emit<Impulse> push) {
  heroes.each([&](Entity hero, const Input& input, const Motion& motion, const Velocity& velocity, const Body& body) {
    const Vec3 change = steer(motion, input, velocity) - velocity.vec();
    if (glm::length(change) > 1e-3F) push({.entity = hero, .push = change * body.mass});
  });
}

void blast(Events<Acted> actions, Query<Hero, const Position> heroes,
           Query<const Position, const Body, Optional<const Enemy>, Not<Defender>, Not<Shot>, Not<Solid>> bodies,
           const Arena& arena, const Time& time, Emit<Impulse> push, Emit<Hit> hit, Emit<Cue> cue) {
  for (const Acted& acted : actions) {
    const Entity avatar = acted.avatar;
    if (acted.action != blasting || !heroes.contains(avatar)) continue;
    Hero& hero = *heroes.edit<Hero>(avatar);
    const Position& centre = *heroes.get<Position>(avatar);
    hero.blast_ready = time.tick + time.ticks(blast_seconds);
    cue({Moment::blast, centre.vec(), avatar, hero_colours[hero.slot % max_heroes]});
    bodies.each([&](Entity entity, const Position& position, const Body& body, const Enemy* enemy) {
      if (body.kind != BodyKind::dynamic || apart(centre.vec(), position.vec()) > blast_radius) return;
      if (!arena.sight.in_sight(centre.vec(), position.vec())) return;
      // Heavy things are thrown less far.
      const Vec3 away = towards(centre.vec(), position.vec()) + Vec3(0, 0.3F, 0);
      push({.entity = entity, .push = away * blast_speed * std::min(body.mass, 5.0F)});
      if (enemy != nullptr) hit({entity, avatar, blast_damage + hero.weapon_level - 1});
    });
  }
}

void revive(Query<const Hero, const Down, Health, Position, Teleport> fallen, const Screens& screens,
            const Arena& arena, const Time& time, Emit<Cue> cue, Commands& commands) {
  if (!playing(screens)) return;
  fallen.each(
      [&](Entity avatar, const Hero& hero, const Down& down, Health& health, Position& position, Teleport& teleport) {
        if (time.tick < down.until) return;
        health.lost = 0;
        position = arena.start(hero.slot) + Vec3(0, 0.6F, 0);
        ++teleport.count;
        commands.remove<Down>(avatar);
        const Prefab& prefab = *arena.level.find(AssetId("hero"));
        if (prefab.has<Body>()) commands.add(avatar, *prefab.get<Body>());
        cue({Moment::revived, position.vec(), avatar, hero_colours[hero.slot % max_heroes]});
      });
}

/// The fallen have no Body. They drift through enemies, so that the wait is not spent staring at one spot.
void float_ghosts(Query<Position, Velocity, const Input, const Motion, With<Down>> ghosts,
                  Query<const Position, const Solid> solids, const Time& time) {
  ghosts.each([&](Position& position, Velocity& velocity, const Input& input, const Motion& motion) {
    Vec3 heading = flat(steer(motion, input, velocity));
    Vec3 place = position.vec() + heading * time.step;
    solids.each([&](const Position& centre, const Solid& box) { slide(place, heading, motion.radius, centre, box); });
    position = place;
    velocity = heading;
  });
}

}  // namespace

void add_heroes(Game& game) {
  game.add_system(Phase::input, "discharge", discharge);
  game.add_system(Phase::input, "enlist", enlist);
  game.add_system(Phase::input, "revive", revive);
  game.add_system(Phase::movement, "push_heroes", push_heroes);
  game.add_system(Phase::movement, "float_ghosts", float_ghosts);
  game.add_system(Phase::scoring, "blast", blast);
}

}  // namespace tickhall::waves
