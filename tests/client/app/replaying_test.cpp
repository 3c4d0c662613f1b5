#include <map>

#include "client/app/programs.hpp"
#include "support/files.hpp"

namespace tickhall::test {
namespace {

class RecordedMatch : public testing::Test {
 protected:
  std::string recording() const {
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      if (entry.path().extension() == ".tickhall") return entry.path().string();
    }
    return "";
  }

  Json replay_command(const Arguments& arguments) const {
    const Finished finished =
        run("tickhall-server", joined({"replay", arguments[0], recording()}, {arguments.begin() + 1, arguments.end()}));
    EXPECT_EQ(finished.status, 0) << finished.errors;
    return Json::parse(finished.output);
  }
  Json recorded_at(int tick) const { return replay_command({"dump", "--tick", std::to_string(tick)}); }

  void watch_until_tick(int tick) const {
    TracedClient client({server.address, "--spectate"}, "");
    ASSERT_TRUE(client.shows([&](const Json& frame) { return frame["tick"] > tick; }));
  }

  ScratchFolder folder;
  /// More sprites than fit one datagram, so that a loss leaves some of them behind.
  LocalServer server{{"--record", folder.path(), "--set", "entities=700", "--set", "kick=0.3125"}, "swarm"};
};

TEST_F(RecordedMatch, UnderLossEachDumpedEntityEqualsTheRecordingAtItsTick) {
  TracedClient client({server.address, "--loss", "10"}, std::string(join_with_one_pad) + "0 0 leftx 1");
  ASSERT_TRUE(client.shows([](const Json& frame) { return frame["t"] > 1 && !frame["players"].empty(); }));
  ASSERT_EQ(client.process.stop(), 0) << client.process.errors();
  ASSERT_EQ(server.process.stop(), 0);

  const Json held = client.dump()["entities"];
  EXPECT_GT(held.size(), 700U);
  std::map<int, std::map<std::uint64_t, Json>> recorded;
  for (const Json& entity : held) {
    auto& at_tick = recorded[entity["tick"]];
    if (at_tick.empty()) {
      const Json world = recorded_at(entity["tick"]);
      for (const Json& known : world["entities"]) at_tick[known["id"]] = known;
    }
    ASSERT_EQ(entity, at_tick[entity["id"]]);
  }
}

TEST_F(RecordedMatch, TheViewerSeeksPlaysAndStepsToExactlyWhatWasRecorded) {
  watch_until_tick(60);
  ASSERT_EQ(server.process.stop(), 0);
  const Json info = replay_command({"info", "--json"});
  const int first = info["first_tick"];

  TracedClient timed({"--replay", recording(), "--seek", "0.5", "--duration", "0.25"}, "");
  TracedClient to_the_end({"--replay", recording(), "--seek", "0.9"}, "");
  // Stepping pauses, and seeking back five seconds then stops at the start.
  TracedClient stepped({"--replay", recording(), "--duration", "600"},
                       "0 0 plug\n" + taps({"leftshoulder", "dpleft"}) + taps({"rightshoulder"}, 1));
  ASSERT_EQ(timed.process.wait(), 0) << timed.process.errors();
  EXPECT_EQ(timed.dump(), recorded_at(first + 45));
  ASSERT_EQ(to_the_end.process.wait(), 0);
  EXPECT_EQ(to_the_end.dump(), recorded_at(info["last_tick"]));
  ASSERT_TRUE(stepped.shows([&](const Json& frame) { return frame["t"] > 1.1 && frame["tick"] == first + 1; }));
  ASSERT_EQ(stepped.process.stop(), 0);
  EXPECT_EQ(stepped.dump(), recorded_at(first + 1));

  const Finished past = run("tickhall-client", {"--headless", "--replay", recording(), "--seek", "9999"});
  EXPECT_EQ(past.status, 2);
  EXPECT_NE(past.errors.find("past the end"), std::string::npos);
}

TEST_F(RecordedMatch, FollowingAPlayerWhoNeverAppearsIsAnError) {
  TracedClient ann({server.address, "--name", "annie"}, join_with_one_pad);
  ASSERT_TRUE(ann.shows([](const Json& frame) { return !frame["players"].empty(); }));
  ASSERT_EQ(server.process.stop(), 0);
  const auto follow = [&](const char* name) {
    return run("tickhall-client", {"--headless", "--replay", recording(), "--follow", name});
  };
  EXPECT_EQ(follow("Annie").status, 0);
  const Finished misspelt = follow("anie");
  EXPECT_EQ(misspelt.status, 2);
  EXPECT_NE(misspelt.errors.find("did you mean \"annie\"?"), std::string::npos) << misspelt.errors;
}

TEST_F(RecordedMatch, TheViewerFollowsAFileThatIsStillBeingWritten) {
  const TracedClient keeps_the_room_awake({server.address, "--spectate"}, "");
  ASSERT_TRUE(eventually([&] { return run("tickhall-server", {"replay", "info", recording()}).status == 0; }));
  TracedClient viewer({"--replay", recording(), "--duration", "600"}, "");
  ASSERT_TRUE(viewer.shows(any_frame));
  const int written = replay_command({"info", "--json"})["last_tick"];
  EXPECT_TRUE(viewer.shows([&](const Json& frame) { return frame["tick"] > written; }));
}

TEST(RecordedGhosts, MustBeOfTheSameGame) {
  const auto haunt = [](const char* ghost) {
    return run("tickhall-client", {"--headless", "--duration", "0.1", "--replay",
                                   source_path("tests/golden/recording-3.tickhall"), "--ghost", source_path(ghost)});
  };
  EXPECT_EQ(haunt("tests/golden/recording-1-runway.tickhall").status, 0);
  EXPECT_NE(haunt("tests/golden/recording-1.tickhall").errors.find("the same game"), std::string::npos);
}

TEST(RecordedShots, TheViewerStepsToOneAndSaysWhenThereIsNone) {
  const std::string recording = source_path("tests/golden/recording-2-arena.tickhall").string();
  const auto study = [&](const char* shot) {
    return run("tickhall-client", {"--headless", "--replay", recording, "--follow", "ann", "--shot", shot});
  };
  const Finished found = study("2");
  EXPECT_EQ(found.status, 0) << found.errors;
  const Finished beyond = study("99");
  EXPECT_EQ(beyond.status, 2);
  EXPECT_NE(beyond.errors.find("--shot: found 5, and then this player fires no shot"), std::string::npos)
      << beyond.errors;
  EXPECT_EQ(run("tickhall-client", {"--headless", "--shot", "1"}).status, 2);
}

}  // namespace
}  // namespace tickhall::test
