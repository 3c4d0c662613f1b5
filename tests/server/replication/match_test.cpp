// Replication through the whole stack: a room, encryption, ENet and real clients on the simulated network.
#include <algorithm>
#include <deque>

#include <gtest/gtest.h>

#include <tickhall/testkit.hpp>

#include "connection/connection.hpp"
#include "difference.hpp"
#include "games/swarm/swarm.hpp"
#include "support/replication/churn.hpp"
#include "test_server.hpp"

namespace tickhall::test {
namespace {

using namespace std::chrono_literals;

const JoinOptions watcher{.link = {.latency = 100ms}, .spectate = true, .mirror = false};

const detail::Replica& replica_of(TestClient& client) { return *connection_of(client.client()).replica(); }

TEST(WholeStack, TenThousandTicksOfChurnOnABadLinkNeverShowAWrongValue) {
  TestMatch match({"cargo", [](Game& game) { game.use<CargoSchema>(); }, "an empty world"});
  TestClient& ann = match.join("ann");
  ann.set_link({.latency = 200ms, .loss = 0.25F, .duplicates = 0.1F, .reordering = 0.1F});
  Churn churn(match.world(), 60);
  std::deque<detail::Frame> frames{server_of(match).room().frame()};
  std::size_t compared = 0;
  for (int step = 0; step < 10'000; ++step) {
    churn.step();
    match.step();
    frames.push_back(server_of(match).room().frame());
    if (frames.size() > 600) frames.pop_front();
    std::string wrong;
    replica_of(ann).each([&](const detail::EntityView& held) {
      if (step < 60 && held.tick() < frames.front().tick()) return;
      const auto truth = frames.at(held.tick() - frames.front().tick()).find(held.entity());
      wrong += truth ? describe_difference(*truth, held) : "an entity did not exist at its tick";
      ++compared;
    });
    ASSERT_EQ(wrong, "") << "at tick " << match.tick().value;
  }
  EXPECT_GT(compared, 400'000U);
  ann.set_link({});
  match.step(60);
  EXPECT_EQ(match.difference(ann), "");
}

/// The UDP payload of 20 s of a swarm of 1,000.
double swarm_payload(const std::string& moving) {
  TestMatch match(swarm::definition, {.set = {{"moving", moving}}});
  const TestClient& client = match.join("ann", watcher);
  match.step(60);
  const std::uint64_t before = client.bytes_from_server();
  match.step(1200);
  return static_cast<double>(client.bytes_from_server() - before);
}

TEST(WholeStack, ASpriteCostsUnderAByteOfUdpPayloadASnapshot) {
  const double each = swarm_payload("1") / 1200 / 1000;
  RecordProperty("udp_bytes_per_sprite", std::to_string(each));
  EXPECT_LE(each, 1.0);
}

TEST(WholeStack, AWorldAtRestCostsUnder16Kilobits) {
  const double kilobits = swarm_payload("0") * 8 / 20 / 1000;
  RecordProperty("udp_kilobits_at_rest", std::to_string(kilobits));
  EXPECT_LT(kilobits, 16);
}

TEST(WholeStack, ABudgetHoldsInEverySecondAndEachSpriteIsRefreshedWithinThree) {
  TestMatch match(swarm::definition, {.set = {{"entities", "10000"}}, .budget = 256});
  TestClient& ann = match.connect("ann", {.link = {.latency = 100ms}, .mirror = false});
  ann.pad().left_stick(0.1F, 0);
  // Downloads are apart from the budget.
  ASSERT_TRUE(match.step_until([&] { return ann.client().stats().loaded == 1; }));
  std::vector<std::uint64_t> sent{ann.bytes_from_server() + 28 * ann.datagrams_from_server()};
  std::int64_t oldest = 0;
  for (int step = 0; step < 720; ++step) {
    match.step();
    sent.push_back(ann.bytes_from_server() + 28 * ann.datagrams_from_server());
    if (step < 210 || step % 5 != 0) continue;
    ASSERT_GE(replica_of(ann).entity_count(), 10'000U);
    replica_of(ann).each([&](const detail::EntityView& held) {
      if (match.tick() - held.tick() <= oldest || !match.world().has<Sprite>(held.entity())) return;
      oldest = match.tick() - held.tick();
    });
  }
  std::uint64_t busiest = 0;
  for (std::size_t i = 60; i < sent.size(); ++i) busiest = std::max(busiest, (sent[i] - sent[i - 60]) * 8);
  RecordProperty("udp_busiest_second_bits", std::to_string(busiest));
  RecordProperty("udp_oldest_ticks", std::to_string(oldest + 4));
  EXPECT_LE(busiest, 256'000U);
  EXPECT_LE(oldest + 4, 180);
}

}  // namespace
}  // namespace tickhall::test
