// The real server's --record and --state, and its `replay` command.

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <tickhall/test_replay.hpp>

#include "base/clock.hpp"
#include "games/balls/balls.hpp"
#include "recording/reader.hpp"
#include "storage/recorder.hpp"
#include "storage/recordings.hpp"
#include "support/process.hpp"

namespace tickhall::test {
namespace {

const std::string golden = source_path("tests/golden/recording-1.tickhall").string();

Finished replay(Arguments arguments) {
  arguments.insert(arguments.begin(), "replay");
  return run("tickhall-server", arguments);
}

bool wait_until_recorded(const std::filesystem::path& folder, Tick tick) {
  return eventually([&] {
    for (const std::filesystem::path& file : detail::list_recordings(folder)) {
      const Result<detail::RecordingReader> reader = detail::RecordingReader::open(file);
      if (reader && reader->last_tick() >= tick) return true;
    }
    return false;
  });
}

TEST(ReplayCommand, AKilledServersRecordingPlaysAndVerifies) {
  const ScratchFolder folder;
  Process server("tickhall-server",
                 {"--game", "swarm", "--bind", "127.0.0.1", "--port", "0", "--keep-awake", "--record", folder.path()});
  ASSERT_TRUE(wait_until_recorded(folder.path(), Tick{40})) << server.errors();
  server.kill();
  server.wait();
  const std::string file = detail::list_recordings(folder.path()).at(0).string();
  const auto info = nlohmann::json::parse(replay({"info", file, "--json"}).output);
  EXPECT_EQ(info["game"], "swarm");
  EXPECT_EQ(info["complete"], false);
  EXPECT_EQ(nlohmann::json::parse(replay({"dump", file, "--tick", "40"}).output)["tick"], 40);
  const Finished verified = replay({"verify", file});
  EXPECT_EQ(verified.status, 0);
  EXPECT_EQ(verified.errors.find("another build"), std::string::npos);
}

TEST(ReplayCommand, SaysWhenAFileCameFromAnotherBuildAndExitsWithOneIfItDiffers) {
  const ScratchFolder folder;
  TestMatch match(balls::definition);
  TestRecorder recorder(match, folder.path());
  const Entity avatar = match.join("ann").avatar();
  match.world().edit<Player>(avatar)->score = 5;
  match.step(2);
  const Finished verified = replay({"verify", recorder.files().at(0)});
  EXPECT_EQ(verified.status, 1);
  EXPECT_NE(verified.errors.find("another build"), std::string::npos);
  EXPECT_NE(verified.output.find("Player.score: recorded 5, re-run 0"), std::string::npos) << verified.output;
}

TEST(ReplayCommand, VerifiesEveryFileGivenAndExitsWithTheWorstStatus) {
  const ScratchFolder folder;
  TestMatch match(balls::definition);
  TestRecorder recorder(match, folder.path(), std::chrono::seconds(1));
  const Entity avatar = match.join("ann").avatar();
  match.step(130);
  match.world().edit<Player>(avatar)->score = 5;
  match.step(2);
  const std::vector<std::filesystem::path> files = recorder.files();
  ASSERT_EQ(files.size(), 3U);
  EXPECT_EQ(replay({"verify", files[0], files[1]}).status, 0);
  EXPECT_EQ(replay({"verify", files[2], files[0]}).status, 1);
  const Finished mixed = replay({"verify", folder / "missing", files[2], files[0]});
  EXPECT_EQ(mixed.status, 2);
  EXPECT_NE(mixed.output.find(files[2].string() + ": differs"), std::string::npos) << mixed.output;
  EXPECT_NE(mixed.output.find(files[0].string() + ": same match"), std::string::npos);
  EXPECT_NE(mixed.errors.find("of 3 recordings, 1 differed and 1 could not be re-run"), std::string::npos);
}

TEST(ReplayCommand, WhyGivesJson) {
  const auto answer =
      nlohmann::json::parse(replay({"why", golden, "--component", "Attendance", "--tick", "100", "--json"}).output);
  EXPECT_EQ(answer["changes"].back()["writes"][0]["new"]["last_seat"], 1);
}

TEST(ReplayCommand, BadInputGetsOneLineAndStatusTwo) {
  const ScratchFolder folder;
  const std::pair<Arguments, const char*> cases[] = {
      {{"info", folder / "missing"}, "No such file"},
      {{"info", folder.write("notes.txt", "hello")}, "not a Tickhall recording"},
      {{"info", source_path("tests/golden/save-1.save")}, "it is a save"},
      {{"dump", golden, "--tick", "999999"}, "out of range"},
      {{"dump", golden, "--tick", "-1"}, "--tick"},
      {{"why", golden}, "--component is required"},
      {{"why", golden, "--componnet", "Player"}, "did you mean \"--component\"?"},
      {{"verfy", golden}, "did you mean \"verify\"?"},
      {{"info", golden, "verify", golden}, "write it as: replay info FILE"},
      {{}, "info, dump, verify, diff, why or pack"}};
  for (const auto& [arguments, cause] : cases) {
    const Finished finished = replay(arguments);
    EXPECT_EQ(finished.status, 2) << cause;
    EXPECT_NE(finished.errors.find(cause), std::string::npos) << finished.errors;
    EXPECT_EQ(finished.errors.find('\n'), finished.errors.size() - 1);
  }
}

}  // namespace
}  // namespace tickhall::test
