// Sends the waves, each harder than the last.
#include <algorithm>

#include "games/waves/arena.hpp"

namespace tickhall::waves {
namespace {

constexpr float spawn_seconds = 0.5F;
constexpr float attack_seconds = 10;
constexpr float first_rest_seconds = 4;
constexpr float rest_seconds = 9;
/// The next wave does not wait for ever for the last one's end.
constexpr float straggler_seconds = 30;
constexpr std::size_t max_enemies = 50;
constexpr int clearing_gold = 5;
/// For each wave that is skipped.
constexpr int head_start_gold = 35;

struct FirstWave {
  static constexpr Kind tickhall_kind = Kind::resource;

  int number = 1;
};

/// The first wave is the same for any team.
float toughness(std::uint32_t wave, std::size_t heroes) {
  const auto later = static_cast<float>(wave - 1);
  return 1 + 0.12F * later * static_cast<float>(heroes) + 0.02F * later * later;
}

std::uint32_t weight_in(std::uint32_t wave, const Prefab& prefab) {
  const auto* recruit = prefab.get<Recruit>();
  return recruit != nullptr && prefab.has<Enemy>() && recruit->from_wave <= wave ? recruit->weight : 0;
}

const Prefab* draw_recruit(const Level& level, std::uint32_t wave, Random& random) {
  std::uint32_t total = 0;
  for (const Prefab& prefab : level.prefabs()) total += weight_in(wave, prefab);
  std::uint32_t ticket = random.below(total);
  for (const Prefab& prefab : level.prefabs()) {
    if (ticket < weight_in(wave, prefab)) return &prefab;
    ticket -= weight_in(wave, prefab);
  }
  return nullptr;
}

const Prefab* leader_of(const Level& level, std::uint32_t wave) {
  const auto found = std::ranges::find_if(level.prefabs(), [&](const Prefab& prefab) {
    const auto* recruit = prefab.get<Recruit>();
    return recruit != nullptr && recruit->leads_every != 0 && wave % recruit->leads_every == 0;
  });
  return found != level.prefabs().end() ? &*found : nullptr;
}

/// They open during the rest, so that players see where to stand. Every second wave uses one more.
void open_spawners(const Query<Spawner>& spawners, std::uint32_t wave, Random& random) {
  auto left = static_cast<std::uint32_t>(spawners.count());
  std::uint32_t wanted = 1 + wave / 2;
  spawners.each([&](Spawner& spawner) {
    spawner.open = random.below(left--) < wanted;
    if (spawner.open) --wanted;
  });
}

void begin_siege(Siege& siege, Events<ScreenChanged> changes, Query<Spawner> spawners, const FirstWave& first,
                 Random& random) {
  if (changes.empty() || changes.back().to != Screen::countdown) return;
  siege = {.wave = static_cast<std::uint32_t>(first.number),
           .gold = head_start_gold * (first.number - 1),
           .best = siege.best};
  open_spawners(spawners, siege.wave, random);
}

void turn_the_tide(Siege& siege, Events<ScreenChanged> changes, Query<Spawner> spawners, Query<With<Enemy>> enemies,
                   Query<Hero> heroes, const Screens& screens, const Arena& arena, const Time& time, Random& random,
                   Emit<Cue> cue) {
  const auto begin = [&](Tide tide, float seconds) {
    siege.tide = tide;
    siege.until = time.tick + time.ticks(seconds);
    siege.next_spawn = time.tick;
  };
  if (!playing(screens)) return;
  if (!changes.empty()) begin(Tide::rest, first_rest_seconds);

  const bool cleared = siege.tide == Tide::stragglers && enemies.empty();
  if (cleared) {
    siege.cleared = siege.wave;
    siege.gold += clearing_gold;
    heroes.each([](Hero& hero) { hero.gold += clearing_gold; });
    cue({Moment::cleared});
  }
  if (time.tick < siege.until && !cleared) return;
  switch (siege.tide) {
    case Tide::rest:
      cue({leader_of(arena.level, siege.wave) != nullptr ? Moment::boss : Moment::wave});
      return begin(Tide::attack, attack_seconds);
    case Tide::attack:
      return begin(Tide::stragglers, straggler_seconds);
    case Tide::stragglers:
      open_spawners(spawners, ++siege.wave, random);
      return begin(Tide::rest, rest_seconds);
  }
}

void spawn_enemies(Siege& siege, Query<const Spawner, const Position> spawners, Query<With<Enemy>> enemies,
                   Query<With<Hero>> heroes, const Screens& screens, const Arena& arena, const Time& time,
                   Random& random, Emit<Cue> cue, Commands& commands) {
  if (!playing(screens) || siege.tide != Tide::attack || time.tick < siege.next_spawn) return;
  const bool first = siege.until - time.tick == time.ticks(attack_seconds);
  siege.next_spawn = time.tick + time.ticks(spawn_seconds);
  const Prefab* leader = first ? leader_of(arena.level, siege.wave) : nullptr;

  // From the seventh wave on they come in pairs, and later in threes.
  const std::size_t wanted = std::min(enemies.count() + 1 + (siege.wave - 1) / 6, max_enemies);
  for (std::size_t alive = enemies.count(); alive < wanted; ++alive) {
    const Prefab* prefab =
        leader != nullptr ? std::exchange(leader, nullptr) : draw_recruit(arena.level, siege.wave, random);
    Vec3 gate(0);
    std::uint32_t open = 0;
    spawners.each([&](const Spawner& spawner, const Position& position) {
      if (spawner.open && random.below(++open) == 0) gate = flat(position.vec());
    });
    if (prefab == nullptr || open == 0) return;
    const Entity enemy = arena.spawn(commands, prefab->id(), gate + compass(random.between(0, 6.28F)) * 0.25F);
    Health health = prefab->has<Health>() ? *prefab->get<Health>() : Health{};
    const float points = static_cast<float>(health.most) * toughness(siege.wave, heroes.count());
    health.most = static_cast<int>(std::lround(std::clamp(points, 1.0F, 1e6F)));
    commands.add(enemy, health, Velocity{0, 4, 0});
    cue({Moment::spawn, gate});
  }
}

}  // namespace

void add_siege(Game& game) {
  game.world().singleton<FirstWave>().number = game.option("first_wave", 1, 1, 99);
  game.add_system(Phase::input, "begin_siege", begin_siege, {.after = {"set_the_stage"}, .before = {"enlist"}});
  game.add_system(Phase::input, "turn_the_tide", turn_the_tide);
  game.add_system(Phase::input, "spawn_enemies", spawn_enemies);
}

}  // namespace tickhall::waves
