#include <tickhall/screens.hpp>

namespace tickhall {
namespace {

/// A player who is still hammering a button when the screen changes must not dismiss the new one.
constexpr float deaf_seconds = 1.0F / 3;

using Seats = Query<Input, const Seat, Optional<const Ready>>;

bool confirms(const Input& input) { return pressed(input, Button::a) || pressed(input, Button::start); }

bool is_deaf(const Screens& screens, const Time& time) { return time.tick - screens.since < time.ticks(deaf_seconds); }

struct Poll {
  int present = 0;
  int ready = 0;
  bool confirmed = false;
};

Poll poll(const Seats& seats, bool listening) {
  Poll result;
  seats.each([&](const Input& input, const Seat& seat, const Ready* ready) {
    if (seat.presence != Presence::present) return;
    ++result.present;
    result.ready += ready != nullptr ? 1 : 0;
    result.confirmed |= listening && confirms(input);
  });
  return result;
}

/// The lobby's clock runs only while somebody is ready.
void run_lobby_clock(Screens& screens, const Poll& players, const ScreenOptions& options, const Time& time) {
  if (players.ready == 0) {
    screens.until = {};
  } else if (screens.until == Tick{}) {
    screens.until = time.tick + time.ticks(options.lobby);
  }
}

Screen following(const Screens& screens, const Poll& players, bool deserted, Tick now) {
  const bool expired = screens.until != Tick{} && now >= screens.until;
  switch (screens.current) {
    case Screen::title:
      return players.confirmed ? Screen::lobby : Screen::title;
    case Screen::lobby:
      if (deserted) return Screen::title;
      return expired || (players.ready > 0 && players.ready == players.present) ? Screen::countdown : Screen::lobby;
    case Screen::countdown:
      return expired ? Screen::playing : Screen::countdown;
    case Screen::playing:
      return expired ? Screen::results : Screen::playing;
    case Screen::results:
      return expired || players.confirmed ? Screen::lobby : Screen::results;
  }
  return screens.current;
}

void enter(Screens& screens, Screen screen, const ScreenOptions& options, const Time& time) {
  screens = {.current = screen,
             .since = time.tick,
             .round = screens.round + (screen == Screen::countdown ? 1 : 0),
             .changing = false};
  if (screen == Screen::countdown) screens.until = time.tick + time.ticks(options.countdown);
  if (screen == Screen::playing && options.playing > 0) screens.until = time.tick + time.ticks(options.playing);
  if (screen == Screen::results) screens.until = time.tick + time.ticks(options.results);
}

void advance(Screens& screens, Seats seats, Query<const During> scoped, const ScreenOptions& options, const Time& time,
             Emit<ScreenChanged> announce, Commands& commands) {
  const Poll players = poll(seats, !is_deaf(screens, time));
  if (screens.current == Screen::lobby) run_lobby_clock(screens, players, options, time);

  Screen next = screens.changing ? screens.next : following(screens, players, seats.empty(), time.tick);
  if (options.autostart && next < Screen::countdown) next = Screen::countdown;
  if (screens.changing || next != screens.current) {
    announce({screens.current, next});
    enter(screens, next, options, time);
    seats.each([&](Entity avatar, Input&, const Seat&, const Ready*) { commands.remove<Ready>(avatar); });
  }

  scoped.each([&](Entity entity, const During& during) {
    if (screens.current < during.first || screens.current > during.last) commands.destroy(entity);
  });
  seats.each([&](Entity avatar, Input& input, const Seat&, const Ready*) {
    if (is_deaf(screens, time)) detail::remember_held(input);
    if (screens.current != Screen::lobby) return;
    if (confirms(input)) commands.add(avatar, Ready{});
    if (pressed(input, Button::b)) commands.remove<Ready>(avatar);
  });
}

}  // namespace

void add_screens(Game& game, const ScreenOptions& options) {
  game.world().singleton<ScreenOptions>() = options;
  game.add_system(Phase::input, "tickhall.screens", advance);
}

}  // namespace tickhall
