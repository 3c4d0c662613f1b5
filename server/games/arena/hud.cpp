// The menu, the cameras and the readouts.
#include <string>

#include <tickhall/identity.hpp>
#include <tickhall/widgets.hpp>

#include "parts.hpp"

namespace tickhall::arena {
namespace {

constexpr Colour glass = rgb(0x0b1422, 200);

Entity open_menu(Commands& commands, Entity avatar, const Wishes& wishes, bool over_shoulder) {
  const Entity menu = commands.spawn(Menu{2, 430}, OnlyFor{avatar}, Panel{"ARENA", rgb(0x0b1422, 235), gold});
  commands.spawn(MenuItem{menu, 0, 2}, Widget{Role::enter}, PushButton{"Play"});
  commands.spawn(MenuItem{menu, 1, 2, 32}, Widget{Role::side},
                 ListBox{{{"Either team"}, {"Red"}, {"Blue"}}, wishes.side});
  commands.spawn(MenuItem{menu, 2, 2, 38}, Widget{Role::camera}, Toggle{"Over the shoulder", over_shoulder});
  commands.spawn(MenuItem{menu, 3, 1, 96}, Text{"Fire\t[Fire]\nRocket\t[Rocket]\nReload\t[Reload]", 17});
  commands.spawn(MenuItem{menu, 4, 1, 96}, Text{"Jump\t[Jump]\nDash\t[Dash]\nCrouch\t[Crouch]", 17});
  return menu;
}

void enter(Commands& commands, Entity avatar) {
  commands.add(avatar, Fighter{}, Team{}, Aim{}, AimCamera{}, Crosshair{});
  const auto readout = [&](Role role, OnScreen place, auto... widgets) {
    commands.spawn(Widget{role}, place, OnlyFor{avatar}, Owner{avatar}, Visibility{VisibleTo::owner},
                   Attached{avatar, {}, true, true}, widgets...);
  };
  readout(Role::health, {Anchor::bottom}, Text{.size = 24}, Bar{.size = {220, 12}});
  readout(Role::ammunition, {Anchor::centre, {34, 26}}, Ring{0, rgb(0xffffff, 200), 8});
  readout(Role::rocket, {Anchor::bottom, {190, 0}}, Ring{0, gold, 13}, Text{"Rocket [Rocket]", 15});
  readout(Role::dash, {Anchor::bottom, {-190, 0}}, Ring{0, gold, 13}, Text{"Dash [Dash]", 15});
  readout(Role::notice, {Anchor::centre, {0, 90}}, Text{.size = 26});
}

void work_menus(Query<Wishes, Career, const Input> people, Query<With<Seat>, Not<Wishes>> newcomers,
                Events<Chose> choices, Query<const Widget> widgets, Query<Fighter, const Team> fighters,
                const Ground& ground, Commands& commands) {
  newcomers.each([&](Entity avatar) {
    commands.add(avatar, Wishes{});
    if (ground.autostart) enter(commands, avatar);
  });
  people.each([&](Entity avatar, Wishes& wishes, Career& career, const Input& input) {
    if (pressed(input, Button::start) && wishes.menu && fighters.contains(avatar))
      return commands.destroy(std::exchange(wishes.menu, {}));
    if (!wishes.menu && (pressed(input, Button::start) || !fighters.contains(avatar)))
      wishes.menu = open_menu(commands, avatar, wishes, career.over_shoulder);
  });
  for (const Chose& choice : choices) {
    Wishes* wishes = people.edit<Wishes>(choice.sender);
    if (wishes == nullptr || !wishes->menu || !widgets.contains(choice.widget)) continue;
    const Role role = widgets.get<Widget>(choice.widget)->role;
    if (role == Role::side) wishes->side = static_cast<std::uint8_t>(choice.index);
    if (role == Role::camera) people.edit<Career>(choice.sender)->over_shoulder = choice.on;
    if (role != Role::enter) continue;
    commands.destroy(std::exchange(wishes->menu, {}));
    Fighter* fighter = fighters.edit<Fighter>(choice.sender);
    if (fighter == nullptr) enter(commands, choice.sender);
    if (fighter != nullptr && wishes->side != 0 && wishes->side != fighters.get<Team>(choice.sender)->id)
      fighter->health = 0;
  }
}

void aim_cameras(Query<AimCamera, Optional<Crosshair>, const Fighter, Optional<const Career>> fighters,
                 const Time& time) {
  fighters.each([&](AimCamera& camera, Crosshair* cross, const Fighter& fighter, const Career* career) {
    const bool behind = fighter.health == 0 || (career != nullptr && career->over_shoulder);
    camera = {.distance = behind ? 3.0F : 0, .shoulder = behind ? 0.7F : 0};
    const bool hit = fighter.last_hit != Tick{} && time.tick - fighter.last_hit < time.ticks(0.2F);
    if (cross != nullptr)
      *cross = {fighter.health > 0 ? 7.0F : 0, hit ? 8.0F : 4.0F, hit ? colour_of(1) : rgb(0xffffff)};
  });
}

void write_own(Query<const Widget, const OnlyFor, Optional<Text>, Optional<Bar>, Optional<Ring>> readouts,
               Query<const Fighter, const Team, const Counters, const Actions, const ActionState> fighters,
               const Time& time) {
  readouts.each([&](const Widget& widget, const OnlyFor& only, Text* text, Bar* bar, Ring* ring) {
    const auto* fighter = fighters.get<Fighter>(only.avatar);
    if (fighter == nullptr) return;
    const float rounds = fighters.get<Counters>(only.avatar)->list[0].value;
    const auto readiness = [&](std::size_t action) {
      const auto ticks = static_cast<float>(fighters.get<ActionState>(only.avatar)->list[action].ready - time.tick);
      return 1 - std::max(ticks * time.step / fighters.get<Actions>(only.avatar)->list[action].cooldown, 0.0F);
    };
    if (ring != nullptr)
      ring->fill = widget.role == Role::ammunition ? rounds / 24 : readiness(widget.role == Role::dash ? dash : rocket);
    if (widget.role == Role::notice) text->text = fighter->health == 0 ? "Back soon" : rounds == 0 ? "Reloading" : "";
    if (bar == nullptr) return;
    text->text = std::to_string(fighter->health);
    *bar = {static_cast<float>(fighter->health) / full_health, colour_of(fighters.get<Team>(only.avatar)->id),
            bar->size};
  });
}

void write_shared(Query<const Widget, Text, Optional<const Ranking>, Not<OnlyFor>> readouts, const Round& round,
                  const Time& time, Commands& commands) {
  bool has_results = false;
  readouts.each([&](Entity entity, const Widget& widget, Text& text, const Ranking* ranking) {
    std::string lines;
    if (widget.role == Role::score) {
      const std::int64_t left = (round.ends - time.tick) / time.rate;
      lines = "RED " + std::to_string(round.red) + "      " + std::to_string(left / 60) +
              (left % 60 < 10 ? ":0" : ":") + std::to_string(left % 60) + "      " + std::to_string(round.blue) +
              " BLUE";
    }
    for (const RankedPlayer& place : ranking != nullptr ? ranking->places : Ranking{}.places)
      lines += literal(place.name) + "\t" + std::to_string(static_cast<int>(place.value)) + "\n";
    if (widget.role == Role::score || ranking != nullptr) text.text = lines.substr(0, lines.find_last_not_of('\n') + 1);
    has_results = has_results || widget.role == Role::results;
    if (widget.role >= Role::careers && !round.over) commands.destroy(entity);
  });
  if (!round.over || has_results) return;
  const Text winner = round.red == round.blue  ? Text{"A draw", 54}
                      : round.red > round.blue ? Text{"Red wins", 54, colour_of(1)}
                                               : Text{"Blue wins", 54, colour_of(2)};
  commands.spawn(Widget{Role::results}, OnScreen{Anchor::top, {-150, 70}, 1}, winner, Scoreboard{16, 17},
                 Panel{.colour = glass, .accent = gold});
  commands.spawn(Widget{Role::careers}, OnScreen{Anchor::top, {170, 70}, 1}, Text{.size = 17},
                 best_by(&Career::kills, 6), Panel{"Most kills ever", glass, gold, {240, 0}});
}

/// Each line of the feed stands below all that are newer.
void stack_feed(Query<OnScreen, const Lifetime, With<Widget>> feed) {
  feed.each([&](Entity line, OnScreen& place, const Lifetime& own) {
    place.offset.y = 0;
    feed.find([&](Entity other, const OnScreen&, const Lifetime& left) {
      place.offset.y += std::pair(left.ticks, other) > std::pair(own.ticks, line) ? 22 : 0;
      return false;
    });
  });
}

}  // namespace

void add_hud(Game& game) {
  game.world().spawn(Widget{Role::score}, OnScreen{Anchor::top, {0, -8}}, Text{.size = 20},
                     Panel{.colour = glass, .accent = gold});
  game.world().spawn(OnScreen{Anchor::top_right}, Scoreboard{4, 14},
                     Panel{.colour = rgb(0x0b1422, 130), .accent = glass});
  game.add_system(Phase::input, "work_menus", work_menus);
  game.add_system(Phase::presentation, "aim_cameras", aim_cameras, {.every = 2});
  game.add_system(Phase::presentation, "write_own", write_own, {.every = 2});
  game.add_system(Phase::presentation, "write_shared", write_shared, {.every = 2});
  game.add_system(Phase::presentation, "stack_feed", stack_feed, {.every = 2});
}

}  // namespace tickhall::arena
