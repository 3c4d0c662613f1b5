// Recordings in tests. A bug report becomes a regression test in three lines:
//
//   TestReplay replay(my_game, "fell-through-floor.tickhall");
//   replay.run_to(Tick{5400});
//   EXPECT_GT(replay.world().get<Position>(Entity{7})->y, 0);
//
// A call that cannot do its job throws UsageError.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <tickhall/testkit.hpp>

namespace tickhall {

namespace detail {
class Rerun;
}  // namespace detail

/// Feeds a recording's inputs to the game as it is now, so a fix shows in the world.
class TestReplay {
 public:
  TestReplay(const GameDefinition& game, const std::filesystem::path& recording);
  ~TestReplay();

  World& world();
  Tick tick() const;

  /// The last tick with inputs. If the recorded game failed, that is the tick in which it did.
  Tick last_tick() const;

  /// Lets through whatever the game throws.
  void run_to(Tick tick);
  void run_to_end() { run_to(last_tick()); }

  /// Runs to the end as `replay verify` does. Returns the first difference from the recording, or nothing.
  std::string difference();

  /// Plays all of it on a match of its own, which has any edits of the set-up, with the checks of `hunt`: the game's
  /// rules, throws, NaN, growth, and a second run and resumes that must agree. Returns the first fault, or nothing.
  std::string first_fault() const;

 private:
  std::filesystem::path recording_;
  std::unique_ptr<detail::Rerun> rerun_;
};

/// Records a match from its next tick, as `--record` does. TestMatch::stop_server completes the file.
class TestRecorder {
 public:
  TestRecorder(TestMatch& match, std::filesystem::path folder,
               std::chrono::seconds file_length = std::chrono::hours(1));

  /// Writes out every tick so far, and lists the folder's recordings, oldest first.
  std::vector<std::filesystem::path> files();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace tickhall
