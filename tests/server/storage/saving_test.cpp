#include <algorithm>

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "games/balls/balls.hpp"
#include "games/swarm/swarm.hpp"
#include "storage/saver.hpp"
#include "support/faulty_disk.hpp"
#include "support/kept_log.hpp"
#include "support/process.hpp"
#include "test_server.hpp"

namespace tickhall::detail {
namespace {

class Saving : public testing::Test {
 protected:
  ~Saving() override { disk.set({}); }

  std::shared_ptr<Saver> follow(TestMatch& followed, const SavePlace& at) {
    const ResumedMatch fresh{server_of(followed).new_simulation()};
    auto made = std::make_shared<Saver>(saves, at, std::chrono::seconds(5), fresh);
    server_of(followed).room().add_observer(made);
    return made;
  }

  void settle() { static_cast<void>(saves.settle(place)); }
  Room& room() { return server_of(match).room(); }
  Status finish() { return saves.finish(Clock::now() + test::patience); }

  Result<ResumedMatch> resume(const GameDefinition& game = balls::definition, const MatchSettings& asked = {}) {
    settle();
    return resume_match(game, asked, place, disk, kept.log);
  }

  /// Leaves saves of ticks 300 and 310.
  void save_twice() {
    match.step(310);
    settle();
    server_of(match).stop();
    settle();
  }

  std::vector<std::filesystem::path> files_named(std::string_view part) const {
    std::vector<std::filesystem::path> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      if (entry.path().filename().string().find(part) != std::string::npos) found.push_back(entry.path());
    }
    return found;
  }

