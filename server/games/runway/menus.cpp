// What each screen shows and plays when it opens. hud.cpp keeps the Readouts up to date.
#include <string>

#include <tickhall/widgets.hpp>

#include "parts.hpp"

namespace tickhall::runway {
namespace {

constexpr During only(Screen screen) { return {screen, screen}; }
constexpr Colour glass = rgb(0x07161d, 0xd8);

constexpr std::string_view controls =
    "Steer\t[LS]\n"
    "Jump, hold for higher\t[A]\n"
    "Boost\t[X] [RT]\n"
    "Brake\t[LT]\n"
    "\n"
    "You score only in the air.\nBoost to score faster.";

void open_title(Commands& commands, Tick now) {
  constexpr During title = only(Screen::title);
  commands.spawn(title, OnScreen{Anchor::top, {0, 20}}, Text{.text = "RUNWAY", .size = 128, .colour = cyan});
  commands.spawn(title, OnScreen{Anchor::top, {0, 170}},
                 Text{.text = "The ground is not on your side", .size = 26, .bold = false});
  commands.spawn(title, OnScreen{Anchor::bottom_right, {-16, -16}},
                 Panel{.title = "Controls", .colour = glass, .accent = cyan},
                 Text{.text = controls, .size = 21, .bold = false});
  commands.spawn(title, OnScreen{Anchor::bottom, {0, -30}}, Text{.text = "Press [A] to play", .size = 34},
                 Animation{AssetId("pulse"), now});
}

void open_lobby(Commands& commands) {
  constexpr During lobby = only(Screen::lobby);
  commands.spawn(lobby, OnScreen{Anchor::top_left, {16, 16}}, Readout{Reading::roster}, Text{.size = 22},
                 Panel{.title = "On the grid", .colour = glass, .accent = cyan, .size = {320, 0}});
  commands.spawn(lobby, OnScreen{Anchor::top_right, {-16, 16}},
                 Panel{.title = "Controls", .colour = glass, .accent = cyan},
                 Text{.text = controls, .size = 18, .bold = false});
  commands.spawn(lobby, OnScreen{Anchor::bottom, {0, -16}}, Readout{Reading::lobby_prompt}, Text{.size = 28},
                 Panel{.colour = glass, .accent = cyan});
}

void open_countdown(Commands& commands, Tick now) {
  constexpr During countdown = only(Screen::countdown);
  commands.spawn(countdown, OnScreen{Anchor::top, {0, 30}}, Readout{Reading::count}, Text{.size = 150, .colour = gold},
                 Animation{AssetId("beat"), now});
  commands.spawn(countdown, OnScreen{Anchor::bottom, {0, -10}},
                 Text{.text = "Hold [A] to jump at the gate", .size = 26}, Panel{.colour = glass, .accent = cyan});
}

void open_race(Commands& commands, const Time& time) {
  constexpr During race = only(Screen::playing);
  commands.spawn(race, OnScreen{Anchor::top, {0, 30}}, Text{.text = "GO!", .size = 150, .colour = gold},
                 Animation{AssetId("beat"), time.tick}, Lifetime{time.ticks(0.8F)});
  commands.spawn(race, OnScreen{Anchor::top_right}, Scoreboard{.rows = 8, .size = 16},
                 Panel{.colour = rgb(0x07161d, 0x90), .accent = cyan});
  commands.spawn(race, OnScreen{Anchor::top_left}, Readout{Reading::progress}, Text{.size = 26, .colour = cyan});
  commands.spawn(race, SoundLoop{.sound = AssetId("race_music"), .volume = 0.5F});
}

std::string winner_line(const Query<const Player, With<Entrant>>& entrants) {
  Player winner;
  int sharing = 0;
  entrants.each([&](const Player& player) {
    if (player.score > winner.score) sharing = 0;
    if (player.score < winner.score) return;
    winner = player;
    ++sharing;
  });
  return sharing == 1 ? literal(winner.name) + " wins" : "A dead heat";
}

void open_results(Commands& commands, const std::string& headline, const BestScores& best, Tick now) {
  std::string list;
  for (const Score& score : best.scores)
    list += (list.empty() ? "" : "\n") + literal(score.name) + "\t" + std::to_string(score.points);

  constexpr During results = only(Screen::results);
  constexpr Vec2 size{360, 230};
  commands.spawn(results, OnScreen{Anchor::top, {0, 24}}, Text{.text = headline, .size = 64, .colour = gold},
                 Animation{AssetId("arrive"), now});
  commands.spawn(results, OnScreen{Anchor::top, {-200, 140}}, Scoreboard{.rows = 12, .size = 22},
                 Panel{.title = "This round", .colour = glass, .accent = cyan, .size = size});
  commands.spawn(results, OnScreen{Anchor::top, {200, 140}}, Text{.text = list, .size = 22},
                 Panel{.title = best.broken ? "Best scores: a new record!" : "Best scores",
                       .colour = glass,
                       .accent = gold,
                       .size = size});
  commands.spawn(results, OnScreen{Anchor::bottom, {0, -16}}, Readout{Reading::results_prompt}, Text{.size = 28},
                 Panel{.colour = glass, .accent = cyan});
}

void open_screens(Events<ScreenChanged> changes, Query<const Player, With<Entrant>> entrants, const BestScores& best,
                  const Time& time, Emit<Sound> play, Commands& commands) {
  for (const ScreenChanged& change : changes) {
    if (change.to == Screen::title) open_title(commands, time.tick);
    if (change.to == Screen::lobby) open_lobby(commands);
    if (change.to == Screen::countdown) open_countdown(commands, time.tick);
    if (change.to == Screen::playing) open_race(commands, time);
    if (change.to == Screen::results) open_results(commands, winner_line(entrants), best, time.tick);

    if (change.to <= Screen::lobby)
      commands.spawn(only(change.to), SoundLoop{.sound = AssetId("menu_music"), .volume = 0.5F});
    if (change.to == Screen::lobby) play({.sound = AssetId("confirm")});
    if (change.to == Screen::playing) play({.sound = AssetId("go")});
    if (change.to == Screen::results) play({.sound = AssetId("fanfare")});
  }
}

void beep(Added<Ready> readied, const Screens& screens, const Time& time, Emit<Sound> play) {
  if (!readied.empty()) play({.sound = AssetId("confirm")});
  if (screens.current == Screen::countdown && (time.tick - screens.since) % time.rate == 0)
    play({.sound = AssetId("count")});
}

}  // namespace

void add_menus(Game& game) {
  game.add_system(Phase::presentation, "open_screens", open_screens);
  game.add_system(Phase::presentation, "beep", beep);
}

}  // namespace tickhall::runway
