#include <gtest/gtest.h>

#include "net/batch.hpp"
#include "test_server.hpp"
#include "testkit/probe_game.hpp"

namespace tickhall::test {
namespace {

using namespace std::chrono_literals;
using detail::Room;

std::string_view name_of_avatar(TestMatch& match, Entity avatar) { return match.world().get<Player>(avatar)->name; }

TEST(Seats, OneConnectionHasUpToFourWithNumberedNames) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann", {.seats = 4});
  EXPECT_EQ(name_of_avatar(match, ann.avatar(0)), "ann");
  EXPECT_EQ(name_of_avatar(match, ann.avatar(1)), "ann 2");
  EXPECT_EQ(name_of_avatar(match, ann.avatar(3)), "ann 4");
  EXPECT_FALSE(ann.client().take_seat());

  ann.pad(2).tap(Button::a);
  match.step(2);
  for (int slot = 0; slot < 4; ++slot) EXPECT_EQ(score_of(match.world(), ann.avatar(slot)), slot == 2 ? 1 : 0);
}

constexpr GameDefinition game_for_two{"for-two", [](Game& game) {
                                        probe_game.set_up(game);
                                        game.limit_seats(2);
                                      }};

TEST(Seats, PastTheLimitPlayersWatchAndThenGetOneInTurn) {
  TestMatch match(game_for_two);
  TestClient& ann = match.join("ann");
  TestClient& bob = match.join("bob", {.seats = 2});
  TestClient& cat = match.join("cat");
  cat.pad().tap(Button::a);
  match.step(20);
  EXPECT_TRUE(bob.avatar(0) && !bob.avatar(1) && !cat.avatar());
  EXPECT_EQ(cat.world().count<Seat>(), 2U);
  EXPECT_EQ(match.world().singleton<Attendance>().spectators, 1U);

  ann.client().leave_seat(0);
  match.step(20);
  ASSERT_TRUE(bob.avatar(1) && !cat.avatar());
  EXPECT_EQ(match.world().get<Seat>(bob.avatar(1))->number, 0);

  match.remove(bob);
  match.step(20);
  ASSERT_TRUE(cat.avatar());
  EXPECT_EQ(score_of(match.world(), cat.avatar()), 0) << "a press from the wait";
}

TEST(Seats, ALostPlayerKeepsALimitedOneThroughARestartUntilTheGraceEnds) {
  TestMatch match(game_for_two, {.grace = 20s});
  match.join("ann", {.seats = 2}).set_link({.outage = true});
  TestClient& bob = match.join("bob");
  match.stop_server();
  match.start_server();
  match.step(15 * 60);
  EXPECT_EQ(bob.client().joins(), 2);
  EXPECT_FALSE(bob.avatar());
  EXPECT_TRUE(match.step_until([&] { return static_cast<bool>(bob.avatar()); }, 6 * 60));
}

TEST(Seats, CanBeLeftAndTakenAgainOneByOne) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann", {.seats = 2});
  const Entity first = ann.avatar(0);
  ann.client().leave_seat(0);
  match.step(20);
  EXPECT_FALSE(match.world().alive(first));
  EXPECT_TRUE(match.world().alive(ann.avatar(1)));

  EXPECT_EQ(ann.client().take_seat(), 0);
  match.step(20);
  EXPECT_EQ(name_of_avatar(match, ann.avatar(0)), "ann");
}

TEST(Seats, ALateJoinerSeesTheMatchSoFarAndALeaverVanishes) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann");
  const Entity avatar = ann.avatar();
  ann.pad().tap(Button::a);
  match.step(300);
  TestClient& bob = match.join("bob");
  EXPECT_EQ(score_of(bob.world(), avatar), 1);

  match.remove(ann);
  match.step(10);
  EXPECT_FALSE(match.world().alive(avatar));
  EXPECT_FALSE(bob.world().alive(avatar));
}

