#include <algorithm>
#include <cstdlib>
#include <deque>

#include <gtest/gtest.h>

#include "connection/connection.hpp"
#include "difference.hpp"
#include "support/heap.hpp"
#include "test_server.hpp"
#include "testkit/probe_game.hpp"

namespace tickhall::detail {
namespace {

using namespace std::chrono_literals;

constexpr LinkConditions terrible{.latency = 1000ms, .jitter = 100ms, .loss = 0.25F, .duplicates = 0.25F};
constexpr int round_seconds = 30;
constexpr std::size_t remembered_frames = 900;

int soak_seconds() {
  const char* text = std::getenv("TICKHALL_SOAK_SECONDS");  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  return text != nullptr ? std::stoi(text) : 60;
}

/// One player stays throughout. In each round others arrive, and go by leaving or by vanishing.
class Soak : public ::testing::Test {
 protected:
  void play_round() {
    std::vector<TestClient*> visitors;
    for (int tick = 0; tick < round_seconds * 60 && !HasFailure(); ++tick) {
      if (tick % 120 == 0 && visitors.size() < 4) {
        visitors.push_back(&match_.connect("visitor", {.link = terrible, .seats = static_cast<int>(rng_.below(5))}));
      }
      if (!visitors.empty() && rng_.chance(0.002F)) {
        std::swap(visitors[rng_.below(static_cast<std::uint32_t>(visitors.size()))], visitors.back());
        send_away(*visitors.back());
        visitors.pop_back();
      }
      if (!visitors.empty() && rng_.chance(0.0005F)) visitors.front()->change_port();

      match_.step();
      frames_.push_back(server_of(match_).room().frame());
      if (frames_.size() > remembered_frames) frames_.pop_front();
      play_and_check(resident_);
      for (TestClient* visitor : visitors) play_and_check(*visitor);
    }
    for (TestClient* visitor : visitors) send_away(*visitor);
  }

  void send_away(TestClient& client) {
    visits_ += client.client().joins();
    if (rng_.chance(0.5F)) client.set_link({.outage = true});
    match_.remove(client);
  }

  void play_and_check(TestClient& client) {
    if (rng_.chance(0.05F)) client.pad().left_stick(rng_.between(-1, 1), rng_.between(-1, 1));
    if (rng_.chance(0.05F)) client.pad().tap(Button::a);
    ASSERT_EQ(client.client().stats().decode_errors, 0U) << client.client().ending().message();
    ASSERT_NE(client.client().ending().reason, EndReason::protocol_error) << client.client().ending().message();
    if (client.client().state() != ClientState::playing) return;

    connection_of(client.client()).replica()->each([&](const EntityView& held) {
      const std::int64_t index = held.tick() - frames_.front().tick();
      ASSERT_GE(index, 0) << "entity " << held.entity().id << " is stale";
      const auto truth = frames_.at(static_cast<std::size_t>(index)).find(held.entity());
      ASSERT_TRUE(truth) << "entity " << held.entity().id << " did not exist at tick " << held.tick().value;
      ASSERT_EQ(describe_difference(*truth, held), "") << "at tick " << held.tick().value;
      ++checked_;
    });
  }

  Rng rng_{1};
  TestMatch match_{test::probe_game, {.set = {{"churn", "true"}}, .grace = 20s}};
  TestClient& resident_ = match_.join("resident");
  std::deque<Frame> frames_{server_of(match_).room().frame()};
  std::uint64_t checked_ = 0;
  int visits_ = 0;
};

TEST_F(Soak, PlayersComeAndGoOverATerribleLink) {
  const Entity avatar = resident_.avatar();
  resident_.set_link(terrible);
  const auto rounds = static_cast<std::size_t>(std::max(soak_seconds() / round_seconds, 2));
  std::vector<std::size_t> kilobytes;
  while (kilobytes.size() < rounds) {
    play_round();
    ASSERT_FALSE(HasFailure()) << "in round " << kilobytes.size();
    kilobytes.push_back(test::allocated_bytes() / 1000);
  }
  RecordProperty("entities_checked", std::to_string(checked_));
  RecordProperty("visits", visits_);
  RecordProperty("resident_reconnects", resident_.client().joins() - 1);
  std::string curve;
  for (const std::size_t size : kilobytes) curve += std::to_string(size) + " ";
  RecordProperty("kilobytes_after_each_round", curve);

  EXPECT_GT(visits_, 0);
  EXPECT_GT(checked_, 50'000U);
  EXPECT_EQ(resident_.avatar(), avatar);
  // Pools keep what their busiest moment needed, so memory levels off. A leak would nearly double it in a long run.
  const auto half_time = kilobytes.begin() + static_cast<std::ptrdiff_t>(rounds / 2);
  EXPECT_LT(*std::max_element(half_time, kilobytes.end()), *std::max_element(kilobytes.begin(), half_time) * 4 / 3);
}

}  // namespace
}  // namespace tickhall::detail
