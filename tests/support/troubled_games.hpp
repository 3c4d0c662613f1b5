// Games that go wrong on purpose, and one that does not, for the tests of hosting.
#pragma once

#include <array>
#include <atomic>
#include <stdexcept>
#include <thread>

#include <tickhall/game.hpp>

namespace tickhall::test {

inline constexpr Tick troubled_tick{20};

/// The game "stuck" sets the first, and then holds its thread for as long as the second is set.
inline std::atomic<bool> game_is_stuck = false;
inline std::atomic<bool> keep_game_stuck = true;

inline void drift(Query<Position> things) {
  things.each([](Position& position) { position.x = position.x > 10 ? 0 : position.x + 0.125F; });
}

inline void throw_on_cue(const Time& time) {
  if (time.tick == troubled_tick) throw std::runtime_error("the dragon has no lair");
}

inline void stick_on_cue(const Time& time) {
  if (time.tick != troubled_tick) return;
  game_is_stuck = true;
  while (keep_game_stuck) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

inline void crash_on_cue(const Time& time) {
  static int* volatile nowhere = nullptr;
  // A sanitiser would stop a write through a null pointer before the processor does.
  if (time.tick == Tick{300}) nowhere = reinterpret_cast<int*>(alignof(int));  // NOLINT(performance-no-int-to-ptr)
  if (nowhere != nullptr) *nowhere = 1;
}

/// At 60 ticks a second it is late on any machine once it has 17 players.
inline void dawdle_over_players(Query<const Seat> players) {
  players.each([](const Seat&) { std::this_thread::sleep_for(std::chrono::milliseconds(1)); });
}

inline void set_up_calm(Game& game) {
  for (int count = game.option("things", 10, 0, 1000); count > 0; --count) game.world().spawn(Position{});
  game.add_system(Phase::movement, "drift", drift);
}

inline constexpr std::array<GameDefinition, 6> troubled_games{{
    {"calm", set_up_calm},
    {"throwing", [](Game& game) { game.add_system(Phase::scoring, "throw on cue", throw_on_cue); }},
    {"stuck", [](Game& game) { game.add_system(Phase::scoring, "stick on cue", stick_on_cue); }},
    {"crashing", [](Game& game) { game.add_system(Phase::scoring, "crash on cue", crash_on_cue); }},
    {"heavy", [](Game& game) { game.add_system(Phase::scoring, "dawdle over players", dawdle_over_players); }},
    {"ancient", [](Game& game) { game.world().singleton<Time>().tick = {0xFDFF'FFF0}; }},
}};

}  // namespace tickhall::test
