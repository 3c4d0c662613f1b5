#include "support/bazaar_game.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include <bazaar.hpp>

namespace tickhall::test {
namespace {

using namespace bazaar;

struct Bug {
  static constexpr Kind tickhall_kind = Kind::resource;

  std::string name;
  int forgotten = 0;
};

int shared_by_all_rooms = 0;
volatile bool spinning = true;

void walk(Added<Seat> joined, Query<Player, Position, const Input> players, const Time& time, Commands& commands) {
  for (const auto& [avatar, seat] : joined) commands.add(avatar, Position{}, Purse{});
  players.each([&](Player& player, Position& position, const Input& input) {
    position += Vec3(input.left.x, 0, -input.left.y) * 8.0F * time.step;
    player.score += pressed(input, Button::a) ? 1 : 0;
  });
}

void sell(Events<Buy> orders, Query<Purse, const Position> buyers, Query<const Position, Stall> stalls,
          const Bug& bug) {
  std::vector<Entity> paying;
  for (const Buy& order : orders) {
    if (!buyers.contains(order.sender) || buyers.get<Purse>(order.sender)->gold < 3) continue;
    if (glm::length(*buyers.get<Position>(order.sender) - *stalls.get<Position>(stalls.first())) > 1) continue;
    if (bug.name == "twice" || std::ranges::count(paying, order.sender) == 0) paying.push_back(order.sender);
  }
  for (const Entity buyer : paying) buyers.edit<Purse>(buyer)->gold -= 3;
}

void carry(Query<Lamp, const Position> lamps, Query<const Input, const Position> players, const Bug& bug) {
  lamps.each([&](Lamp& lamp, const Position& place) {
    if (bug.name != "leave" && !players.contains(lamp.bearer)) lamp.bearer = {};
    players.each([&](Entity avatar, const Input& input, const Position& position) {
      if (!lamp.bearer && pressed(input, Button::b) && glm::length(position - place) < 1) lamp.bearer = avatar;
    });
  });
}

void misbehave(Query<Player, Position, const Input> players, Bug& bug, Commands& commands) {
  players.each([&](Player& player, Position& position, const Input& input) {
    if (bug.name == "growth") commands.spawn(Receipt{});
    if (!pressed(input, Button::y)) return;
    if (bug.name == "throw") throw std::runtime_error("no change for " + std::to_string(player.score));
    if (bug.name == "crash") std::abort();
    if (bug.name == "exit") std::_Exit(3);
    if (bug.name == "nan") position.y = std::nanf("");
    if (bug.name == "rerun") player.score = ++shared_by_all_rooms;
    if (bug.name == "resume") player.score = ++bug.forgotten;
    while (bug.name == "endless" && spinning) continue;
  });
}

}  // namespace

void set_up_bazaar(Game& game) {
  const char* built_in = std::getenv("BAZAAR_BUG");  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  Bug& bug = game.world().singleton<Bug>();
  bug.name = game.choice(
      "bug", {"none", "twice", "leave", "throw", "crash", "exit", "nan", "growth", "endless", "rerun", "resume"});
  if (built_in != nullptr) bug.name = built_in;
  if (bug.name == "set-up") throw UsageError("the stall has no roof");

  game.use<BazaarSchema>();
  game.world().spawn(Stall{}, Position{game.level() ? std::stof(game.level()->text) : 4, 0, -3});
  game.world().spawn(Lamp{}, Position{-5, 0, 2});
  game.add_system(Phase::movement, "walk", walk);
  game.add_system(Phase::scoring, "sell", sell);
  game.add_system(Phase::scoring, "carry", carry);
  game.add_system(Phase::scoring, "misbehave", misbehave);
  game.add_rule<Purse>("gold is never negative", [](const Purse& purse) { return purse.gold >= 0; });
  game.add_rule("whoever bears the lamp is here", [](const World& world) {
    const Entity bearer = world.get<Lamp>(world.query<const Lamp>().first())->bearer;
    return !bearer || world.alive(bearer);
  });
}

}  // namespace tickhall::test
