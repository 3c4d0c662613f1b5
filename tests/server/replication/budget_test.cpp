#include <gtest/gtest.h>

#include "server/replication/swarm_rig.hpp"
#include "support/replication/churn.hpp"

namespace tickhall::test {
namespace {

using namespace std::chrono_literals;
using namespace detail;

std::size_t busiest_second_bits(const RigClient& client) {
  std::size_t most = 0;
  for (auto first = client.wire_bytes.begin(); first + 61 <= client.wire_bytes.end(); ++first) {
    most = std::max(most, std::accumulate(first, first + 61, std::size_t{0}));
  }
  return most * 8;
}

/// In ticks, among the entities that move.
std::int64_t oldest_age(SwarmRig& swarm, const RigClient& client) {
  std::int64_t oldest = 0;
  client.replica.each([&](const EntityView& view) {
    if (swarm.rig.tick() - view.tick() <= oldest || !swarm.simulation->world().has<Velocity>(view.entity())) return;
    oldest = swarm.rig.tick() - view.tick();
  });
  return oldest;
}

TEST(Budgets, TenThousandSpritesStayWithin256KilobitsAndEachIsRefreshedWithinThreeSeconds) {
  SwarmRig swarm(10000);
  World& world = swarm.simulation->world();
  const Entity avatar = world.spawn(Position{0, -25, 0}, Player{});
  const std::array peers{&swarm.rig.join({.latency = 100ms}, 256), &swarm.rig.join({.latency = 100ms}, 256, {avatar})};
  std::int64_t oldest = 0;
  for (int step = 0; step < 720; ++step) {
    world.edit<Position>(avatar)->x += 0.02F;
    swarm.run(1);
    if (step > 6) {
      ASSERT_LE(swarm.rig.tick() - peers[1]->replica.find(avatar).value().tick(), 6) << "at tick " << step;
    }
    for (const RigClient* client : peers) {
      if (step == 180) {
        EXPECT_EQ(client->replica.entity_count(), swarm.rig.frame().entity_count());
      }
      if (step % 5 == 0) oldest = std::max(oldest, oldest_age(swarm, *client) + 4);
    }
  }
  RecordProperty("oldest_ticks", std::to_string(oldest));
  RecordProperty("busiest_second_bits", std::to_string(busiest_second_bits(*peers[1])));
  EXPECT_LE(oldest, 180);
  for (const RigClient* client : peers) EXPECT_LE(busiest_second_bits(*client), 256'000U);
}

TEST(Budgets, PriorityDecidesHowOftenAnEntityIsSentAndStarvesNone) {
  World world = cargo_world();
  for (int i = 0; i < 1000; ++i) world.spawn(Position{});
  const std::array watched{world.spawn(Position{}, Priority{0}), world.spawn(Position{}),
                           world.spawn(Position{}, Priority{4})};
  Rig rig(world, 1);
  const RigClient& client = rig.join({}, 64);
  std::array<Tick, 3> last{};
  std::array<int, 3> updates{};
  Rng rng;
  for (int step = 0; step < 2000; ++step) {
    world.each<Position>([&](Position& position) { position.x = rng.between(-30, 30); });
    rig.step();
    for (std::size_t i = 0; i < 3 && step > 200; ++i) {
      const std::optional<EntityView> held = client.replica.find(watched[i]);
      const Tick tick = held ? held->tick() : Tick{};
      updates[i] += std::exchange(last[i], tick) != tick ? 1 : 0;
    }
  }
  EXPECT_GE(updates[0], 3);
  EXPECT_GT(updates[1], 8 * updates[0]);
  EXPECT_GT(updates[2], 2 * updates[1]);
}

TEST(Budgets, AnAmpleOneChangesNothing) {
  SwarmRig swarm(1000);
  const RigClient& unlimited = swarm.rig.join({.latency = 100ms});
  const RigClient& limited = swarm.rig.join({.latency = 100ms}, 2000);
  const RigClient& on_wifi = swarm.rig.join({.latency = 100ms, .jitter = 30ms, .loss = 0.05F}, 2000);
  swarm.run(900);
  EXPECT_TRUE(swarm.rig.stats(limited).sharing && swarm.rig.stats(on_wifi).sharing);
  // Their followers may fall on different ticks.
  EXPECT_NEAR(bytes_in_last(limited, 300), bytes_in_last(unlimited, 300), 200);
}

TEST(Budgets, BackOffOnACongestedLinkAndRecoverAfterIt) {
  SwarmRig swarm(2000);
  RigClient& client = swarm.rig.join({.latency = 60ms}, 4000);
  swarm.run(120);
  client.link.kilobits_per_second = 300;
  swarm.run(300);
  const ReplicationStats before = swarm.rig.stats(client);
  swarm.run(600);
  const ReplicationStats after = swarm.rig.stats(client);
  EXPECT_FALSE(after.sharing);
  EXPECT_LT(after.lost - before.lost, (after.datagrams - before.datagrams) / 20);
  EXPECT_GT(bytes_in_last(client, 600) * 8 / 10, 200'000U);
  EXPECT_LT(oldest_age(swarm, client), 60);

  client.link.kilobits_per_second = 0;
  for (int second = 0; second < 20; ++second) {
    swarm.run(60);
    ASSERT_EQ(client.replica.entity_count(), swarm.rig.frame().entity_count());
    ASSERT_EQ(swarm.rig.wrong_value(client), "");
  }
  EXPECT_TRUE(swarm.rig.stats(client).sharing);
  EXPECT_LE(oldest_age(swarm, client), 2);
}

TEST(Budgets, ALongerRouteIsNotMistakenForCongestionForLong) {
  SwarmRig swarm(500);
  RigClient& client = swarm.rig.join({.latency = 20ms}, 1000);
  swarm.run(120);
  client.link.latency = 250ms;
  swarm.run(1500);
  EXPECT_GT(swarm.rig.stats(client).rate_kbit, 900U);
}

TEST(Budgets, OtherTrafficCountsAgainstThem) {
  SwarmRig swarm(2000);
  const RigClient& client = swarm.rig.join({}, 128);
  for (int step = 0; step < 240; ++step) {
    swarm.rig.replicator().charge(client.id, 100);
    swarm.run(1);
  }
  EXPECT_LE(bytes_in_last(client, 120), 2 * (16'000U - 6000));
  EXPECT_GE(bytes_in_last(client, 120), 16'000U);
}

}  // namespace
}  // namespace tickhall::test
