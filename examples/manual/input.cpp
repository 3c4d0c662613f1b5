// The code of docs/input.md, docs/chat.md and docs/identity.md, and tests that run it.
#include <gtest/gtest.h>
#include <manual.hpp>

#include <tickhall/actions.hpp>
#include <tickhall/aim.hpp>
#include <tickhall/chat.hpp>
#include <tickhall/identity.hpp>
#include <tickhall/testkit.hpp>

using namespace tickhall;

namespace manual::input {
namespace {

void give_eyes(Added<Seat> joined, Commands& commands) {
  for (const auto& [avatar, seat] : joined) {
    commands.add(avatar, Position{0, 1, 0}, Aim{}, AimCamera{}, Crosshair{});
  }
}

void walk(Query<Position, const Aim, const Input> players, const Time& time) {
  players.each([&](Position& position, const Aim& aim, const Input& input) {
    const Vec2 stick = direction(input);
    position += heading(aim) * Vec3(stick.x, 0, -stick.y) * 5.0F * time.step;
  });
}

void sell(Events<Buy> orders, Query<Career> careers) {
  for (const Buy& order : orders) {
    Career* career = careers.edit<Career>(order.sender);
    if (career != nullptr && career->coins >= order.item) career->coins -= order.item;
  }
}

bool no_links(const Player& /*speaker*/, std::string& text) { return text.find("://") == std::string::npos; }

void set_up(Game& game) {
  game.use<ManualSchema>();
  name_action(game, Trigger::right, "Fire", "Mouse Left");
  name_action(game, Button::x, "Reload", "R");

  add_chat(game, {.teams = true, .filter = no_links});

  game.world().spawn(best_by(&Career::wins, 10));

  game.add_system(Phase::input, "give_eyes", give_eyes);
  game.add_system(Phase::input, "sell", sell);
  game.add_system(Phase::movement, "walk", walk);
}

class Shooter : public testing::Test {
 protected:
  TestMatch match{GameDefinition{"shooter", set_up}};
  TestClient& ann = match.join("ann");
};

TEST_F(Shooter, APlayerWalksWhereTheyLook) {
  match.step(10);
  ann.aim(90);
  ann.pad().left_stick(0, 1);
  match.step(60);
  EXPECT_NEAR(match.world().get<Position>(ann.avatar())->x, -5, 0.2);
}

TEST_F(Shooter, ACommandSpendsFromAProfile) {
  match.world().edit<Career>(ann.avatar())->coins = 5;
  ann.send(Buy{.item = 3});
  ann.send(Buy{.item = 3});
  match.step(10);
  EXPECT_EQ(match.world().get<Career>(ann.avatar())->coins, 2);
}

}  // namespace
}  // namespace manual::input
