#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include <tickhall/character_data.hpp>

#include "games/balls/balls.hpp"
#include "games/runway/runway.hpp"
#include "games/waves/waves.hpp"
#include "testkit/probe_game.hpp"

namespace tickhall::test {
namespace {

using namespace std::chrono_literals;

constexpr LinkConditions far_away{.latency = 200ms};
constexpr LinkConditions far_and_shaky{.latency = 200ms, .jitter = 30ms, .loss = 0.05F};

/// Frames from a push of the stick until the client shows its avatar a centimetre to the right.
int frames_until_a_push_shows(TestMatch& match, TestClient& client) {
  const float before = place_of(client.world(), client.avatar()).x;
  client.pad().left_stick(1, 0);
  int frames = 0;
  for (; frames < 100 && place_of(client.world(), client.avatar()).x < before + 0.01F; ++frames) match.step();
  ::testing::Test::RecordProperty("frames_until_a_push_shows", frames);
  return frames;
}

TEST(Feel, APushShowsWithin50MsInBalls) {
  TestMatch match(balls::definition);
  TestClient& ann = match.join("ann", {.link = far_away});
  match.step(30);
  EXPECT_LE(frames_until_a_push_shows(match, ann), 3);
}

TEST(Feel, APushShowsWithin50MsInRunway) {
  TestMatch match(runway::definition, {.set = {{"autostart", "true"}, {"cpu_players", "0"}}});
  TestClient& ann = match.join("ann", {.link = far_away});
  ASSERT_TRUE(match.step_until([&] { return ann.world().has<Motion>(ann.avatar()); }));
  match.step(3);
  EXPECT_LE(frames_until_a_push_shows(match, ann), 3);
}

TEST(Feel, AJumpABoostAndTheBrakeShowWithinTwoFramesInRunway) {
  TestMatch match(runway::definition, {.set = {{"autostart", "true"}, {"cpu_players", "0"}}});
  TestClient& ann = match.join("ann", {.link = far_and_shaky});
  ASSERT_TRUE(match.step_until([&] { return ann.world().has<Motion>(ann.avatar()); }));
  match.step(12);
  const auto next_step = [&] {
    const Vec3 before = place_of(ann.world(), ann.avatar());
    match.step();
    return place_of(ann.world(), ann.avatar()) - before;
  };
  const auto change_in_two_frames = [&](Button button) {
    const Vec3 before = next_step();
    ann.pad().press(button);
    next_step();
    return next_step() - before;
  };
  EventReader<Sound> sounds = ann.world().listen<Sound>();
  EXPECT_LT(change_in_two_frames(Button::x).z, -0.04F);
  EXPECT_GT(change_in_two_frames(Button::down).z, 0.04F);
  EXPECT_GT(change_in_two_frames(Button::a).y, 0.12F);
  EXPECT_EQ(std::ranges::count(sounds.read(), AssetId("jump"), &Sound::sound), 1);
}

TEST(Feel, APushAndAShotShowWithinTwoFramesInWaves) {
  TestMatch match(waves::definition, {.set = {{"autostart", "true"}}});
  TestClient& ann = match.join("ann", {.link = far_and_shaky});
  match.step(120);
  EventReader<Sound> sounds = ann.world().listen<Sound>();
  ann.pad().right_stick(0, -1);
  match.step();
  EXPECT_EQ(ann.client().effects().count<Projectile>(), 1U);
  ann.pad().right_stick(0, 0);
  match.step(50);
  EXPECT_EQ(std::ranges::count(sounds.read(), AssetId("pew"), &Sound::sound), 1);
  EXPECT_EQ(ann.client().effects().size(), 0U);
  EXPECT_LE(frames_until_a_push_shows(match, ann), 2);
}

TEST(Feel, ASteadyRemoteShipStallsInUnderOnePercentOfFrames) {
  int frames = 0;
  int faults = 0;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    TestMatch match(runway::definition, {.set = {{"autostart", "true"}, {"cpu_players", "0"}}, .seed = seed});
    TestClient& bob = match.join("bob", {.link = far_and_shaky, .spectate = true});
    const Entity ship = match.join("ann", {.link = far_and_shaky}).avatar();
    ASSERT_TRUE(match.step_until([&] { return bob.world().has<Motion>(ship); }));
    match.step(20);
    for (int frame = 0; frame < 60; ++frame, ++frames) {
      const float before = place_of(bob.world(), ship).z;
      match.step();
      // Less than half of a tick's true 42 cm counts as a stall.
      if (before - place_of(bob.world(), ship).z < 0.21F) ++faults;
    }
  }
  RecordProperty("stalls_in_720_frames", faults);
  EXPECT_LT(faults * 100, frames);
}

TEST(Feel, WithoutPredictionAPushTakesARoundTrip) {
  TestMatch match(balls::definition);
  TestClient& ann = match.join("ann", {.link = far_away, .predict = false});
  match.step(30);
  const int frames = frames_until_a_push_shows(match, ann);
  EXPECT_GE(frames, 12);
  EXPECT_LE(frames, 17);
}

TEST(Feel, ASteadyRemotePlayerStallsInUnderOnePercentOfFrames) {
  TestMatch match(balls::definition);
  TestClient& ann = match.join("ann", {.link = far_and_shaky});
  TestClient& bob = match.join("bob", {.link = far_and_shaky});
  int frames = 0;
  int faults = 0;
  for (int lap = 0; lap < 16; ++lap) {
    const float way = lap % 2 == 0 ? 1 : -1;
    ann.pad().left_stick(way, 0);
    match.step(45);
    for (int frame = 0; frame < 150; ++frame, ++frames) {
      const float before = place_of(bob.world(), ann.avatar()).x;
      match.step();
      // Less than half of a tick's true 5.2 cm counts as a stall.
      if ((place_of(bob.world(), ann.avatar()).x - before) * way < 0.026F) ++faults;
    }
  }
  RecordProperty("stalls_in_2400_frames", faults);
  EXPECT_LT(faults * 100, frames);
}

TEST(Clocks, BuffersGrowWithJitterAndShrinkAgain) {
  TestMatch match(probe_game, {.set = {{"churn", "true"}}});
  TestClient& ann = match.join("ann", {.link = {.latency = 100ms}});
  const auto settle_on = [&](const LinkConditions& link) {
    ann.set_link(link);
    match.step(360);
    return ann.client().stats();
  };
  const NetworkStats calm = settle_on({.latency = 100ms});
  EXPECT_NEAR(calm.round_trip.count(), 100, 1);
  EXPECT_LT(calm.interpolation_delay, 30ms);
  EXPECT_LT(calm.input_buffer, 20ms);

  const NetworkStats shaky = settle_on({.latency = 100ms, .jitter = 80ms});
  EXPECT_GT(shaky.jitter, 30ms);
  EXPECT_GT(shaky.interpolation_delay, calm.interpolation_delay + 15ms);
  EXPECT_GT(shaky.input_buffer, calm.input_buffer + 15ms);

  const NetworkStats again = settle_on({.latency = 100ms});
  EXPECT_LT(again.interpolation_delay, 30ms);
  EXPECT_LT(again.input_buffer, 20ms);
}

TEST(Clocks, TheShownTimeNeverGoesBackWhenTheRouteChanges) {
  TestMatch match(probe_game, {.set = {{"churn", "true"}}});
  TestClient& ann = match.join("ann");
  for (const auto latency : {1500ms, 20ms, 300ms}) {
    ann.set_link({.latency = latency});
    for (int frame = 0; frame < 480; ++frame) {
      const double before = ann.client().shown_tick();
      match.step();
      ASSERT_GE(ann.client().shown_tick(), before);
    }
    EXPECT_NEAR(ann.client().newest_tick().value - ann.client().shown_tick(), 1.5, 1.1) << latency.count();
  }
}

TEST(Prediction, NeedsNoCorrectionOnASteadyLink) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann", {.link = far_away});
  match.step(60);
  for (int frame = 0; frame < 300; ++frame) {
    ann.pad().left_stick(std::sin(static_cast<float>(frame) / 9), frame / 20 % 2 == 0 ? 0.5F : -0.5F);
    match.step();
    ASSERT_LT(ann.client().stats().correction, 0.03F) << frame;
  }
}

