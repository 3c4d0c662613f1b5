// Takes a room through title, lobby, countdown, playing and results, and counts timers down. The game draws each
// screen, and says when a round is over. See docs/screens.md.
#pragma once

#include <tickhall/detail/screens.hpp>
#include <tickhall/game.hpp>

namespace tickhall {

/// Times are in seconds.
struct ScreenOptions {
  static constexpr Kind tickhall_kind = Kind::resource;

  /// Skips the title and the lobby, and plays round after round even with nobody there.
  bool autostart = false;
  /// How long the lobby waits for the others once one player is ready.
  float lobby = 15;
  float countdown = 3;
  /// The longest that a round lasts, or 0 for no limit.
  float playing = 0;
  float results = 12;
};

/// Screens change in Phase::input, before the systems that are added after this call. A or Start leaves the title and
/// the results, and makes a player Ready in the lobby; B takes that back. For a third of a second after each change,
/// `pressed` and `released` are false for every seat.
void add_screens(Game& game, const ScreenOptions& options = {});

/// Goes to `screen` at the start of the next tick. End a round with `show(screens, Screen::results)`.
constexpr void show(Screens& screens, Screen screen) {
  screens.next = screen;
  screens.changing = true;
}

/// Until the screen ends by itself, rounded up; 0 if it does not.
constexpr int seconds_left(const Screens& screens, const Time& time) {
  return screens.until > time.tick ? static_cast<int>((screens.until - time.tick + time.rate - 1) / time.rate) : 0;
}

/// Timers count in Phase::input, before the systems that are added after this call.
void add_timers(Game& game);

}  // namespace tickhall
