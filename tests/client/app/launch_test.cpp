// A folder for players: the client with a launch.json beside it.
#include <gmock/gmock.h>

#include "client/app/programs.hpp"

namespace tickhall::test {
namespace {

struct PlayersFolder : testing::Test {
  std::filesystem::path bring(std::string_view program) const {
    const std::filesystem::path copy = folder.path() / built_program(program).filename();
    std::filesystem::copy_file(built_program(program), copy);
    return copy;
  }

  Finished play(const Arguments& more = {}) const {
    return run(client, joined({"--headless", "--duration", "0.1", "--dump", folder / "dump"}, more));
  }

  ScratchFolder folder;
  std::filesystem::path client = bring("tickhall-client");
};

TEST_F(PlayersFolder, OpensOnItsServerUnlessAnotherIsNamed) {
  const LocalServer balls;
  const LocalServer swarm({}, "swarm");
  folder.write("launch.json", Json{{"server", balls.address}}.dump());
  ASSERT_EQ(play().status, 0);
  EXPECT_LT(Json::parse(text_in(folder / "dump"))["entities"].size(), 100U);
  ASSERT_EQ(play({swarm.address}).status, 0);
  EXPECT_GT(Json::parse(text_in(folder / "dump"))["entities"].size(), 100U);
}

TEST_F(PlayersFolder, StartsItsServerAndLetsItSaveOnQuitting) {
  bring("tickhall-server");
  folder.write("launch.json",
               R"({"start": ["tickhall-server", "--game", "balls", "--state", "state", "--report", "report"]})");
  const Finished finished = play();
  ASSERT_EQ(finished.status, 0) << finished.errors;
  EXPECT_EQ(Json::parse(text_in(folder / "report"))["peak_clients"], 1);
  EXPECT_TRUE(std::filesystem::exists(folder / "state/saves/main.save"));
}

TEST_F(PlayersFolder, LeavesNoSeatBehindInTheSave) {
  bring("tickhall-server");
  folder.write("launch.json", R"({"start": ["tickhall-server", "--game", "balls", "--state", "state"]})");
  {
    TracedClient first({"--launch", folder / "launch.json", "--name", "ann"}, join_with_one_pad);
    ASSERT_TRUE(first.shows([](const Json& frame) { return !player_in(frame, "ann").is_null(); }));
    ASSERT_EQ(first.process.stop(), 0);
  }
  ASSERT_EQ(play().status, 0);
  EXPECT_THAT(text_in(folder / "dump"), testing::Not(testing::HasSubstr("ann")));
}

TEST_F(PlayersFolder, KnowsThePasswordOfItsOwnServer) {
  bring("tickhall-server");
  for (const std::string flags : {R"("--password", "sofa")", R"("--password=sofa")"}) {
    folder.write("launch.json", R"({"start": ["tickhall-server", "--game", "balls", )" + flags + "]}");
    EXPECT_EQ(play().status, 0);
  }
}

TEST_F(PlayersFolder, SaysWhyItsServerDoesNotStart) {
  folder.write("launch.json", R"({"start": ["tickhall-server", "--game", "bals"]})");
  EXPECT_THAT(play().errors, testing::HasSubstr("cannot start"));
  bring("tickhall-server");
  const Finished finished = play();
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.errors, testing::HasSubstr("did you mean \"balls\"?"));
}

}  // namespace
}  // namespace tickhall::test
