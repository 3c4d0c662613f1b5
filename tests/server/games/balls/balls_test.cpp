#include "games/balls/balls.hpp"

#include <gtest/gtest.h>

#include <tickhall/testkit.hpp>

namespace tickhall {
namespace {

TEST(Balls, ACoinScoresForEveryoneToSeeAndMovesOn) {
  TestMatch match(balls::definition);
  TestClient& ann = match.join("ann");
  TestClient& bob = match.join("bob");
  ann.pad().press(Button::left);
  ASSERT_TRUE(match.step_until([&] { return match.world().get<Player>(ann.avatar())->score == 1; }, 60));
  ann.pad().release(Button::left);
  match.step(60);
  EXPECT_EQ(bob.world().get<Player>(ann.avatar())->score, 1);
  EXPECT_EQ(match.difference(bob), "");
}

TEST(Balls, MoveAndSinkAtTheirSpeedsAndRestOnTheFloor) {
  TestMatch match(balls::definition);
  TestClient& ann = match.join("ann", {.seats = 2});
  const auto place = [&](int slot) { return match.world().get<Position>(ann.avatar(slot))->vec(); };
  EXPECT_FLOAT_EQ(place(1).x - place(0).x, 0.9375F);
  ann.pad().left_stick(0, 1);
  ann.pad(1).press(Button::left);
  match.step(20);
  const Vec3 climber = place(0);
  const Vec3 runner = place(1);
  match.step(60);
  EXPECT_NEAR(place(0).y - climber.y, 3.125 - 1.5625, 1e-3);
  EXPECT_NEAR(place(1).x - runner.x, -3.125, 1e-3);
  ann.pad().left_stick(0, 0);
  match.step(300);
  EXPECT_NEAR(place(0).y, 0.3125, 1e-4);
  EXPECT_NEAR(place(1).x, -10 + 0.3125, 1e-4);
}

}  // namespace
}  // namespace tickhall