TEST(Seats, SpectatorsWatchAndAreCounted) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann");
  TestClient& eve = match.join("eve", {.spectate = true});
  EXPECT_TRUE(eve.world().alive(ann.avatar()));
  EXPECT_FALSE(eve.client().take_seat());
  EXPECT_EQ(match.world().count<Seat>(), 1U);
  EXPECT_EQ(match.world().singleton<Attendance>().spectators, 1U);
  match.remove(eve);
  match.step(2);
  EXPECT_EQ(match.world().singleton<Attendance>().spectators, 0U);
}

TEST(Inputs, EachOneTickTapActsOnceOverABadLink) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann");
  ann.set_link({.latency = 200ms, .jitter = 60ms, .loss = 0.25F, .duplicates = 0.25F, .reordering = 0.2F});
  for (int tap = 0; tap < 300; ++tap) {
    ann.pad().tap(Button::a);
    match.step(2 + tap % 5);
  }
  match.step(120);
  EXPECT_EQ(score_of(match.world(), ann.avatar()), 300);
}

TEST(Inputs, AHeldButtonIsOnePressOverABadLink) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann");
  ann.set_link({.latency = 200ms, .jitter = 60ms, .loss = 0.25F});
  ann.pad().press(Button::a);
  match.step(1200);
  EXPECT_EQ(score_of(match.world(), ann.avatar()), 1);
}

TEST(Inputs, GoNeutralInSilenceAndReturnAfterIt) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann");
  const auto stick = [&] { return match.world().get<Input>(ann.avatar())->left.x; };
  ann.pad().left_stick(-1, 0);
  match.step(5);
  ann.set_link({.outage = true});
  match.step(10);
  EXPECT_EQ(stick(), -1);
  match.step(10);
  EXPECT_EQ(stick(), 0);
  ann.set_link({});
  match.step(2);
  EXPECT_EQ(stick(), -1);
}

TEST(Inputs, CarryTheTickThatThePlayerSaw) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann", {.link = {.latency = 200ms}});
  match.step(120);
  const double seen = ann.client().shown_tick();
  ann.pad().tap(Button::a);
  ASSERT_TRUE(match.step_until([&] { return score_of(match.world(), ann.avatar()) == 1; }));
  EXPECT_NEAR(match.world().get<Input>(ann.avatar())->view_tick.value, seen, 0.51);
}

TEST(Admission, NeedsThePassword) {
  TestMatch match(probe_game, {.password = "open sesame"});
  EXPECT_EQ(await_end(match, match.connect("eve")), EndReason::wrong_password);
  EXPECT_EQ(await_end(match, match.connect("eve", {.password = "open"})), EndReason::wrong_password);
  EXPECT_TRUE(match.join("ann", {.password = "open sesame"}).avatar());
}

TEST(Admission, AFullRoomRefusesUntilSomeoneLeaves) {
  TestMatch match(probe_game, {.max_clients = 1});
  TestClient& ann = match.join("ann");
  EXPECT_EQ(await_end(match, match.connect("bob")), EndReason::full);
  match.remove(ann);
  EXPECT_TRUE(match.join("bob").avatar());
}

TEST(Admission, ADrainingRoomTakesOnlyReturningPlayers) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann");
  server_of(match).room().set_draining(true);
  EXPECT_EQ(await_end(match, match.connect("bob")), EndReason::draining);
  ann.change_port();
  EXPECT_TRUE(match.step_until([&] { return ann.client().joins() == 2; }));
}

TEST(Welcome, BringsLargeAssetsWholeAndApartFromTheBudget) {
  TestMatch match(probe_game, {.set = {{"noise", "6"}}, .budget = 64});
  const Bytes assets = server_of(match).room().simulation().assets().pack();
  ASSERT_GT(assets.size(), 200'000U);
  TestClient& ann = match.connect("ann", {.link = {.latency = 50ms}});
  ASSERT_TRUE(match.step_until([&] { return ann.client().joins() == 1; }, 90));
  EXPECT_TRUE(std::ranges::equal(ann.client().assets(), assets));
  EXPECT_EQ(ann.client().match().game, "probe");
}

TEST(Snapshots, GoOutAtTheChosenRate) {
  TestMatch match(probe_game, {.set = {{"churn", "true"}}, .snapshot_rate = 20});
  TestClient& ann = match.join("ann");
  const std::uint64_t before = ann.client().stats().snapshots;
  match.step(120);
  EXPECT_EQ(ann.client().stats().snapshots - before, 40U);
}

TEST(Host, AKickFreesTheSeatAndTellsThePlayerWhy) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann", {.link = {.latency = 100ms, .loss = 0.2F}});
  match.kick(ann, "be nice");
  EXPECT_EQ(await_end(match, ann), EndReason::kicked);
  EXPECT_EQ(ann.client().ending().message(), "kicked by the host: be nice");
  EXPECT_EQ(match.world().count<Seat>(), 0U);
}

