// Snapshots that lean on others which are still on their way.
#include <gtest/gtest.h>

#include "support/replication/churn.hpp"
#include "support/replication/rig.hpp"

namespace tickhall::test {
namespace {

using namespace std::chrono_literals;

class Followers : public testing::Test {
 protected:
  Followers() {
    for (int made = 0; made < 100; ++made) world.spawn(Position{}, Velocity{});
  }

  void play(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      world.each<Position, Velocity>([&](Position& position, Velocity& velocity) {
        velocity = velocity.vec() * 0.99F + Vec3(rng.between(-0.3F, 0.3F), rng.between(-0.3F, 0.3F), 0);
        position = position.vec() + velocity.vec() / 60.0F;
      });
      rig.step();
    }
  }

  /// Whether every other snapshot of the next 20 is much the smaller.
  bool alternates(const RigClient& client) {
    play(20);
    std::array<double, 2> sums{};
    for (std::size_t back = 1; back <= 20; ++back)
      sums[back % 2] += static_cast<double>(client.wire_bytes[client.wire_bytes.size() - back]);
    return std::min(sums[0], sums[1]) < 0.75 * std::max(sums[0], sums[1]);
  }

  World world = cargo_world();
  Rng rng{1};
  Rig rig{world};
};

TEST_F(Followers, AreSentOnlyOnceALinkHasProvedSteady) {
  const RigClient& clean = rig.join({.latency = 200ms});
  const RigClient& lossy = rig.join({.latency = 200ms, .loss = 0.05F});
  const RigClient& shuffled = rig.join({.latency = 200ms, .jitter = 40ms});
  play(60);
  EXPECT_FALSE(alternates(clean));
  play(120);
  EXPECT_TRUE(alternates(clean));
  EXPECT_FALSE(alternates(lossy));
  EXPECT_FALSE(alternates(shuffled));
  EXPECT_EQ(rig.wrong_value(clean), "");
  EXPECT_EQ(clean.replica.stats().discarded, 0U);
}

TEST_F(Followers, CostALossAtMostOneMoreSnapshotInARowAndThenStopForAWhile) {
  for (const int phase : {0, 1}) {
    RigClient& client = rig.join({.latency = 200ms});
    play(200 + phase);
    const std::size_t usual = std::max(client.wire_bytes.back(), client.wire_bytes[client.wire_bytes.size() - 2]);
    client.link.loss = 1;
    play(1);
    client.link.loss = 0;
    int missed = 0;
    int in_a_row = 0;
    for (int tick = 0; tick < 60; ++tick) {
      const Tick before = client.replica.tick();
      play(1);
      in_a_row = client.replica.tick() == before ? in_a_row + 1 : 0;
      missed += in_a_row > 0 ? 1 : 0;
      ASSERT_LE(in_a_row, 2);
      ASSERT_LT(client.wire_bytes.back(), usual * 3 / 2) << "nothing starts again without baselines";
    }
    EXPECT_LE(missed, 4);
    EXPECT_EQ(rig.wrong_value(client), "");
    play(200);
    EXPECT_FALSE(alternates(client));
    play(300);
    EXPECT_TRUE(alternates(client));
  }
}

TEST_F(Followers, NeverShowAWrongValueOnALinkThatFailsRarely) {
  Churn churn(world, 600);
  std::vector<RigClient*> clients;
  clients.reserve(4);
  for (int index = 0; index < 4; ++index) clients.push_back(&rig.join({.latency = 30ms + 90ms * index}));
  for (int tick = 0; tick < (TICKHALL_SANITIZED ? 400 : 1500); ++tick) {
    for (RigClient* client : clients) client->link.loss = rng.chance(0.004F) ? 0.7F : 0;
    churn.step();
    rig.step();
    if (tick % 10 != 0) continue;
    for (const RigClient* client : clients) ASSERT_EQ(rig.wrong_value(*client), "") << tick;
  }
  for (RigClient* client : clients) client->link.loss = 0;
  rig.step(90);
  for (const RigClient* client : clients) EXPECT_EQ(rig.difference(*client), "");
}

}  // namespace
}  // namespace tickhall::test
