#include <gtest/gtest.h>

#include "test_server.hpp"
#include "testkit/probe_game.hpp"

namespace tickhall::test {
namespace {

using namespace std::chrono_literals;

/// Ann has two seats, and a point on the second.
class ComingBack : public ::testing::Test {
 protected:
  static constexpr LinkConditions home{.latency = 60ms, .jitter = 10ms, .loss = 0.02F};

  explicit ComingBack(const MatchOptions& options = {}) : match_(probe_game, options) {
    ann_.pad(1).tap(Button::a);
    match_.step(30);
  }

  void lose_the_link_for(int seconds) {
    ann_.set_link({.outage = true});
    match_.step(seconds * 60);
    ann_.set_link(home);
  }

  void expect_ann_back_within(int seconds) {
    ASSERT_TRUE(match_.step_until([&] { return ann_.client().joins() == 2; }, seconds * 60));
    ann_.pad(1).tap(Button::a);
    match_.step(60);
    EXPECT_EQ(ann_.client().state(), ClientState::playing);
    EXPECT_EQ(ann_.avatar(1), avatar_);
    EXPECT_FALSE(is_absent(match_.world(), avatar_));
    EXPECT_EQ(score_of(ann_.world(), avatar_), 2);
    EXPECT_EQ(match_.world().count<Seat>(), 2U);
    EXPECT_EQ(match_.difference(ann_), "");
  }

  TestMatch match_;
  TestClient& ann_ = match_.join("ann", {.link = home, .seats = 2});
  Entity avatar_ = ann_.avatar(1);
};

TEST_F(ComingBack, AfterATenSecondOutage) {
  lose_the_link_for(10);
  EXPECT_TRUE(is_absent(match_.world(), avatar_));
  EXPECT_EQ(ann_.client().state(), ClientState::reconnecting);
  EXPECT_EQ(ann_.client().ending().reason, EndReason::timed_out);
  EXPECT_EQ(score_of(ann_.world(), avatar_), 1);
  expect_ann_back_within(2);
}

TEST_F(ComingBack, AfterAChangeOfSourcePort) {
  ann_.change_port();
  expect_ann_back_within(5);
}

TEST_F(ComingBack, AfterAServerRestart) {
  const std::uint64_t epoch = ann_.client().match().epoch;
  match_.stop_server();
  match_.step(300);
  EXPECT_EQ(ann_.client().state(), ClientState::reconnecting);
  EXPECT_EQ(ann_.client().ending().reason, EndReason::restarting);
  match_.start_server();
  match_.step();
  EXPECT_TRUE(is_absent(match_.world(), avatar_));
  expect_ann_back_within(4);
  EXPECT_NE(ann_.client().match().epoch, epoch);
}

TEST_F(ComingBack, AfterACrashThatRewindsTheWorld) {
  const Bytes save = server_of(match_).room().simulation().save();
  const auto claims = server_of(match_).room().claims();
  ann_.pad(1).tap(Button::a);
  match_.world().spawn(Position{});
  match_.step(600);
  server_of(match_).crash();
  auto simulation = server_of(match_).new_simulation();
  ASSERT_TRUE(simulation->load(save));
  server_of(match_).start(std::move(simulation), claims);
  expect_ann_back_within(5);
  EXPECT_EQ(ann_.world().size(), match_.world().size());
}

TEST_F(ComingBack, NotWithPressesFromTheOutage) {
  ann_.set_link({.outage = true});
  ann_.pad(1).tap(Button::a);
  lose_the_link_for(5);
  expect_ann_back_within(2);
}

TEST_F(ComingBack, NotUnderTheSameNameWithoutTheToken) {
  lose_the_link_for(10);
  ann_.set_link({.outage = true});
  EXPECT_NE(match_.join("ann", {.seats = 2}).avatar(1), avatar_);
  EXPECT_TRUE(is_absent(match_.world(), avatar_));
}

TEST_F(ComingBack, IsGivenUpAfterAMinute) {
  ann_.set_link({.outage = true});
  match_.step(60 * 60);
  EXPECT_EQ(ann_.client().state(), ClientState::reconnecting);
  EXPECT_EQ(await_end(match_, ann_), EndReason::timed_out);
}

class ComingBackToASmallRoom : public ComingBack {
 protected:
  ComingBackToASmallRoom() : ComingBack({.set = {{"noise", "2"}}, .max_clients = 1, .grace = 5s}) {}
};

TEST_F(ComingBackToASmallRoom, FindsThePlaceKeptAndFetchesNoAssets) {
  lose_the_link_for(9);
  ann_.set_link({.outage = true});
  EXPECT_EQ(await_end(match_, match_.connect("bob")), EndReason::full);
  ann_.set_link(home);
  const std::uint64_t before = ann_.bytes_from_server();
  expect_ann_back_within(2);
  EXPECT_LT(ann_.bytes_from_server() - before, ann_.client().assets().size() / 4);
}

TEST_F(ComingBackToASmallRoom, KeepsTryingWhileItIsFull) {
  ann_.set_link({.outage = true});
  match_.step(15 * 60);
  TestClient& bob = match_.join("bob");
  ann_.set_link(home);
  match_.step(5 * 60);
  EXPECT_EQ(ann_.client().state(), ClientState::reconnecting);
  EXPECT_EQ(ann_.client().ending().reason, EndReason::full);
  bob.client().leave();
  EXPECT_TRUE(match_.step_until([&] { return ann_.client().state() == ClientState::playing; }, 3 * 60));
}

TEST_F(ComingBackToASmallRoom, AfterTheGracePeriodStartsAfresh) {
  lose_the_link_for(15);
  EXPECT_FALSE(match_.world().alive(avatar_));
  match_.step(240);
  EXPECT_EQ(score_of(ann_.world(), ann_.avatar(1)), 0);
  EXPECT_FALSE(ann_.world().alive(avatar_));
}

TEST(Connecting, ToASilentServerEndsAfterTenSeconds) {
  TestMatch match(probe_game);
  EXPECT_EQ(await_end(match, match.connect("ann", {.link = {.outage = true}})), EndReason::unreachable);
  EXPECT_NEAR(match.tick().value, 600, 15);
}

TEST(Connecting, WithABadOptionFailsAtOnce) {
  EXPECT_FALSE(Client::connect({.server = "127.0.0.1:99999"}));
  EXPECT_FALSE(Client::connect({.server = "127.0.0.1:0"}));
  EXPECT_FALSE(Client::connect({.name = "two\nlines"}));
  EXPECT_FALSE(Client::connect({.server_key = "not hex"}));
}

}  // namespace
}  // namespace tickhall::test