  test::ScratchFolder folder;
  test::FaultyDisk disk;
  test::KeptLog kept;
  Saves saves{disk, std::chrono::hours(1), kept.log};
  SavePlace place{folder.path()};
  TestMatch match{balls::definition};
  std::shared_ptr<Saver> saver = follow(match, place);
};

TEST_F(Saving, AStoppedMatchComesBackWithItsSeatsHeld) {
  TestClient& ann = match.join("ann");
  ann.pad().press(Button::left);
  match.step(70);
  const Entity avatar = ann.avatar();
  const Position spot = *match.world().get<Position>(avatar);
  const std::uint64_t hash = server_of(match).room().simulation().hash();
  server_of(match).stop();

  ResumedMatch resumed = *resume();
  EXPECT_EQ(resumed.simulation->hash(), hash);
  server_of(match).start(std::move(resumed.simulation), resumed.claims);
  ann.pad().release(Button::left);
  match.step();
  EXPECT_EQ(match.world().get<Seat>(avatar)->presence, Presence::absent);
  EXPECT_EQ(match.world().get<Position>(avatar)->x, spot.x);
  EXPECT_EQ(match.world().get<Player>(avatar)->score, 1);
  EXPECT_TRUE(match.step_until([&] { return match.world().get<Seat>(avatar)->presence == Presence::present; }));
}

TEST_F(Saving, ADamagedSaveIsKeptAndThePreviousOneUsed) {
  save_twice();
  const Bytes whole = *read_file(folder / "main.save", 1 << 20);
  for (std::size_t at = 0; at < whole.size(); at += 397) {
    Bytes damaged = whole;
    damaged[at] ^= 4;
    if (at % 2 != 0) damaged.resize(at);
    folder.write("main.save", text_of(damaged));
    EXPECT_EQ(resume()->simulation->tick(), Tick{300});
    const std::vector<std::filesystem::path> aside = files_named("damaged");
    EXPECT_EQ(aside.size(), at / 397 + 1);
    EXPECT_EQ(*read_file(std::ranges::max(aside), 1 << 20), damaged);
  }
  EXPECT_NE(kept.problems().find("main.save\" is damaged: "), std::string::npos);
}

TEST_F(Saving, ASaveThatCannotBeOpenedStopsTheStartAndStaysInPlace) {
  // Permissions would not stop a test that runs as root.
  std::filesystem::create_directory(folder / "main.save");
  const Result<ResumedMatch> resumed = resume();
  ASSERT_FALSE(resumed);
  EXPECT_NE(resumed.error().message.find("cannot read"), std::string::npos);
  EXPECT_TRUE(files_named("damaged").empty());
}

TEST_F(Saving, AnotherGamesSaveIsKeptButAMistypedOptionTouchesNothing) {
  save_twice();
  EXPECT_FALSE(resume(balls::definition, {{{"speeed", "1"}}}));
  EXPECT_EQ(resume()->simulation->tick(), Tick{310});
  EXPECT_FALSE(resume(swarm::definition)->save_age);
  EXPECT_EQ(files_named("other").size(), 2U);
}

TEST_F(Saving, OptionsCountByTheirValuesNotTheirSpelling) {
  TestMatch crowd(swarm::definition, {.set = {{"entities", "10"}, {"moving", "0.5"}}});
  follow(crowd, place);
  server_of(crowd).stop();
  EXPECT_TRUE(resume(swarm::definition, {{{"entities", "+10"}, {"moving", ".50"}, {"size", "64"}}})->save_age);
  EXPECT_EQ(kept.problems(), "");
  EXPECT_FALSE(resume(swarm::definition, {{{"entities", "10"}}})->save_age);
  EXPECT_NE(kept.problems().find("was saved with other options"), std::string::npos);
}

TEST_F(Saving, ARoomsNameStaysInsideTheFolder) {
  follow(match, {folder.path(), "../A b"});
  save_twice();
  ASSERT_TRUE(finish());
  EXPECT_TRUE(std::filesystem::exists(folder / "%2E%2E%2F%41%20b.save"));
}

TEST_F(Saving, AFailedSaveIsReportedOnceAndTriedAgainByItself) {
  for (const test::DiskFaults& faults : {test::DiskFaults{.full = true}, {.failures = 1}, {.throws = 1}}) {
    disk.set(faults);
    match.step(600);
    saver->save(room());
    EXPECT_FALSE(saves.settle(place));
    EXPECT_TRUE(saver->status().failing);
    EXPECT_EQ(saves.unwritten(), 1U);

    disk.set({});
    saves.tidy(Clock::now() + std::chrono::seconds(2));
    ASSERT_TRUE(test::eventually([&] { return !saver->status().failing; }));
    EXPECT_EQ(resume()->simulation->tick(), match.tick());
  }
  EXPECT_EQ(std::ranges::count(kept.problems(), '\n'), 3) << kept.problems();
  EXPECT_THAT(kept.problems(), testing::HasSubstr("the disk threw"));
}

TEST_F(Saving, AFailedSaveLeavesTheLastGoodOne) {
  match.step(300);
  settle();
  disk.set({.full = true});
  match.step(600);
  server_of(match).stop();
  EXPECT_THAT(finish().error().message, testing::HasSubstr("the last save of room main was not written"));
  EXPECT_EQ(resume()->simulation->tick(), Tick{300});
}

TEST_F(Saving, WhileTheDiskHangsOneSaveWaitsAndThatIsReported) {
  disk.set({.hangs_on = ""});
  match.step(300);
  ASSERT_TRUE(test::eventually([&] { return disk.hanging() == 1; }));
  for (int round = 0; round < 100; ++round) {
    match.step();
    saver->save(room());
  }
  saves.tidy(Clock::now() + std::chrono::hours(2));
  EXPECT_TRUE(saver->status().failing);
  EXPECT_THAT(saves.finish(Clock::now()).error().message, testing::HasSubstr("has not taken it"));
  disk.set({});
  EXPECT_EQ(resume()->simulation->tick(), Tick{400});
  EXPECT_EQ(disk.calls("write"), 2);
}

TEST_F(Saving, AnUnchangedRoomIsWrittenAgainOnlyIfItsSaveHasVanished) {
  match.step(300);
  settle();
  saver->save(room());
  saver->audit(room());
  settle();
  EXPECT_EQ(disk.calls("write"), 1);
  EXPECT_EQ(kept.problems(), "");

  std::filesystem::remove_all(folder.path());
  ASSERT_TRUE(test::eventually([&] {
    saver->audit(room());
    return saver->status().saves == 2;
  }));
  EXPECT_THAT(kept.problems(), testing::HasSubstr("vanished"));
  EXPECT_EQ(saver->status().failures, 1U);

  std::filesystem::remove(place.newest());
  server_of(match).stop();
  EXPECT_TRUE(finish());
  EXPECT_EQ(resume()->simulation->tick(), Tick{300});
}

TEST_F(Saving, OnStoppingPlayGoesBeforeRoomsThatHaveNone) {
  const auto ask = [&](const std::string& name, Saves::News news) {
    saves.submit(saves.open({folder.path(), name}, {}, false), {}, news);
  };
  disk.set({.hangs_on = "first"});
  for (int idle = 0; idle < 8; ++idle) ask("first-idle-" + std::to_string(idle), Saves::News::start);
  ASSERT_TRUE(test::eventually([&] { return disk.hanging() == 8; }));
  for (int idle = 0; idle < 100; ++idle) ask("later-idle-" + std::to_string(idle), Saves::News::start);
  ask("played", Saves::News::play);
  saves.hurry();
  // The first eight get through, and after them every thread sticks at the next room without play that it takes.
  disk.set({.hangs_on = "later"});
  ASSERT_TRUE(test::eventually([&] { return std::filesystem::exists(folder / "played.save") && disk.hanging() == 8; }));
  EXPECT_TRUE(saves.finish(Clock::now()));
}

TEST_F(Saving, AGoldenSaveOfFormatOneResumesWhole) {
  std::filesystem::copy_file(test::source_path("tests/golden/save-1.save"), folder / "main.save");
  const ResumedMatch resumed = *resume();
  ASSERT_TRUE(resumed.save_age);
  EXPECT_EQ(kept.problems(), "");
  const Entity avatar = resumed.simulation->avatar(resumed.claims.at(0).seats[0]);
  EXPECT_EQ(*resumed.simulation->world().get<Player>(avatar), (Player{"ann", 1}));
}

TEST_F(Saving, AGoldenSaveOfFormatThreeResumesWholeAndTakesEditsOfTheSetUp) {
  std::filesystem::copy_file(test::source_path("tests/golden/save-3.save"), folder / "main.save");
  const GameDefinition dimmer{"balls", [](Game& game) {
                                balls::set_up(game);
                                game.world().each<Sky>([](Sky& sky) { sky.top = rgb(0x010203); });
                              }};
  const ResumedMatch resumed = *resume(dimmer);
  EXPECT_EQ(kept.problems(), "");
  const World& world = resumed.simulation->world();
  EXPECT_EQ(world.get<Player>(resumed.simulation->avatar(resumed.claims.at(0).seats[0]))->name.view(), "ann");
  EXPECT_EQ(world.get<Sky>(world.query<const Sky>().first())->top, rgb(0x010203));
}

}  // namespace
}  // namespace tickhall::detail
