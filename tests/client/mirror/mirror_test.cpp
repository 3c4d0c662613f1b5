#include "mirror/mirror.hpp"

#include <gtest/gtest.h>

#include "support/replication/churn.hpp"
#include "support/replication/rig.hpp"

namespace tickhall::test {
namespace {

using namespace std::chrono_literals;
using detail::Mirror;

/// Each test runs on shared blocks and on a client's own list.
struct Mirrors : testing::TestWithParam<bool> {
  Mirrors() { server.singleton<SpectatorView>().radius = GetParam() ? 1000 : 0; }

  void move_to(float x) {
    server.edit<Position>(ball)->x = x;
    rig.step();
  }
  float shown_at(double tick) {
    mirror.show(tick);
    return shown.get<Position>(ball)->x;
  }

  World server = cargo_world();
  World shown = cargo_world();
  Entity ball = server.spawn(Position{});
  Rig rig{server};
  RigClient& client = rig.join();
  Mirror mirror{client.replica, shown};
};

INSTANTIATE_TEST_SUITE_P(, Mirrors, testing::Bool(), [](const auto& run) { return run.param ? "List" : "Blocks"; });

TEST_P(Mirrors, BlendPositionsBetweenTicks) {
  for (const float x : {0, 1, 3}) move_to(x);
  EXPECT_EQ(shown_at(1), 0);
  EXPECT_EQ(shown_at(1.25), 0.25F);
  EXPECT_EQ(shown_at(2.5), 2);
  EXPECT_EQ(shown_at(3), 3);
}

TEST_P(Mirrors, BlendAcrossLostSnapshots) {
  move_to(0);
  client.link.outage = true;
  for (const float x : {1, 2, 3}) move_to(x);
  client.link.outage = false;
  move_to(4);
  EXPECT_EQ(shown_at(3.5), 2.5F);
}

TEST_P(Mirrors, BlendRotationsTheShortWayAndSingletonsToo) {
  server.add(ball, Rotation{glm::angleAxis(glm::radians(260.0F), Vec3(0, 0, 1))});
  rig.step();
  server.add(ball, Rotation{glm::angleAxis(glm::radians(280.0F), Vec3(0, 0, 1))});
  server.singleton<Weather>() = {4, 9};
  rig.step();
  mirror.show(1.5);
  EXPECT_NEAR((shown.get<Rotation>(ball)->value * Vec3(1, 0, 0)).y, -1, 0.001);
  EXPECT_EQ(shown.singleton<Weather>().wind, 2);
  EXPECT_EQ(shown.singleton<Weather>().day, 0U);
}

TEST_P(Mirrors, ContinueMotionOnlyBriefly) {
  for (const float x : {0, 1, 2}) move_to(x);
  EXPECT_EQ(shown_at(5), 4);
  EXPECT_EQ(shown_at(500), 8);
}

TEST_P(Mirrors, DoNotOvershootWhatHasStopped) {
  for (const float x : {0, 1, 2}) move_to(x);
  rig.step(4);
  EXPECT_EQ(shown_at(7), 2);
}

TEST_P(Mirrors, SnapWhenTheTeleportCountRises) {
  move_to(0);
  server.add(ball, Teleport{1});
  move_to(100);
  EXPECT_EQ(shown_at(1.9), 0);
  EXPECT_EQ(shown_at(2), 100);
  EXPECT_EQ(shown_at(3), 100);
}

TEST_P(Mirrors, ShowSpawnsFieldsRemovalsAndEventsAtTheirTick) {
  EventReader<Bell> bells = shown.listen<Bell>();
  EventReader<Departure> departures = shown.listen<Departure>();
  rig.step();
  const Entity crate = server.spawn(Crate{.label = "new"});
  rig.step();
  server.edit<Crate>(crate)->label = "old";
  server.add(crate, Stamped{});
  server.emit(Bell{5, crate});
  rig.step();
  server.destroy(crate);
  rig.step();

  mirror.show(1.9);
  EXPECT_FALSE(shown.alive(crate));
  mirror.show(2.9);
  EXPECT_EQ(shown.get<Crate>(crate)->label.view(), "new");
  EXPECT_TRUE(bells.read().empty());
  mirror.show(3);
  EXPECT_EQ(shown.get<Crate>(crate)->label.view(), "old");
  EXPECT_TRUE(shown.has<Stamped>(crate));
  EXPECT_EQ(bells.read().size(), 1U);
  mirror.show(4);
  EXPECT_FALSE(shown.alive(crate));
  const std::span<const Departure> gone = departures.read();
  ASSERT_EQ(gone.size(), 1U);
  EXPECT_TRUE(gone[0].entity == crate && gone[0].destroyed);
}

TEST_P(Mirrors, DoNotBlendOneEntityIntoTheNextInItsSlot) {
  move_to(0);
  server.destroy(ball);
  const Entity successor = server.spawn(Position{50, 0, 0});
  ASSERT_EQ(successor.index(), ball.index());
  rig.step();
  EXPECT_EQ(shown_at(1.5), 0);
  mirror.show(2);
  EXPECT_FALSE(shown.alive(ball));
  EXPECT_EQ(shown.get<Position>(successor)->x, 50);
}

TEST_P(Mirrors, KeepWhatTheirOwnerAdds) {
  move_to(0);
  mirror.show(1);
  shown.add(ball, Lifetime{7});
  server.add(ball, Stamped{});
  move_to(1);
  mirror.show(2);
  EXPECT_TRUE(shown.has<Stamped>(ball) && shown.has<Lifetime>(ball));
}

TEST_P(Mirrors, EndUpEqualToTheReplicaAfterChurnOnABadLink) {
  const Entity avatar = server.spawn(Position{}, Viewer{GetParam() ? 12.0F : 0});
  Churn churn(server, 300);
  churn.share_among({avatar, server.spawn(Player{})});
  client.avatars = {avatar};
  for (int round = 0; round < 8; ++round) {
    client.link = {.latency = 100ms, .jitter = 60ms, .loss = 0.25F, .duplicates = 0.1F};
    for (int step = 0; step < 100; ++step) {
      if (step == 60) client.link = {};
      if (step < 60) churn.step();
      rig.step();
      // Now and then it is not shown for longer than it will wait.
      if (round % 3 != 2 || step > 90) mirror.show(rig.tick().value - 7.3);
    }
    ASSERT_EQ(difference(shown, client.replica), "") << "round " << round;
  }
}

TEST(Mirror, GlidesBetweenUpdatesThatABudgetSpacesOut) {
  World server = cargo_world();
  World shown = cargo_world();
  Rng rng;
  std::vector<Entity> entities(3000);
  for (Entity& entity : entities) entity = server.spawn(Position{0, rng.between(-30, 30), 0});
  Rig rig(server, 1);
  RigClient& client = rig.join({.latency = 50ms}, 64);
  Mirror mirror(client.replica, shown);
  float last = 0;
  int smooth = 0;
  for (int step = 0; step < 900; ++step) {
    server.each<Position>([&](Position& position) { position = {position.x + 0.125F, rng.between(-30, 30), 0}; });
    rig.step();
    mirror.show(rig.tick().value - 5.0);
    if (step < 300) continue;
    const float x = shown.get<Position>(entities[1234])->x;
    if (step > 300) {
      ASSERT_GE(x, last);
      ASSERT_LE(x - last, 0.26F);
      smooth += x > last ? 1 : 0;
    }
    last = x;
  }
  EXPECT_GT(smooth, 540);
}

TEST(Mirror, FollowsPlaybackThroughASeekBack) {
  World server = cargo_world();
  World shown = cargo_world();
  Churn churn(server, 300);
  detail::FrameCapture capture(server);
  std::vector<detail::Frame> frames;
  for (std::uint32_t tick = 0; tick < 60; ++tick) {
    frames.push_back(capture.capture({tick}));
    churn.step();
  }
  detail::Replica replica(capture.schema());
  Mirror mirror(replica, shown);
  for (const std::size_t tick : {0, 1, 2, 59, 10, 11, 10}) {
    replica.apply(frames[tick]);
    mirror.show(static_cast<double>(tick));
    EXPECT_EQ(difference(shown, replica), "") << "tick " << tick;
  }
}

TEST(Mirror, JoinsAReplicaLateAndReplacesWhatTheWorldHeld) {
  World server = cargo_world();
  World shown = cargo_world();
  for (int i = 0; i < 400; ++i) shown.spawn(Position{});
  const Churn churn(server, 100);
  Rig rig(server);
  RigClient& client = rig.join();
  rig.step(3);
  Mirror(client.replica, shown).show(3);
  EXPECT_EQ(difference(shown, client.replica), "");
}

}  // namespace
}  // namespace tickhall::test
