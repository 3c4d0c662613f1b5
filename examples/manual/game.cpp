// The code of docs/game.md, docs/testing.md and docs/recording.md, and tests that run it.
#include <filesystem>
#include <random>

#include <gtest/gtest.h>

#include <tickhall/test_replay.hpp>

using namespace tickhall;
using namespace std::chrono_literals;

namespace manual::game {
namespace {

struct Rules {
  static constexpr Kind tickhall_kind = Kind::resource;
  int prize = 0;
};

void place_players(Added<Seat> joined, Commands& commands) {
  for (const auto& [avatar, seat] : joined) {
    commands.add(avatar, Position{0, 0, static_cast<float>(seat.number)}, Shape{});
  }
}

void read_pads(Query<Player, Position, const Input> players, const Rules& rules) {
  players.each([&](Player& player, Position& position, const Input& input) {
    if (pressed(input, Lean::left)) position.x -= 1;
    if (pressed(input, Lean::right)) position.x += 1;
    if (pressed(input, Button::a)) player.score += rules.prize;
  });
}

void set_up(Game& game) {
  game.limit_seats(2);
  game.world().singleton<Rules>().prize = game.option("prize", 1, 1, 100);
  game.add_system(Phase::input, "place_players", place_players);
  game.add_system(Phase::input, "read_pads", read_pads);
}

constexpr GameDefinition tapper{"tapper", set_up, "press A to score"};

TEST(Tapper, ARivalSeesAPointScoredOverABadLink) {
  TestMatch match(tapper, {.set = {{"prize", "5"}}});
  TestClient& ann = match.join("ann", {.link = {.latency = 100ms, .loss = 0.1F}});
  TestClient& bob = match.join("bob");

  ann.pad().tap(Button::a);
  match.step(60);

  EXPECT_EQ(bob.world().get<Player>(ann.avatar())->score, 5);
  EXPECT_EQ(match.difference(bob), "");
}

TEST(Tapper, AHeldStickMovesOneStep) {
  TestMatch match(tapper);
  TestClient& ann = match.join("ann");
  ann.pad().left_stick(1, 0);
  match.step(60);
  EXPECT_EQ(match.world().get<Position>(ann.avatar())->x, 1);
}

TEST(Tapper, ARecordingRunsAgain) {
  const std::filesystem::path folder = testing::TempDir() + "tapper-" + std::to_string(std::random_device()());
  TestMatch match(tapper);
  TestRecorder recorder(match, folder);
  TestClient& ann = match.join("ann");
  const Entity avatar = ann.avatar();
  ann.pad().tap(Button::a);
  match.step(10);
  match.stop_server();
  const std::filesystem::path file = recorder.files().at(0);

  {
    TestReplay replay(tapper, file);
    replay.run_to_end();
    EXPECT_EQ(replay.world().get<Player>(avatar)->score, 1);
  }
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace manual::game
