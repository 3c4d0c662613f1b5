// What `hunt` holds the game to.
#include <bitset>

#include "games/waves/arena.hpp"
#include "games/waves/art.hpp"

namespace tickhall::waves {
namespace {

bool has_distinct_slots(const World& world) {
  std::bitset<256> slots;
  world.each<const Hero>([&](const Hero& hero) { slots.set(hero.slot); });
  return slots.count() == world.count<Hero>() && (slots >> max_heroes).none();
}

}  // namespace

void add_rules(Game& game) {
  const World& world = game.world();
  const Arena& arena = world.singleton<Arena>();
  const auto in_the_open = [&](const Position& place) {
    const Cell cell = arena.level.grid().cell_at(place.vec());
    return arena.level.grid().contains(cell) && arena.sight.cost(cell) != FlowField::blocked && place.y > -1;
  };
  game.add_rule<Hero>("gold is never negative", [](const Hero& hero) { return hero.gold >= 0; });
  game.add_rule<Hero>("no hero has over three guards", [](const Hero& hero) { return hero.guards <= 3; });
  game.add_rule<Health>("health stays within its bounds",
                        [](const Health& health) { return health.lost >= 0 && health.lost <= health.most; });
  game.add_rule<Health, Optional<Down>, With<Hero>>(
      "a hero is down just when out of health",
      [](const Health& health, const Down* down) { return (down != nullptr) == (health.lost == health.most); });
  game.add_rule<Position, With<Hero>>("no hero is in a wall or outside", in_the_open);
  game.add_rule<Position, With<Npc>>("no enemy or guard is in a wall or outside", in_the_open);
  game.add_rule<Guard>("every guard has a leader", [&](const Guard& guard) { return world.has<Hero>(guard.leader); });
  game.add_rule("no two heroes share a colour", has_distinct_slots);
  game.add_rule("there is one generator", [](const World& all) { return all.count<Generator>() == 1; });
}

}  // namespace tickhall::waves
