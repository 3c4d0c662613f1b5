// What is on the screen during a round: the wave, each hero's purse, and the shops' panels.
#include <algorithm>

#include "games/waves/arena.hpp"
#include "games/waves/art.hpp"
#include "games/waves/shops.hpp"

namespace tickhall::waves {
namespace {

using std::to_string;

std::string seconds_until(Tick tick, const Time& time) {
  return to_string(std::max<std::int64_t>(tick - time.tick + time.rate - 1, 0) / time.rate);
}

void put_up_hud(Events<ScreenChanged> changes, Commands& commands) {
  if (changes.empty() || changes.back().to != Screen::playing) return;
  const During round{Screen::playing, Screen::playing};
  commands.spawn(Widget{Shows::generator}, round, OnScreen{Anchor::top_left}, Text{"", 18},
                 Bar{.colour = power_colour, .size = {210, 10}}, Panel{.accent = power_colour});
  commands.spawn(round, OnScreen{Anchor::top_right}, Scoreboard{.size = 16}, Panel{.accent = rgb(0x51657A)});
}

void equip_heroes(Query<const Hero, With<Seat>> heroes, Query<const Widget> widgets, const Screens& screens,
                  Commands& commands) {
  if (!playing(screens)) return;
  heroes.each([&](Entity avatar, const Hero& hero) {
    bool equipped = false;
    widgets.each([&](const Widget& widget) { equipped |= widget.hero == avatar; });
    if (equipped) return;
    const Colour colour = hero_colours[hero.slot % max_heroes];
    const auto widget = [&](Shows shows, auto... parts) {
      commands.spawn(Widget{shows, avatar}, OnlyFor{avatar}, Belongs{avatar}, During{Screen::playing, Screen::playing},
                     parts...);
    };
    widget(Shows::purse, OnScreen{Anchor::bottom_left}, Icon{AssetId("coin"), 26}, Text{"", 28, gold_colour},
           Bar{.size = {130, 10}}, Panel{.accent = colour});
    widget(Shows::blast, OnScreen{Anchor::bottom_right}, Text{"[B] Blast", 20},
           Bar{.colour = colour, .size = {130, 10}}, Panel{.accent = colour});
    widget(Shows::notice, OnScreen{Anchor::bottom, {0, -80}}, Text{"", 20});
    widget(Shows::ring, Floating{avatar, 0.9F}, Ring{.colour = gold_colour, .radius = 15});
  });
}

void show_wave(Query<const Widget, Text, Bar> widgets, Query<const Health, Generator> generators,
               Query<With<Enemy>> enemies, const Siege& siege, const Time& time) {
  widgets.each([&](const Widget& widget, Text& text, Bar& bar) {
    if (widget.shows != Shows::generator) return;
    const std::string wave = "Wave " + to_string(siege.wave);
    const std::size_t left = enemies.count();
    text.text = siege.tide == Tide::rest ? wave + " in " + seconds_until(siege.until, time) + " s"
                                         : wave + "\t" + to_string(left) + (left == 1 ? " enemy" : " enemies");
    generators.each([&](const Health& health) { bar.fill = share_left(health); });
    bar.colour = bar.fill > 0.35F ? power_colour : danger_colour;
  });
}

using Spawners = Query<const Spawner, const Position>;

/// Portals are often off the screen.
std::string warning(const Spawners& spawners, const Arena& arena) {
  std::vector<std::string> sides;
  spawners.each([&](const Spawner& spawner, const Position& position) {
    const Vec3 way = towards(arena.generator, position.vec());
    std::string side = std::abs(way.z) < 0.38F ? "" : way.z < 0 ? "north" : "south";
    if (std::abs(way.x) >= 0.38F) side.append(side.empty() ? "" : "-").append(way.x < 0 ? "west" : "east");
    if (spawner.open && std::ranges::count(sides, side) == 0) sides.push_back(side);
  });
  if (sides.empty() || sides.size() > 2) return "They come from all sides";
  return "They come from the " + sides.front() + (sides.size() == 2 ? " and the " + sides.back() : "");
}

std::string notice_for(const Hero& hero, const Down* down, const Spawners& spawners, const Arena& arena,
                       const Siege& siege, const Time& time) {
  if (down != nullptr) return "You are down. Back in " + seconds_until(down->until, time);
  if (siege.tide != Tide::rest) return "";
  const bool new_here = siege.wave <= 3 && !hero.shop;
  return warning(spawners, arena) + (new_here ? "\nStand by a turret or the generator to spend gold" : "");
}

void show_heroes(Query<const Widget, Optional<Text>, Optional<Bar>, Optional<Ring>> widgets,
                 Query<const Hero, const Health, Optional<const Down>> heroes, Spawners spawners, const Arena& arena,
                 const Siege& siege, const Time& time) {
  widgets.each([&](const Widget& widget, Text* text, Bar* bar, Ring* ring) {
    const auto* hero = heroes.get<Hero>(widget.hero);
    if (hero == nullptr) return;
    const auto share_of = [&](std::int64_t ticks, float seconds) {
      return std::clamp(static_cast<float>(ticks) * time.step / seconds, 0.0F, 1.0F);
    };
    if (ring != nullptr) ring->fill = shop_is_open(*hero, time) ? 0 : share_of(hero->shop_ticks, shop_opening_seconds);
    if (text == nullptr) return;
    if (widget.shows == Shows::notice)
      text->text = notice_for(*hero, heroes.get<Down>(widget.hero), spawners, arena, siege, time);
    if (bar == nullptr) return;
    if (widget.shows == Shows::purse) {
      text->text = to_string(hero->gold);
      bar->fill = share_left(*heroes.get<Health>(widget.hero));
    } else {
      bar->fill = 1 - share_of(hero->blast_ready - time.tick, blast_seconds);
      text->colour = bar->fill == 1 ? rgb(0xFFFFFF) : rgb(0x7C8A99);
    }
  });
}

std::string price_list(const Hero& hero, const Health& health, const Turret* turret) {
  const std::array<std::string, all_wares.size()> labels{
      turret != nullptr ? "[A] Upgrade" : "[A] Weapon level " + to_string(hero.weapon_level + 1), "[X] Repair",
      "[Y] Hire a guard"};
  std::string list;
  for (const Ware ware : all_wares) {
    const std::optional<int> cost = price(ware, hero, health, turret);
    if (!cost) continue;
    list += (list.empty() ? "" : "\n") + labels[static_cast<std::size_t>(ware)] + "\t" +
            (*cost > hero.gold ? to_string(hero.gold) + " / " : "") + to_string(*cost) + " gold";
  }
  return list.empty() ? "As good as it gets" : list;
}

void show_shops(Query<const Hero, With<Seat>> heroes, Query<const Widget, Text, Panel, Floating> panels,
                Query<const Health, Optional<const Turret>> buildings, const Time& time, Commands& commands) {
  heroes.each([&](Entity avatar, const Hero& hero) {
    Entity shown;
    panels.each([&](Entity entity, const Widget& widget, Text&, Panel&, Floating&) {
      if (widget.hero == avatar) shown = entity;
    });
    if (!shop_is_open(hero, time) || !buildings.contains(hero.shop)) {
      if (shown) commands.destroy(shown);
      return;
    }
    if (!shown)
      shown = commands.spawn(Widget{Shows::shop, avatar}, OnlyFor{avatar}, Belongs{avatar},
                             Animation{AssetId("pop"), time.tick});
    const auto* turret = buildings.get<Turret>(hero.shop);
    const std::string title = turret != nullptr ? "Turret, level " + to_string(turret->level) : "Generator";
    commands.add(shown, Floating{hero.shop, turret != nullptr ? 1.6F : 2.6F},
                 Text{price_list(hero, *buildings.get<Health>(hero.shop), turret), 17},
                 Panel{.title = title, .colour = rgb(0x0B141C, 150), .accent = gold_colour, .size = {260, 0}});
  });
}

}  // namespace

void add_hud(Game& game) {
  game.add_system(Phase::presentation, "put_up_hud", put_up_hud);
  game.add_system(Phase::presentation, "equip_heroes", equip_heroes);
  game.add_system(Phase::presentation, "show_wave", show_wave, {.every = 3});
  game.add_system(Phase::presentation, "show_heroes", show_heroes);
  game.add_system(Phase::presentation, "show_shops", show_shops, {.every = 3});
}

}  // namespace tickhall::waves
