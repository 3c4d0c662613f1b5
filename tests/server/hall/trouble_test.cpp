// Neither the disk, nor one room, nor one address can spoil a server for the rest.
#include <gmock/gmock.h>

#include "server/hall/running_hall.hpp"

namespace tickhall::detail {
namespace {

using Trouble = RunningHall;

TEST_F(Trouble, RoomsTickOnWhileMoreThanTheWorkersWaitForTheDiskToOpen) {
  settings_.workers = 2;
  settings_.on_demand = true;
  settings_.state = folder_ / "state";
  settings_.record = folder_ / "recordings";
  settings_.save_seconds = 1;
  start();
  Client& player = join("main");
  disk_.set({.hangs_on = ""});
  const std::array newcomers{&connect("one"), &connect("two"), &connect("three")};
  // The three openings, a recording and a save.
  ASSERT_TRUE(until([&] { return disk_.hanging() == 5; }));
  EXPECT_TRUE(plays_on(player, 60));
  EXPECT_TRUE(control_->healthy());
  disk_.set({});
  for (const Client* newcomer : newcomers) EXPECT_TRUE(until([&] { return newcomer->joins() == 1; }));
}

TEST_F(Trouble, StoppingWritesOnlyTheRoomsThatHaveChanged) {
  settings_.state = folder_ / "state";
  settings_.save_seconds = 3600;
  const auto open_sleepers = [&] {
    for (int index = 0; index < 30; ++index) ASSERT_TRUE(open(room_of("idle-" + std::to_string(index), "calm")));
  };
  start();
  open_sleepers();
  stop();
  start();
  open_sleepers();
  join("main");
  const int writes = disk_.calls("write");
  stop();
  EXPECT_EQ(disk_.calls("write"), writes + 1);
}

TEST_F(Trouble, ASleepingRoomsSaveThatVanishesIsReportedAndWrittenAgain) {
  settings_.state = folder_ / "state";
  start();
  join("main").leave();
  ASSERT_TRUE(until([&] { return report("main")->storage.saves == 1; }));
  std::filesystem::remove_all(settings_.state);
  EXPECT_TRUE(until([&] { return report("main")->storage.saves == 2; }));
  EXPECT_EQ(report("main")->storage.failed_saves, 1U);
  EXPECT_THAT(logged(), testing::HasSubstr("vanished"));
}

TEST_F(Trouble, AMatchThatRunsOutOfTicksEndsOnlyItsOwnRoom) {
  start();
  ASSERT_TRUE(open(room_of("old", "ancient")));
  EXPECT_EQ(end_of(connect("old")), EndReason::game_failed);
  ASSERT_TRUE(reaches("old", RoomState::failed));
  EXPECT_THAT(report("old")->failure, testing::HasSubstr("reset the room"));
  EXPECT_TRUE(plays_on(join("main")));
}

TEST_F(Trouble, AStuckRoomFailsTheHealthCheckEvenOnceItIsClosed) {
  start();
  ASSERT_TRUE(open(room_of("slow", "stuck")));
  connect("slow");
  ASSERT_TRUE(until([] { return test::game_is_stuck.load(); }));
  on_loop([](Hall& hall) { hall.close_room(*hall.find_room("slow")); });
  EXPECT_TRUE(until([&] { return !control_->healthy(); }));
  test::keep_game_stuck = false;
  EXPECT_TRUE(until([&] { return static_cast<bool>(control_->healthy()); }));
}

TEST_F(Trouble, OneAddressLeavesRoomsForOthers) {
  settings_.on_demand = true;
  settings_.max_rooms = 11;
  start();
  for (int index = 0; index < 8; ++index) join("mine-" + std::to_string(index));
  Client& greedy = connect("one-more");
  EXPECT_EQ(end_of(greedy), EndReason::full);
  EXPECT_THAT(greedy.ending().detail, testing::HasSubstr("your address"));
  join("mine-0");
  on_loop([](Hall& hall) { hall.close_room(*hall.find_room("mine-1")); });
  join("one-more");
}

TEST_F(Trouble, AHostCanSetTheRoomsOfAnAddress) {
  settings_.on_demand = true;
  settings_.rooms_per_address = 1;
  start();
  join("first");
  EXPECT_EQ(end_of(connect("second")), EndReason::full);
}

TEST_F(Trouble, ARoomFromBeforeARestartCountsForWhoeverComesBackToIt) {
  settings_.on_demand = true;
  settings_.rooms_per_address = 1;
  start();
  on_loop([&](Hall& hall) { ASSERT_TRUE(hall.open_room(room_of("first", "calm"), RoomOrigin::on_demand)); });
  join("first");
  EXPECT_EQ(end_of(connect("second")), EndReason::full);
}

TEST_F(Trouble, AResetThatTheDiskRefusesLosesNoPlay) {
  settings_.state = folder_ / "state";
  start();
  ASSERT_TRUE(plays_on(join("main"), 30));
  disk_.set({.failures = 1});
  on_loop([](Hall& hall) { (*hall.find_room("main"))->reset(); });
  ASSERT_TRUE(reaches("main", RoomState::failed));
  EXPECT_THAT(logged(), testing::HasSubstr("cannot be reset"));
  disk_.set({});
  EXPECT_TRUE(until([&] { return std::filesystem::exists(folder_ / "state/saves/main.save"); }));
}

TEST_F(Trouble, AResetRoomBeginsAfreshWithItsPlayersAndKeepsTheOldSave) {
  settings_.state = folder_ / "state";
  start();
  Client& player = join("main");
  ASSERT_TRUE(plays_on(player, 30));
  const std::uint64_t epoch = player.match().epoch;
  on_loop([](Hall& hall) { (*hall.find_room("main"))->reset(); });
  ASSERT_TRUE(until([&] { return player.joins() == 2 && report("main")->details.players.size() == 1; }));
  EXPECT_NE(player.match().epoch, epoch);
  const auto is_kept = [](const auto& entry) {
    return entry.path().filename().string().starts_with("main.save.reset-");
  };
  EXPECT_EQ(std::ranges::count_if(std::filesystem::directory_iterator(folder_ / "state/saves"), is_kept), 1);
  EXPECT_THAT(logged(), testing::Not(testing::HasSubstr("resumed")));
}

}  // namespace
}  // namespace tickhall::detail
