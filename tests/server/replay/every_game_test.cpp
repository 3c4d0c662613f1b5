// Each game is recorded while players come and go, over rollovers and a restart, and every file must re-run exactly.
// TICKHALL_MATCH_SECONDS sets the simulated length.
#include <cstdlib>

#include <gtest/gtest.h>

#include <tickhall/test_replay.hpp>

#include "connection/connection.hpp"
#include "games/arena/arena.hpp"
#include "games/balls/balls.hpp"
#include "games/cubes/cubes.hpp"
#include "games/runway/runway.hpp"
#include "games/swarm/swarm.hpp"
#include "games/waves/waves.hpp"
#include "recording/reader.hpp"
#include "support/files.hpp"

namespace tickhall {
namespace {

struct RecordedGame {
  GameDefinition game;
  std::map<std::string, std::string> options;

  friend std::ostream& operator<<(std::ostream& out, const RecordedGame& recorded) { return out << recorded.game.name; }
};

class EveryGame : public testing::TestWithParam<RecordedGame> {};

/// Half a second of players joining, leaving and mashing their pads.
void play_at_random(TestMatch& match, std::vector<TestClient*>& clients, Rng& random) {
  if (clients.size() < 2 || (clients.size() < 4 && random.chance(0.15F)))
    clients.push_back(&match.connect(
        "player",
        {.link = {.latency = std::chrono::milliseconds(60)}, .predict = false, .mirror = clients.size() == 1}));
  if (clients.size() > 2 && random.chance(0.15F)) {
    match.remove(*clients.front());
    clients.erase(clients.begin());
  }
  for (TestClient* client : clients) {
    client->pad().set({.buttons = static_cast<std::uint16_t>(random.below(8))});
    client->pad().left_stick(random.between(-1, 1), random.between(-1, 1));
    client->pad().triggers(random.chance(0.3F) ? 1 : 0, random.chance(0.5F) ? 1 : 0);
    client->aim(random.between(-180, 180));
  }
  match.step(30);
}

TEST(ShippedGames, SeatByAClickOnlyIfTheyReadTheMouse) {
  for (const auto& [game, expected] : {std::pair(arena::definition, true), std::pair(runway::definition, false),
                                       std::pair(waves::definition, false)}) {
    TestMatch match(game);
    EXPECT_EQ(connection_of(match.join("ann").client()).welcome().uses_mouse, expected) << game.name;
  }
}

TEST_P(EveryGame, VerifiesAcrossRolloversAndAResume) {
  const char* asked = std::getenv("TICKHALL_MATCH_SECONDS");  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  const int seconds = asked != nullptr ? std::stoi(asked) : 12;
  const test::ScratchFolder folder;
  TestMatch match(GetParam().game, {.set = GetParam().options});
  TestRecorder recorder(match, folder.path(), std::chrono::seconds(seconds / 3));
  std::vector<TestClient*> clients;
  Rng random{7};
  for (int half = 0; half < 2 * seconds; ++half) {
    play_at_random(match, clients, random);
    if (half != seconds) continue;
    match.stop_server();
    match.start_server();
  }
  match.stop_server();
  EXPECT_GT(match.world().singleton<Attendance>().last_seat, 3U);

  const std::vector<std::filesystem::path> files = recorder.files();
  EXPECT_EQ(files.size(), 4U);
  Tick reached;
  for (const std::filesystem::path& file : files) {
    TestReplay replay(GetParam().game, file);
    EXPECT_EQ(replay.tick(), reached);
    EXPECT_EQ(replay.difference(), "") << file;
    reached = replay.tick();
  }
  EXPECT_EQ(reached, match.tick());
}

INSTANTIATE_TEST_SUITE_P(
    Games, EveryGame,
    testing::Values(RecordedGame{balls::definition}, RecordedGame{swarm::definition, {{"kick", "0.3"}}},
                    RecordedGame{cubes::definition, {{"cpu_players", "1"}}},
                    RecordedGame{arena::definition, {{"autostart", "true"}}},
                    RecordedGame{runway::definition, {{"autostart", "true"}}},
                    RecordedGame{waves::definition,
                                 {{"autostart", "true"}, {"cpu_players", "2"}, {"first_wave", "4"}}}));

}  // namespace
}  // namespace tickhall
