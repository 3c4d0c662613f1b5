// CPU players. They do nothing but write the Input that a pad would.
#include <tickhall/behaviour_tree.hpp>

#include "games/waves/arena.hpp"
#include "games/waves/art.hpp"
#include "games/waves/shops.hpp"

namespace tickhall::waves {
namespace {

constexpr float personal_space = 2.4F;
constexpr float elbow_room = 1.1F;
constexpr float firing_distance = 5.5F;
/// Metres of path from the generator within which an enemy comes before shopping and coins.
constexpr float home_ground = 11;
/// Further out, it leaves them to the people.
constexpr float hunting_ground = 16;

using Enemies = Query<const Position, With<Enemy>>;
using Coins = Query<const Position, With<Coin>>;
using Shops = Query<const Position, const Health, Optional<const Turret>, With<Solid>, With<Defender>>;

struct Pilot {
  Input& input;
  Blackboard& board;
  const Hero& hero;
  Vec3 place;
  const Enemies& enemies;
  const Coins& coins;
  const Shops& shops;
  const Arena& arena;
  Routes& routes;
  const Time& time;
};

using PilotTree = BehaviourTree<Pilot>;

struct Crew {
  static constexpr Kind tickhall_kind = Kind::resource;

  int size = 0;
  PilotTree tree;
};

Outcome lean(Pilot& pilot, Vec3 way) {
  pilot.input.left = {way.x, -way.z};
  return Outcome::success;
}

Outcome go(Pilot& pilot) { return lean(pilot, pilot.routes.direction(pilot.arena, pilot.place, pilot.board.place)); }

Outcome dodge(Pilot& pilot) {
  Vec3 away(0);
  int crowd = 0;
  pilot.enemies.each([&](const Position& enemy) {
    const float gap = apart(pilot.place, enemy.vec());
    if (gap < personal_space) away += towards(enemy.vec(), pilot.place) * (personal_space - gap);
    if (gap < blast_radius) ++crowd;
  });
  if (away == Vec3(0)) return Outcome::failure;
  pilot.input.right_trigger = crowd >= 3 ? 1 : 0;
  // Sideways as well, or it would back into a wall and stay there.
  return lean(pilot, towards(Vec3(0), away + Vec3(-away.z, 0, away.x) * 0.6F));
}

/// Of the enemies within `path` metres of the generator, it picks a dangerous one, near by and on its own flank.
bool picks_enemy(Pilot& pilot, float path) {
  const Vec3 flank = towards(pilot.arena.generator, pilot.arena.start(pilot.hero.slot));
  float least = 1e9F;
  pilot.enemies.each([&](const Position& enemy) {
    const float left = pilot.arena.ground.distance(pilot.arena.level.grid().cell_at(enemy.vec())).value_or(1e3F);
    const float rank = left + 0.6F * apart(pilot.place, enemy.vec()) -
                       4 * glm::dot(flank, towards(pilot.arena.generator, enemy.vec()));
    if (left > path || rank >= least) return;
    least = rank;
    pilot.board.place = enemy.vec();
  });
  return least < 1e9F;
}

bool sees_danger(Pilot& pilot) { return picks_enemy(pilot, home_ground); }
bool sees_enemy(Pilot& pilot) { return picks_enemy(pilot, hunting_ground); }

bool has_a_shot(Pilot& pilot) {
  const float distance = firing_distance - 0.5F * static_cast<float>(pilot.hero.slot % 4);
  return apart(pilot.place, pilot.board.place) < distance && pilot.arena.sight.in_sight(pilot.place, pilot.board.place);
}

bool sees_coin(Pilot& pilot) {
  float nearest = pilot.enemies.empty() ? 30 : 5;
  bool found = false;
  pilot.coins.each([&](const Position& coin) {
    const float gap = apart(pilot.place, coin.vec());
    if (gap >= nearest || !pilot.arena.ground.distance(pilot.arena.level.grid().cell_at(coin.vec()))) return;
    nearest = gap;
    pilot.board.place = coin.vec();
    found = true;
  });
  return found;
}

/// It saves up for whatever is the best value, which is a repair once a building is badly hurt.
bool can_afford_its_wish(Pilot& pilot) {
  float best = 1e9F;
  int cost = 0;
  pilot.shops.each([&](Entity shop, const Position& position, const Health& health, const Turret* turret) {
    for (const Ware ware : all_wares) {
      const std::optional<int> asked = price(ware, pilot.hero, health, turret);
      if (!asked || (ware == Ware::repair && share_left(health) > 0.6F)) continue;
      const float reluctance = ware == Ware::repair ? 0.5F : turret != nullptr ? 2.2F : ware == Ware::guard ? 1.6F : 1;
      const float rank = static_cast<float>(*asked) * reluctance + 0.1F * apart(pilot.place, position.vec());
      if (rank >= best) continue;
      best = rank;
      cost = *asked;
      pilot.board = {.target = shop, .place = position.vec(), .count = static_cast<int>(ware)};
    }
  });
  return best < 1e9F && cost <= pilot.hero.gold;
}

Outcome pay(Pilot& pilot) {
  if (pilot.hero.shop != pilot.board.target) return Outcome::failure;
  const Button button = button_for(static_cast<Ware>(pilot.board.count));
  const bool was_down = (pilot.input.previous_buttons & button_bit(button)) != 0;
  set_button(pilot.input, button, shop_is_open(pilot.hero, pilot.time) && !was_down);
  return Outcome::success;
}

bool strays(Pilot& pilot) {
  pilot.board.place = pilot.arena.start(pilot.hero.slot);
  return apart(pilot.place, pilot.board.place) > 1;
}

PilotTree make_pilot_tree() {
  using T = PilotTree;
  const T engage = T::selector({T::check(has_a_shot), T::task(go)});
  return T::selector({T::task(dodge), T::sequence({T::check(sees_danger), engage}),
                      T::sequence({T::check(can_afford_its_wish), T::selector({T::task(pay), T::task(go)})}),
                      T::sequence({T::check(sees_coin), T::task(go)}), T::sequence({T::check(sees_enemy), engage}),
                      T::sequence({T::check(strays), T::task(go)})});
}

/// They take only the places that people leave free.
void muster(Events<ScreenChanged> changes, Query<With<Seat>> seats, const Crew& crew, Commands& commands) {
  if (changes.empty() || !sets_the_stage(changes.back().to) || changes.back().to == Screen::title) return;
  constexpr std::array<std::string_view, max_heroes> names{"Bolt",  "Rivet", "Fuse", "Cog",
                                                           "Relay", "Servo", "Coil", "Diode"};
  for (int number = 0; number < std::min(crew.size, max_heroes - static_cast<int>(seats.count())); ++number)
    commands.spawn(Player{std::string(names[number]) + " (CPU)"}, Input{}, CpuPlayer{}, Behaviour{}, Blackboard{},
                   Piece{});
}

/// Heroes pass through each other, so two that think alike would otherwise look like one.
void make_room(Query<Input, const Position, CpuPlayer> pilots, Query<const Hero, const Position> heroes) {
  pilots.each([&](Entity self, Input& input, const Position& position) {
    heroes.each([&](Entity other, const Hero& hero, const Position& theirs) {
      if (other == self || apart(position.vec(), theirs.vec()) > elbow_room) return;
      const Vec3 away = towards(theirs.vec() + compass(hero.slot) * 0.1F, position.vec());
      input.left += Vec2(away.x, -away.z) * 0.5F;
    });
    input.left /= std::max(glm::length(input.left), 1.0F);
  });
}

void pilot_heroes(Query<Input, Behaviour, Blackboard, const Hero, const Position, CpuPlayer> pilots, Enemies enemies,
                  Coins coins, Shops shops, const Crew& crew, const Arena& arena, Routes& routes,
                  const Screens& screens, const Time& time) {
  pilots.each([&](Input& input, Behaviour& behaviour, Blackboard& board, const Hero& hero, const Position& position) {
    input = {.previous_buttons = input.previous_buttons, .previous_leans = input.previous_leans};
    Pilot pilot{input, board, hero, position.vec(), enemies, coins, shops, arena, routes, time};
    if (playing(screens)) crew.tree.run(behaviour, time.tick, pilot);
  });
}

}  // namespace

void add_cpu_players(Game& game) {
  game.world().singleton<Crew>() = {game.option("cpu_players", 1, 0, max_heroes), make_pilot_tree()};
  game.add_system(Phase::input, "muster", muster, {.after = {"set_the_stage"}, .before = {"enlist"}});
  game.add_system(Phase::input, "pilot_heroes", pilot_heroes);
  game.add_system(Phase::input, "make_room", make_room);
}

}  // namespace tickhall::waves
