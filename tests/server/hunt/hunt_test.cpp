// The real `hunt` command, on a game with a bug of each kind and on the games that ship.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <tickhall/test_replay.hpp>

#include "support/bazaar_game.hpp"
#include "support/process.hpp"

namespace tickhall::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

Finished hunt(const ScratchFolder& folder, const std::string& bug, Arguments flags) {
  flags.insert(flags.begin(), {"hunt", "--seed", "1", "--set", "bug=" + bug, "--tick-limit", "0.8"});
  Process hunter(TICKHALL_BAZAAR_SERVER, flags, {}, folder.path());
  // Each try starts a process, which under Wine takes several times as long.
  const int status = hunter.wait(5 * patience);
  return {status, hunter.output(), hunter.errors()};
}

struct Planted {
  std::string bug;
  std::string kind;
  Json system;
  double most_seconds = 0;
  /// It would take the test down with it.
  bool deadly = false;

  friend std::ostream& operator<<(std::ostream& out, const Planted& planted) { return out << planted.bug; }
};

class PlantedBug : public testing::TestWithParam<Planted> {};

TEST_P(PlantedBug, IsFoundShrunkBlamedAndReproduced) {
  const auto& [bug, kind, system, most_seconds, deadly] = GetParam();
  if (TICKHALL_SANITIZED && kind != "crash" && kind != "nan")
    GTEST_SKIP() << "each try starts a process, which is slow here";
  const ScratchFolder folder;
  const Finished finished =
      hunt(folder, bug,
           {"--json", "--max-findings", "1", "--matches", kind == "endless" || TICKHALL_SANITIZED ? "4" : "600"});
  ASSERT_EQ(finished.status, 1) << finished.errors;
  const Json finding = Json::parse(finished.output)["findings"].at(0);
  EXPECT_EQ(finding["kind"], kind);
  EXPECT_EQ(finding["system"], system);
  EXPECT_LE(finding["seconds"].get<double>(), most_seconds);
  EXPECT_LE(finding["moves"].size(), 6U) << finding;

  const std::filesystem::path recording = folder / finding["recording"].get<std::string>();
  TestReplay replay(bazaar_game, recording);
  EXPECT_EQ(replay.last_tick().value, finding["tick"]);
  if (deadly) return;
  const std::string message = finding["message"];
  EXPECT_THAT(replay.first_fault(), testing::StartsWith(message.substr(0, message.find(':'))));
}

INSTANTIATE_TEST_SUITE_P(
    Hunt, PlantedBug,
    testing::Values(Planted{"twice", "rule", "sell", 1}, Planted{"leave", "rule", nullptr, 1},
                    Planted{"throw", "throw", "misbehave", 0.2}, Planted{"nan", "nan", "misbehave", 0.2},
                    Planted{"crash", "crash", "misbehave", 0.2, true}, Planted{"exit", "crash", nullptr, 0.2, true},
                    Planted{"endless", "endless", "misbehave", 0.2, true},
                    Planted{"growth", "growth", "misbehave", 100}, Planted{"rerun", "rerun", "misbehave", 0.2}));

TEST(Hunt, StateThatASaveDoesNotHoldIsFoundByResuming) {
  if (TICKHALL_SANITIZED) GTEST_SKIP() << "each try starts a process, which is slow here";
  const ScratchFolder folder;
  const Finished finished = hunt(folder, "resume", {"--matches", "60"});
  EXPECT_THAT(finished.output, HasSubstr("a match that is saved and resumed differs in Player.score: 2 became 1"));
  EXPECT_THAT(finished.output, HasSubstr("system misbehave"));
  EXPECT_THAT(finished.output, HasSubstr("TestReplay replay(this_game, \"findings/resume-1.tickhall\");"));
  EXPECT_THAT(TestReplay(bazaar_game, folder / "findings/resume-1.tickhall").first_fault(),
              HasSubstr("saved and resumed"));
}

TEST(Hunt, AFindingsTestPassesOnceTheSetUpIsMended) {
  if (TICKHALL_SANITIZED) GTEST_SKIP() << "each try starts a process, which is slow here";
  const ScratchFolder folder;
  hunt(folder, "twice", {"--max-findings", "1", "--matches", "600"});
  const GameDefinition far_stall{"bazaar", [](Game& game) {
                                   set_up_bazaar(game);
                                   game.world().edit<Position>(Entity{1})->y = 50;
                                 }};
  const std::filesystem::path recording = folder / "findings/gold-is-never-negative-1.tickhall";
  EXPECT_NE(TestReplay(bazaar_game, recording).first_fault(), "");
  EXPECT_EQ(TestReplay(far_stall, recording).first_fault(), "");
}

TEST(Hunt, ASeedGivesTheSameFindingsOnAnyNumberOfCores) {
  if (TICKHALL_SANITIZED) GTEST_SKIP() << "each try starts a process, which is slow here";
  const auto outcome = [](const char* workers) {
    const ScratchFolder folder;
    Json json = Json::parse(hunt(folder, "leave", {"--json", "--matches", "100", "--workers", workers}).output);
    json.erase("seconds");
    return json;
  };
  const Json alone = outcome("1");
  EXPECT_EQ(alone["findings"].size(), 1U);
  EXPECT_EQ(alone, outcome("5"));
}

TEST(Hunt, ASoundGameLeavesNothingBehindAndGrowthCanBeAllowed) {
  const ScratchFolder folder;
  const Finished sound = hunt(folder, "none", {"--matches", TICKHALL_SANITIZED ? "3" : "60"});
  EXPECT_EQ(sound.status, 0) << sound.output;
  EXPECT_THAT(sound.output, HasSubstr("Nothing found"));
  EXPECT_EQ(hunt(folder, "growth", {"--matches", TICKHALL_SANITIZED ? "1" : "60", "--allow-growth"}).status, 0);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Hunt, BadInputGetsStatusTwoBeforeAnyMatch) {
  const ScratchFolder folder;
  EXPECT_THAT(hunt(folder, "twcie", {}).errors, HasSubstr("did you mean \"twice\"?"));
  EXPECT_EQ(hunt(folder, "none", {"--players", "0"}).status, 2);
  EXPECT_EQ(hunt(folder, "none", {"--out", folder.write("a file", "") / "findings"}).status, 2);
}

TEST(Hunt, FindsNothingInTheShippedGames) {
  const ScratchFolder folder;
  for (const char* game : {"balls", "swarm", "runway", "waves", "arena", "cubes"}) {
    const Finished finished = run("tickhall-server", {"hunt", "--game", game, "--seed", "1", "--matches",
                                                      TICKHALL_SANITIZED ? "1" : "4", "--out", folder.path()});
    EXPECT_EQ(finished.status, 0) << finished.output;
    if (TICKHALL_SANITIZED) break;
  }
}

TEST(Rules, NeedNamesOfTheirOwn) {
  const GameDefinition twice{"twice", [](Game& game) {
                               for (int copy = 0; copy < 2; ++copy)
                                 game.add_rule("all is well", [](const World&) { return true; });
                             }};
  EXPECT_THAT([&] { TestMatch match(twice); }, testing::ThrowsMessage<UsageError>(HasSubstr("already a rule")));
}

}  // namespace
}  // namespace tickhall::test
