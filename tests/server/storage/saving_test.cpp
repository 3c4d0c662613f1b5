#include <algorithm>

#include <gtest/gtest.h>

#include "base/files.hpp"
#include "games/balls/balls.hpp"
#include "games/swarm/swarm.hpp"
#include "logged_worker.hpp"
#include "storage/saver.hpp"
#include "support/files.hpp"
#include "test_server.hpp"

namespace tickhall::detail {
namespace {

class Saving : public testing::Test {
 protected:
  Saving() { server_of(match).room().add_observer(Saver::create(settings, disk.worker)); }

  Result<ResumedMatch> resume(const GameDefinition& game = balls::definition, const MatchSettings& asked = {}) {
    disk.worker->drain();
    return resume_match(game, asked, settings, disk.log);
  }

  /// Leaves saves of ticks 300 and 310.
  void save_twice() {
    match.step(310);
    server_of(match).stop();
    disk.worker->drain();
  }

  std::vector<std::filesystem::path> files_named(std::string_view part) const {
    std::vector<std::filesystem::path> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      if (entry.path().filename().string().find(part) != std::string::npos) found.push_back(entry.path());
    }
    return found;
  }

  test::ScratchFolder folder;
  test::LoggedWorker disk;
  SaveSettings settings{folder.path()};
  TestMatch match{balls::definition};
};

TEST_F(Saving, AStoppedMatchComesBackWithItsSeatsHeld) {
  TestClient& ann = match.join("ann");
  ann.pad().press(Button::left);
  match.step(70);
  const Entity avatar = ann.avatar();
  const Position place = *match.world().get<Position>(avatar);
  const std::uint64_t hash = server_of(match).room().simulation().hash();
  server_of(match).stop();

  ResumedMatch resumed = *resume();
  EXPECT_EQ(resumed.simulation->hash(), hash);
  server_of(match).start(std::move(resumed.simulation), resumed.claims);
  ann.pad().release(Button::left);
  match.step();
  EXPECT_EQ(match.world().get<Seat>(avatar)->presence, Presence::absent);
  EXPECT_EQ(match.world().get<Position>(avatar)->x, place.x);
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
    const std::vector<std::filesystem::path> kept = files_named("damaged");
    EXPECT_EQ(kept.size(), at / 397 + 1);
    EXPECT_EQ(*read_file(std::ranges::max(kept), 1 << 20), damaged);
  }
  EXPECT_NE(disk.problems().find("main.save\" is damaged: "), std::string::npos);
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
  EXPECT_FALSE(resume(swarm::definition)->from_save);
  EXPECT_EQ(files_named("other").size(), 2U);
}

TEST_F(Saving, OptionsCountByTheirValuesNotTheirSpelling) {
  TestMatch crowd(swarm::definition, {.set = {{"entities", "10"}, {"moving", "0.5"}}});
  server_of(crowd).room().add_observer(Saver::create(settings, disk.worker));
  server_of(crowd).stop();
  EXPECT_TRUE(resume(swarm::definition, {{{"entities", "+10"}, {"moving", ".50"}, {"size", "64"}}})->from_save);
  EXPECT_EQ(disk.problems(), "");
  EXPECT_FALSE(resume(swarm::definition, {{{"entities", "10"}}})->from_save);
  EXPECT_NE(disk.problems().find("was saved with other options"), std::string::npos);
}

TEST_F(Saving, ARoomsNameStaysInsideTheFolder) {
  server_of(match).room().add_observer(Saver::create({folder.path(), "../A b"}, disk.worker));
  save_twice();
  EXPECT_TRUE(std::filesystem::exists(folder / "%2E%2E%2F%41%20b.save"));
}

TEST_F(Saving, AGoldenSaveOfFormatOneResumesWhole) {
  std::filesystem::copy_file(test::source_path("tests/golden/save-1.save"), folder / "main.save");
  const ResumedMatch resumed = *resume();
  ASSERT_TRUE(resumed.from_save);
  EXPECT_EQ(disk.problems(), "");
  const Entity avatar = resumed.simulation->avatar(resumed.claims.at(0).seats[0]);
  EXPECT_EQ(*resumed.simulation->world().get<Player>(avatar), (Player{"ann", 1}));
}

}  // namespace
}  // namespace tickhall::detail
