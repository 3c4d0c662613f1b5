#include "replay/diff.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <tickhall/character_data.hpp>
#include <tickhall/physics.hpp>
#include <tickhall/test_replay.hpp>

#include "games/balls/balls.hpp"
#include "replay/diff_output.hpp"
#include "support/process.hpp"

namespace tickhall::detail {
namespace {

constexpr Tick pay_day{60};

/// Stands in for a game's source.
struct Source {
  std::uint32_t wage = 500;
  float wall_x = 8;
  bool throws = false;
} source;

/// A hidden wage is paid, which shows in the score ten ticks later.
void paying_balls(Game& game) {
  balls::set_up(game);
  game.world().spawn(Position{source.wall_x, 1, 0}, Solid{});
  game.add_system(Phase::input, "pay", [](Query<With<Player>> players, const Time& time, Commands& commands) {
    if (time.tick == pay_day) players.each([&](Entity avatar) { commands.add(avatar, Lifetime{source.wage}); });
    if (time.tick == pay_day && source.throws) throw std::runtime_error("the till is empty");
  });
  game.add_system(Phase::scoring, "count", [](Query<Player, const Lifetime> players, const Time& time) {
    if (time.tick == pay_day + 10)
      players.each([](Player& player, const Lifetime& left) { player.score = static_cast<int>(left.ticks); });
  });
}

class Diffing : public testing::Test {
 protected:
  Diffing() {
    source = {};
    TestMatch match(game);
    TestRecorder recorder(match, folder.path());
    TestClient& ann = match.join("ann");
    avatar = ann.avatar();
    match.step(100);
    file = recorder.files().at(0);
  }

  MatchDiff diff(const std::filesystem::path& write_to = {}) const { return *diff_match(file, {&game, 1}, write_to); }

  test::ScratchFolder folder;
  GameDefinition game{"balls", paying_balls};
  Entity avatar;
  std::filesystem::path file;
};

TEST_F(Diffing, NamesTheHiddenFieldAndItsSystemThenWhatShowsAndTheScores) {
  source.wage = 600;
  const MatchDiff found = diff(folder / "new.recording");
  ASSERT_TRUE(found.first && found.visible);
  const auto json = nlohmann::json::parse(diff_json("a", found));
  EXPECT_EQ(json["first"]["tick"], pay_day.value);
  EXPECT_EQ(json["first"]["entity"], avatar.id);
  EXPECT_EQ(json["first"]["field"], "ticks");
  EXPECT_EQ(json["first"]["writers"][0], "pay");
  EXPECT_EQ(json["visible"]["system"], "count");
  EXPECT_EQ(json["visible"]["tick"], pay_day.value + 10);
  EXPECT_EQ(json["scores"], nlohmann::json::parse(R"([{"player": "ann", "recorded": 490, "now": 590}])"));
  EXPECT_THAT(diff_text("a", found), testing::HasSubstr("Player.score, was 490, is now 590"));

  EXPECT_EQ(TestReplay(game, found.written).difference(), "");
  EXPECT_TRUE(diff_match(found.written, {&game, 1})->same());
}

TEST_F(Diffing, AnAddedComponentOrSystemIsNoDifference) {
  EXPECT_TRUE(diff().same());
  game.set_up = [](Game& grown) {
    grown.use<Posture, Spin>();
    paying_balls(grown);
    grown.add_system(Phase::input, "tag", [](Added<Seat> joined, Commands& commands) {
      for (const auto& [player, seat] : joined) {
        commands.add(player, Posture{}, Spin{});
      }
    });
  };
  EXPECT_NE(TestReplay(game, file).difference(), "");
  EXPECT_TRUE(diff().same()) << diff_text("", diff());
}

TEST_F(Diffing, SeesAnEditOfTheSetUpButNotATestsArrangement) {
  source.wall_x = 7;
  const MatchDiff moved = diff();
  ASSERT_TRUE(moved.first);
  EXPECT_TRUE(moved.first->in_set_up);
  EXPECT_EQ(moved.first->now, "7");

  const test::ScratchFolder other;
  TestMatch match(game);
  match.world().spawn(Position{1, 2, 3});
  TestRecorder recorder(match, other.path());
  match.step(5);
  EXPECT_TRUE(diff_match(recorder.files().at(0), {&game, 1})->same());
}

TEST_F(Diffing, AThrowIsADifference) {
  source.throws = true;
  const MatchDiff found = diff();
  EXPECT_FALSE(found.same());
  EXPECT_EQ(found.failure, "the till is empty");
  EXPECT_EQ(found.failure_tick, pay_day);
}

TEST_F(Diffing, TheCommandTakesFoldersAndNeverWritesOverItsInput) {
  const auto command = [](test::Arguments arguments) {
    arguments.insert(arguments.begin(), {"replay", "diff"});
    return test::run("tickhall-server", arguments);
  };
  // The real game has no wall there.
  const test::Finished differs = command({folder.path(), "--json", "--write", folder / "new"});
  EXPECT_EQ(differs.status, 1);
  EXPECT_EQ(nlohmann::json::parse(differs.output)["matches"][0]["first"]["now"], "absent");
  EXPECT_EQ(command({folder / "new"}).status, 0);
  EXPECT_EQ(command({file, "--write", folder.path()}).status, 2);
  EXPECT_EQ(nlohmann::json::parse(command({folder.path(), "--json"}).output)["matches"].size(), 2U);
  EXPECT_EQ(command({folder / "missing"}).status, 2);
  EXPECT_EQ(command({test::source_path("tests/golden/recording-1.tickhall")}).status, 0);
}

}  // namespace
}  // namespace tickhall::detail