TEST(Host, AnAnnouncementReachesEachClientOnce) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann", {.link = {.latency = 100ms, .loss = 0.25F, .duplicates = 0.25F}});
  auto heard = ann.world().listen<Announcement>();
  match.announce("five minutes left");
  match.step(120);
  const auto announcements = heard.read();
  ASSERT_EQ(announcements.size(), 1U);
  EXPECT_EQ(announcements[0].text.view(), "five minutes left");
  EXPECT_THROW(match.announce("two\nlines"), UsageError);
}

TEST(Host, ClosingARoomEndsItsClientsForGood) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann");
  server_of(match).room().shut_down(EndReason::room_closed);
  server_of(match).network().server().flush();
  server_of(match).crash();
  EXPECT_EQ(await_end(match, ann), EndReason::room_closed);
}

TEST(Host, SeesPlayersClientsAndSystems) {
  TestMatch match(probe_game);
  TestClient& ann = match.join("ann", {.seats = 2});
  match.join("eve", {.spectate = true});
  ann.pad(1).tap(Button::a);
  match.step();
  const detail::RoomStatus status = server_of(match).room().status();
  EXPECT_EQ(status.entities, 3U);
  ASSERT_EQ(status.clients.size(), 2U);
  EXPECT_TRUE(status.clients[1].spectator);
  ASSERT_EQ(status.players.size(), 2U);
  EXPECT_EQ(status.players[1].name, "ann 2");
  EXPECT_EQ(status.players[1].score, 1);
  EXPECT_EQ(status.players[1].connection, status.clients[0].connection);
  EXPECT_EQ(status.systems.front().name, "dress");
}

TEST(Host, ARoomMaySleepOnlyWithoutConnectionsAndHeldSeats) {
  TestMatch match(probe_game, {.grace = 5s});
  const Room& room = server_of(match).room();
  EXPECT_TRUE(room.can_sleep());
  TestClient& ann = match.join("ann");
  ann.set_link({.outage = true});
  match.remove(ann);
  ASSERT_TRUE(match.step_until([&] { return room.status().clients.empty(); }));
  match.step(4 * 60);
  EXPECT_FALSE(room.can_sleep());
  match.step(61);
  EXPECT_TRUE(room.can_sleep());
  EXPECT_EQ(match.world().count<Seat>(), 0U);
}

struct Witness : detail::RoomObserver {
  void after_step(Room& room, const detail::TickInput& /*input*/) override { last_frame = room.frame().tick(); }
  void on_failure(Room& /*room*/, const detail::TickInput& input, std::string_view why) override {
    fatal_buttons = input.inputs.at(0).pad.buttons;
    cause = why;
  }

  Tick last_frame;
  std::uint16_t fatal_buttons = 0;
  std::string cause;
};

TEST(Observers, SeeEachFrameAndTheInputThatMadeTheGameThrow) {
  TestMatch match(probe_game);
  const auto witness = std::make_shared<Witness>();
  server_of(match).room().add_observer(witness);
  TestClient& ann = match.join("ann");
  EXPECT_EQ(witness->last_frame, match.tick());

  ann.pad().tap(Button::start);
  EXPECT_THROW(match.step(), UsageError);
  EXPECT_EQ(witness->fatal_buttons, button_bit(Button::start));
  EXPECT_NE(witness->cause.find("somebody pressed start"), std::string::npos);
  ann.client().update();
  EXPECT_EQ(ann.client().ending().reason, EndReason::game_failed);
}

}  // namespace
}  // namespace tickhall::test
