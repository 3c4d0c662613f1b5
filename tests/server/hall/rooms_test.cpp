#include <gmock/gmock.h>

#include "server/hall/running_hall.hpp"

namespace tickhall::detail {
namespace {

using testing::HasSubstr;
using Rooms = RunningHall;

TEST_F(Rooms, EachHasItsOwnOptionsPasswordAndClients) {
  start();
  HostedRoomSettings other = room_of("other", "calm");
  other.options["things"] = "50";
  other.password = "secret";
  ASSERT_TRUE(open(other));
  join("main");
  join("Other", "secret");
  EXPECT_EQ(end_of(connect("other", "guess")), EndReason::wrong_password);
  EXPECT_EQ(end_of(connect("nowhere")), EndReason::no_such_room);

  EXPECT_EQ(report("other")->details.entities, report("main")->details.entities + 40);
  EXPECT_EQ(report("other")->details.clients.size(), 1U);
  EXPECT_EQ(control_->survey()->refusals,
            (std::map<std::string, std::uint64_t>{{"no_such_room", 1}, {"wrong_password", 1}}));
  EXPECT_THAT(logged(), testing::Not(HasSubstr("secret")));
}

TEST_F(Rooms, ManyPlayWhileOthersComeAndGoAndAreSurveyed) {
  settings_.on_demand = true;
  settings_.room.tick_rate = 60;
  start();
  std::vector<Client*> players;
  players.reserve(16);
  for (int index = 0; index < 16; ++index) players.push_back(&connect("room-" + std::to_string(index % 8)));
  std::jthread surveyor([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      EXPECT_TRUE(control_->survey());
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
  for (int round = 0; round < 4; ++round) {
    const std::string name = "brief-" + std::to_string(round);
    Client& visitor = join(name);
    on_loop([name](Hall& hall) { hall.close_room(*hall.find_room(name)); });
    EXPECT_EQ(end_of(visitor), EndReason::room_closed);
  }
  for (const Client* player : players) {
    EXPECT_TRUE(until([&] { return player->stats().snapshots >= 10; }));
    EXPECT_EQ(player->stats().decode_errors, 0U);
  }
  EXPECT_EQ(control_->survey()->rooms.size(), 9U);
}

TEST_F(Rooms, SleepUntilSomeoneComesAndAgainOnceTheyLeave) {
  start();
  ASSERT_TRUE(open(room_of("unvisited", "calm")));
  Client& client = join("main");
  EXPECT_EQ(report("main")->pulse.state, RoomState::awake);
  client.leave();
  ASSERT_TRUE(reaches("main", RoomState::asleep));
  EXPECT_TRUE(report("main")->details.players.empty());
  EXPECT_EQ(report("unvisited")->ticks.times.count(), 0U);
  EXPECT_TRUE(plays_on(join("main")));
}

TEST_F(Rooms, KeptAwakeTickWithNobodyThere) {
  settings_.room.keep_awake = true;
  start();
  EXPECT_TRUE(until([&] { return report("main")->details.tick >= Tick{10}; }));
}

TEST_F(Rooms, MadeOnDemandAreRemovedOnlyOnceVacant) {
  settings_.on_demand = true;
  settings_.room_timeout = Seconds(0.02);
  start();
  Client& client = join("friday");
  EXPECT_TRUE(plays_on(client, 15));
  EXPECT_EQ(report("friday")->origin, RoomOrigin::on_demand);
  client.leave();
  EXPECT_TRUE(until([&] { return !report("friday"); }));
  EXPECT_TRUE(report("main"));
  EXPECT_GE(control_->survey()->all_ticks().times.count(), 15U);
}

TEST_F(Rooms, MadeOnDemandNeedThePasswordAPlainNameAndSpace) {
  settings_.on_demand = true;
  settings_.max_rooms = 2;
  settings_.room.password = "secret";
  start();
  EXPECT_EQ(end_of(connect("first", "guess")), EndReason::wrong_password);
  EXPECT_EQ(end_of(connect("../up", "secret")), EndReason::no_such_room);
  join("second", "secret");
  EXPECT_EQ(end_of(connect("third", "secret")), EndReason::full);
}

TEST_F(Rooms, ShareTheServersLimitOfClients) {
  settings_.room.max_clients = 2;
  start();
  ASSERT_TRUE(open(room_of("other", "calm")));
  Client& first = join("main");
  join("other");
  EXPECT_EQ(end_of(connect("other")), EndReason::full);
  first.leave();
  ASSERT_TRUE(reaches("main", RoomState::asleep));
  join("other");
}

TEST_F(Rooms, ThatCannotOpenSayWhy) {
  start();
  HostedRoomSettings faulty = room_of("faulty", "calm");
  faulty.options["thngs"] = "1";
  EXPECT_THAT(open(faulty).error().message, HasSubstr("things"));
  EXPECT_THAT(open(room_of("main", "calm")).error().message, HasSubstr("already"));
}

TEST_F(Rooms, AGameThatThrowsEndsOnlyItsOwn) {
  start();
  ASSERT_TRUE(open(room_of("doomed", "throwing")));
  Client& bystander = join("main");
  EXPECT_EQ(end_of(connect("doomed")), EndReason::game_failed);
  ASSERT_TRUE(reaches("doomed", RoomState::failed));
  EXPECT_THAT(report("doomed")->failure, HasSubstr("the dragon has no lair"));
  EXPECT_THAT(logged(), HasSubstr("room failed doomed"));
  EXPECT_TRUE(plays_on(bystander));
  EXPECT_TRUE(control_->healthy());

  ASSERT_TRUE(open(room_of("doomed", "calm")));
  join("doomed");
  EXPECT_EQ(control_->survey()->room_failures, 1U);
}

TEST_F(Rooms, AStuckOneHoldsUpNeitherTheNetworkNorTheOthers) {
  start();
  ASSERT_TRUE(open(room_of("slow", "stuck")));
  Client& waiting = connect("slow");
  ASSERT_TRUE(until([] { return test::game_is_stuck.load(); }));
  EXPECT_TRUE(plays_on(join("main"), 45));
  EXPECT_LT(waiting.newest_tick(), test::troubled_tick);

  test::keep_game_stuck = false;
  EXPECT_TRUE(plays_on(waiting));
  EXPECT_GT(report("slow")->ticks.late, 0U);
  EXPECT_GT(report("slow")->ticks.skipped, 0U);
}

TEST_F(Rooms, WhileDrainingKeepTheirPlayersAndTakeNoMore) {
  start();
  Client& player = join("main");
  on_loop([](Hall& hall) { hall.set_draining(true); });
  EXPECT_EQ(end_of(connect("main")), EndReason::draining);
  EXPECT_FALSE(control_->ready());
  EXPECT_TRUE(plays_on(player));
  on_loop([](Hall& hall) { hall.set_draining(false); });
  join("main");
}

TEST_F(Rooms, EachGivesItsPlayersTheirSeatsBackAfterARestart) {
  settings_.state = folder_ / "state";
  settings_.record = folder_ / "recordings";
  settings_.on_demand = true;
  start();
  join("friday");
  const std::array players{&join("main"), &join("friday")};
  stop();
  start();
  for (const Client* player : players) EXPECT_TRUE(until([&] { return player->joins() == 2; }));
  EXPECT_EQ(report("main")->details.players.size(), 1U);
  EXPECT_EQ(report("friday")->details.players.size(), 2U);
  EXPECT_EQ(players[1]->seats()[0].id, SeatId{2});
  EXPECT_EQ(report("friday")->storage.recording, RecordingState::on);
}

/// The server has stopped while somebody was in the on-demand room "friday".
class SavedOnDemandRoom : public RunningHall {
 protected:
  SavedOnDemandRoom() {
    settings_.state = folder_ / "state";
    settings_.on_demand = true;
    start();
    Client& player = join("friday");
    stop();
    player.leave();
    settings_.room.grace_seconds = 0;
    settings_.room_timeout = Seconds(0.02);
  }

  const std::filesystem::path save_ = folder_ / "state/saves/on-demand/friday.save";
};

TEST_F(SavedOnDemandRoom, ExpiresAfterARestartThoughNobodyAsksForIt) {
  ASSERT_TRUE(std::filesystem::exists(save_));
  std::filesystem::copy_file(save_, folder_ / "state/saves/once-configured.save");
  start();
  EXPECT_TRUE(until([&] { return std::filesystem::is_empty(save_.parent_path()); }));
  EXPECT_NE(logged().find("room closed friday removed"), std::string::npos) << logged();
  EXPECT_TRUE(std::filesystem::exists(folder_ / "state/saves/once-configured.save"));
}

TEST_F(SavedOnDemandRoom, KeepsItsSaveWhileSuchRoomsAreOff) {
  settings_.on_demand = false;
  start();
  EXPECT_FALSE(report("friday"));
  EXPECT_NE(logged().find("keeps its save friday --on-demand is off"), std::string::npos) << logged();
}

TEST_F(SavedOnDemandRoom, KeepsItsSaveIfItFailsToOpen) {
  // Unlike permissions, a folder in the way stops a test that runs as root.
  const std::filesystem::path previous = save_.parent_path() / "friday.previous.save";
  std::filesystem::rename(save_, previous);
  std::filesystem::create_directory(save_);
  start();
  ASSERT_TRUE(until([&] { return !report("friday"); }));
  stop();
  EXPECT_TRUE(std::filesystem::exists(previous));
}

TEST_F(Rooms, ClosedForGoodStartAfreshUnderTheSameName) {
  settings_.state = folder_ / "state";
  start();
  ASSERT_TRUE(open(room_of("brief", "calm")));
  Client& player = join("brief");
  on_loop([](Hall& hall) { hall.close_room(*hall.find_room("brief")); });
  ASSERT_EQ(end_of(player), EndReason::room_closed);
  ASSERT_TRUE(until([&] { return static_cast<bool>(open(room_of("brief", "calm"))); }));
  EXPECT_EQ(report("brief")->details.tick, Tick{0});
}

TEST_F(Rooms, TellTheirClientsToKeepRetryingOnShuttingDown) {
  start();
  Client& player = join("main");
  stop();
  ASSERT_TRUE(until([&] { return player.state() != ClientState::playing; }));
  EXPECT_EQ(player.state(), ClientState::reconnecting);
  EXPECT_EQ(player.ending().reason, EndReason::restarting);
}

}  // namespace
}  // namespace tickhall::detail
