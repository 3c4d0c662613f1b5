// What `hunt` holds the game to.
#include <algorithm>
#include <set>

#include "parts.hpp"

namespace tickhall::runway {

void add_rules(Game& game) {
  const World& world = game.world();
  const Screens& screens = world.singleton<Screens>();
  game.add_rule<Player>("no score is negative", [](const Player& player) { return player.score >= 0; });
  game.add_rule("the grid is never too full", [](const World& all) { return all.count<Entrant>() <= max_ships; });
  game.add_rule<With<Ship>, Optional<Entrant>, Optional<Out>>(
      "ships are entrants who have not fallen, in a race", [&](const Entrant* entrant, const Out* out) {
        return entrant != nullptr && out == nullptr && screens.current == Screen::playing;
      });
  game.add_rule<Position, With<Ship>>("there is track ahead of every ship",
                                      [&](const Position& ship) { return -ship.z < world.singleton<Track>().end; });
  game.add_rule<Position, With<Ship>>("no ship flies off", [](const Position& ship) { return ship.y < 100; });
  game.add_rule<With<Entrant>, Not<Ship>, Not<Out>>("every entrant starts",
                                                    [&] { return screens.current != Screen::playing; });
  game.add_rule("no two entrants share a place on the grid", [&](const World& all) {
    std::set<std::pair<float, float>> places;
    all.each<const Position, With<Entrant>>([&](const Position& place) { places.emplace(place.x, place.z); });
    return screens.current > Screen::countdown || places.size() == all.count<Entrant>();
  });
  game.add_rule("the best scores are in order", [](const World& all) {
    return std::ranges::is_sorted(all.singleton<BestScores>().scores, std::greater(), &Score::points);
  });
}

}  // namespace tickhall::runway
