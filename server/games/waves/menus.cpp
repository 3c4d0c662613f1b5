// The title, the lobby, the countdown and the results.
#include <tickhall/screens.hpp>

#include "games/waves/arena.hpp"
#include "games/waves/art.hpp"

namespace tickhall::waves {
namespace {

void draw_title(const Arena& arena, Commands& commands) {
  const During title{Screen::title, Screen::title};
  commands.spawn(title, OnScreen{Anchor::top, {0, -15}}, Text{"WAVES", 120, power_colour}, Animation{AssetId("hover")});
  commands.spawn(title, OnScreen{Anchor::top, {0, 115}}, Text{"Hold the generator. Together.", 26});
  commands.spawn(title, OnScreen{Anchor::bottom_left}, Panel{.title = "Controls", .accent = power_colour},
                 Text{"[LS] Move\n[RS] Aim, or leave it to your gun\n[B] Blast enemies away\n"
                      "[A] [X] [Y] Buy, at a turret or the generator",
                      18});
  commands.spawn(title, OnScreen{Anchor::bottom_right},
                 Panel{.title = "Arena", .accent = power_colour, .size = {160, 0}}, Text{arena.level.name(), 18});
  commands.spawn(title, OnScreen{Anchor::bottom, {0, -90}}, Text{"Press [A]", 36}, Animation{AssetId("beckon")});
}

void draw_results(const Siege& siege, const Time& time, Commands& commands) {
  const During results{Screen::results, Screen::results};
  const Animation pop{AssetId("pop"), time.tick};
  const std::string record =
      siege.wave == siege.best ? "The best so far!" : "The record is wave " + std::to_string(siege.best);
  commands.spawn(results, pop, OnScreen{Anchor::top, {0, 40}}, Text{"THE GENERATOR FELL", 56});
  commands.spawn(
      results, pop, OnScreen{Anchor::centre, {0, 60}, 1}, Scoreboard{},
      Text{"Kills: " + std::to_string(siege.kills) + "\t" + record, 18, gold_colour},
      Panel{
          .title = "You held out until wave " + std::to_string(siege.wave), .accent = power_colour, .size = {440, 0}});
  commands.spawn(results, Widget{Shows::results}, OnScreen{Anchor::bottom, {0, -20}}, Text{"", 28});
}

void draw_screens(Events<ScreenChanged> changes, const Arena& arena, const Siege& siege, const Time& time,
                  Commands& commands) {
  for (const ScreenChanged& change : changes) {
    const During during{change.to, change.to};
    if (change.to == Screen::title) draw_title(arena, commands);
    if (change.to == Screen::results) draw_results(siege, time, commands);
    if (change.to == Screen::lobby)
      commands.spawn(during, Widget{Shows::lobby}, OnScreen{Anchor::top_left}, Text{"", 20},
                     Panel{.title = arena.level.name(), .accent = power_colour, .size = {300, 0}});
    if (change.to == Screen::countdown)
      commands.spawn(during, Widget{Shows::countdown}, OnScreen{Anchor::top, {0, 90}}, Text{"", 130}, Animation{});
  }
}

void fill_screens(Query<const Widget, Text, Optional<Animation>> widgets,
                  Query<Optional<const Ready>, With<Seat>> people,
                  Query<NameTag, const Hero, Optional<const Ready>> tags, const Screens& screens, const Time& time,
                  Emit<Sound> play) {
  tags.each([](NameTag& tag, const Hero& hero, const Ready* ready) {
    tag.colour = ready != nullptr ? rgb(0x8CF59B) : hero_colours[hero.slot % max_heroes];
  });
  if (playing(screens)) return;
  const std::string seconds = std::to_string(seconds_left(screens, time));
  widgets.each([&](const Widget& widget, Text& text, Animation* animation) {
    if (widget.shows == Shows::results) text.text = "[A] Another round (" + seconds + ")";
    if (widget.shows == Shows::lobby) {
      int ready = 0;
      people.each([&](const Ready* mark) { ready += mark != nullptr ? 1 : 0; });
      text.text = "[A] Ready\t" + std::to_string(ready) + " of " + std::to_string(people.count()) + "\n[B] Not yet\n" +
                  (ready > 0 ? "Starting in " + seconds : "Warm up with [LS] and [RS]");
    }
    if (widget.shows == Shows::countdown && animation != nullptr && text.text.view() != seconds) {
      text.text = seconds;
      *animation = {AssetId("pop"), time.tick};
      play({AssetId("beep")});
    }
  });
}

}  // namespace

void add_menus(Game& game) {
  game.add_system(Phase::presentation, "draw_screens", draw_screens);
  game.add_system(Phase::presentation, "fill_screens", fill_screens);
}

}  // namespace tickhall::waves
