#include <gtest/gtest.h>

#include <tickhall/testkit.hpp>

#include "games/balls/balls.hpp"
#include "testkit/probe_game.hpp"

namespace tickhall::test {
namespace {

using namespace std::chrono_literals;

TEST(Balls, BothPlayersSeeAnnTakeACoin) {
  TestMatch match(balls::definition);
  TestClient& ann = match.join("ann", {.link = {.latency = 100ms, .loss = 0.1F}});
  TestClient& bob = match.join("bob");

  ann.pad().press(Button::left);
  ASSERT_TRUE(match.step_until([&] { return match.world().get<Player>(ann.avatar())->score == 1; }));
  ann.pad().release(Button::left);
  match.step(60);

  EXPECT_EQ(bob.world().get<Player>(ann.avatar())->score, 1);
  EXPECT_EQ(match.difference(ann), "");
  EXPECT_EQ(match.difference(bob), "");
}

TEST(TestKit, ShowsAPressToTheServerInTheNextStep) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann");
  for (int round = 1; round <= 100; ++round) {
    ann.pad().tap(Button::a);
    match.step();
    ASSERT_EQ(score_of(match.world(), ann.avatar()), round);
    match.step();
    ASSERT_FALSE(held(*match.world().get<Input>(ann.avatar()), Button::a));
  }
}

TEST(TestKit, KeepsTapsInConsecutiveTicksApart) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann");
  for (int round = 0; round < 3; ++round) {
    ann.pad().tap(Button::a);
    match.step();
  }
  match.step(10);
  EXPECT_EQ(score_of(match.world(), ann.avatar()), 3);
}

TEST(TestKit, GivesTheGameSticksAndTriggersAsWritten) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann");
  ann.pad().left_stick(0, 1);
  ann.pad().right_stick(-1, 0);
  ann.pad().triggers(0, 1);
  match.step();
  const Input& input = *match.world().get<Input>(ann.avatar());
  EXPECT_EQ(input.left, Vec2(0, 1));
  EXPECT_EQ(input.right, Vec2(-1, 0));
  EXPECT_EQ(input.right_trigger, 1);
}

std::string lossy_run(std::uint64_t seed) {
  TestMatch match(probe_game, {.set = {{"churn", "true"}}, .seed = seed});
  TestClient& ann = match.join("ann", {.link = {.latency = 80ms, .jitter = 40ms, .loss = 0.2F}});
  ann.pad().left_stick(-1, 0);
  match.step(120);
  return ann.client().world_json() + std::to_string(ann.bytes_from_server());
}

TEST(TestKit, RepeatsARunFromItsSeed) {
  EXPECT_EQ(lossy_run(1), lossy_run(1));
  EXPECT_NE(lossy_run(1), lossy_run(2));
}

TEST(TestKit, NamesTheValueThatDiffers) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann");
  ann.set_link({.outage = true});
  match.world().edit<Player>(ann.avatar())->score = 7;
  match.step();
  EXPECT_TRUE(match.difference(ann).starts_with("Player of entity")) << match.difference(ann);
}

TEST(TestKit, ThrowsWhenItCannotDoItsJob) {
  EXPECT_THROW(TestMatch(probe_game, {.set = {{"colour", "red"}}}), UsageError);
  TestMatch match(probe_game, {.password = "secret"});
  EXPECT_THROW(match.join("ann"), UsageError);
  EXPECT_THROW(match.start_server(), UsageError);
}

}  // namespace
}  // namespace tickhall::test