TEST(Prediction, StopsAtAWallBeforeTheServerSaysSo) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann", {.link = far_away});
  ann.pad().left_stick(1, 0);
  for (int frame = 0; frame < 300; ++frame) {
    match.step();
    ASSERT_LT(place_of(ann.world(), ann.avatar()).x, 9.51F);
  }
  EXPECT_NEAR(place_of(ann.world(), ann.avatar()).x, 9.5F, 0.01F);
}

TEST(Prediction, KeepsToTheAxesThatTheGameChose) {
  TestMatch match(probe_game, {.set = {{"predict_y", "false"}}});
  TestClient& ann = match.join("ann", {.link = far_away});
  match.step(30);
  ann.pad().left_stick(0.7F, 0.7F);
  match.step(60);
  const Vec3 ahead = place_of(ann.world(), ann.avatar()) - place_of(match.world(), ann.avatar());
  EXPECT_GT(ahead.x, 0.15F);
  EXPECT_LT(ahead.y, -0.15F);
}

/// The largest move in one frame of an avatar that the server moves by itself after `button`.
float largest_step_after(Button button, float distance) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann", {.link = far_away});
  match.step(30);
  ann.pad().tap(button);
  float largest = 0;
  for (int frame = 0; frame < 90; ++frame) {
    const float before = place_of(ann.world(), ann.avatar()).y;
    match.step();
    largest = std::max(largest, std::abs(place_of(ann.world(), ann.avatar()).y - before));
  }
  EXPECT_NEAR(place_of(ann.world(), ann.avatar()).y, distance, 0.005F);
  return largest;
}

TEST(Prediction, BlendsACorrectionAway) { EXPECT_LT(largest_step_after(Button::x, 1), 0.2F); }

TEST(Prediction, SnapsOnATeleport) { EXPECT_NEAR(largest_step_after(Button::y, 2), 2, 0.005F); }

TEST(Bots, DecodeWithoutMirroring) {
  TestMatch match(probe_game);
  TestClient& bot = match.join("bot", {.mirror = false});
  bot.pad().tap(Button::a);
  match.step(10);
  EXPECT_EQ(bot.world().size(), 0U);
  EXPECT_EQ(score_of(match.world(), bot.avatar()), 1);
  EXPECT_EQ(match.difference(bot), "");
}

}  // namespace
}  // namespace tickhall::test
