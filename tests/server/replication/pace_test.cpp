// Fewer snapshots, for a slow client or a strained room.
#include <gtest/gtest.h>

#include <tickhall/testkit.hpp>

#include "connection/connection.hpp"
#include "games/swarm/swarm.hpp"
#include "test_server.hpp"

namespace tickhall::test {
namespace {

using namespace std::chrono_literals;

/// What a client counts while the match runs for so many seconds.
NetworkStats counted_over(int seconds, TestMatch& match, TestClient& client) {
  const NetworkStats before = client.client().stats();
  match.step(60 * seconds);
  NetworkStats after = client.client().stats();
  after.snapshots -= before.snapshots;
  after.bytes_received -= before.bytes_received;
  after.starved_updates -= before.starved_updates;
  return after;
}

TEST(Pace, AClientWhoseAnswersQueueGetsFewerSnapshotsAndNoMoreBytes) {
  for (const int budget : {0, 4000}) {
    TestMatch match(swarm::definition, {.set = {{"entities", "300"}, {"kick", "0.3"}}, .budget = budget});
    TestClient& slow = match.join("slow", {.link = {.latency = 40ms}});
    TestClient& other = match.join("other", {.link = {.latency = 400ms, .jitter = 60ms}});
    const NetworkStats quick = counted_over(2, match, slow);
    slow.set_link({.latency = 700ms});
    match.step(120);
    const NetworkStats late = counted_over(2, match, slow);
    EXPECT_LE(late.snapshots, 30U) << budget;
    EXPECT_LT(late.bytes_received, quick.bytes_received) << budget;
    EXPECT_EQ(server_of(match).room().status().slow_clients, 1);
    EXPECT_GT(server_of(match).room().status().withheld.slow_client, 90U);
    // Under its budget, jitter costs it only the snapshots that are overtaken.
    EXPECT_GT(counted_over(1, match, other).snapshots, 20U) << "a long route is no queue";

    slow.set_link({.latency = 40ms});
    match.step(8 * 60);
    EXPECT_EQ(server_of(match).room().status().slow_clients, 0);
    EXPECT_EQ(slow.client().joins(), 1);
  }
}

TEST(Pace, AThinnedRoomIsStillShownSmoothlyAndNeverBelowTenASecond) {
  TestMatch match(swarm::definition, {.set = {{"entities", "20"}}});
  TestClient& ann = match.join("ann", {.link = {.latency = 40ms}});
  for (const auto& [stride, expected] : {std::pair{3, 20}, {50, 10}, {1, 60}}) {
    server_of(match).room().thin_snapshots(stride);
    match.step(120);
    const NetworkStats stats = counted_over(1, match, ann);
    EXPECT_NEAR(static_cast<double>(stats.snapshots), expected, 1);
    EXPECT_EQ(stats.starved_updates, 0U) << stride;
  }
  EXPECT_GT(server_of(match).room().status().withheld.overload, 200U);
}

TEST(Pace, ALightClientIsSentWhatAFullOneIsAndDecodesNothing) {
  TestMatch match(swarm::definition);
  TestClient& full = match.connect("full", {.link = {.latency = 60ms}});
  TestClient& light = match.connect("light", {.link = {.latency = 60ms}, .mirror = false});
  connection_of(light.client()).skim_snapshots();
  match.step(120);
  const auto expected = static_cast<double>(counted_over(2, match, full).bytes_received);
  const NetworkStats stats = counted_over(2, match, light);
  EXPECT_NEAR(static_cast<double>(stats.bytes_received), expected, 0.3 * expected);
  EXPECT_NEAR(stats.round_trip.count(), full.client().stats().round_trip.count(), 1);
  EXPECT_EQ(connection_of(light.client()).replica()->entity_count(), 0U);
  EXPECT_EQ(match.world().count<Seat>(), 2U);
}

TEST(Pace, AStickThatIsHeldStillCostsOnlyTheAcknowledgements) {
  TestMatch match(swarm::definition, {.set = {{"entities", "20"}}, .snapshot_rate = 20});
  TestClient& ann = match.join("ann");
  const auto sent_in_a_second = [&](bool stirs) {
    const std::uint64_t before = ann.client().stats().bytes_sent;
    for (int tick = 0; tick < 60; ++tick, match.step()) ann.pad().left_stick(stirs && tick % 2 == 0 ? 0.5F : 1, 0);
    return ann.client().stats().bytes_sent - before;
  };
  const float start = match.world().get<Position>(ann.avatar())->x;
  const std::uint64_t held = sent_in_a_second(false);
  EXPECT_GT(match.world().get<Position>(ann.avatar())->x - start, 10);
  EXPECT_LT(2 * held, sent_in_a_second(true));
}

}  // namespace
}  // namespace tickhall::test
