// The rules: teams, coming back, what shots do, and who wins.
#include "arena.hpp"

#include <tickhall/actions.hpp>
#include <tickhall/chat.hpp>
#include <tickhall/physics.hpp>
#include <tickhall/widgets.hpp>

#include "parts.hpp"

namespace tickhall::arena {
namespace {

constexpr int kills_to_win = 30;
constexpr float blast_radius = 4.5F;

using Fighters = Query<Fighter, Team, Optional<const Seat>, Optional<const Wishes>>;

/// People are spread evenly first, and computer players then make up the numbers.
std::uint16_t side_for(Entity avatar, const Fighters& fighters) {
  if (const auto* wishes = fighters.get<Wishes>(avatar); wishes != nullptr && wishes->side != 0) return wishes->side;
  const int person = fighters.get<Seat>(avatar) != nullptr ? 100 : 1;
  int surplus = 0;
  fighters.each([&](Entity other, Fighter&, Team& team, const Seat* seat, const Wishes*) {
    if (other != avatar && team.id != 0) surplus += (team.id == 1 ? 1 : -1) * (seat != nullptr ? person : 1);
  });
  return surplus > 0 || (surplus == 0 && fighters.get<Team>(avatar)->id == 2) ? 2 : 1;
}

void come_back(Fighters fighters, Query<Aim> aims, const Ground& ground, const Time& time, Random& random,
               Commands& commands) {
  const Hitboxes hitboxes{
      {{ShapeKind::sphere, Vec3(0.46F), {0, 0.67F, 0}}, {ShapeKind::capsule, {0.8F, 1.4F, 0.8F}, {0, -0.2F, 0}}}};
  fighters.each([&](Entity avatar, Fighter& fighter, Team& team, const Seat* seat, const Wishes*) {
    if (fighter.health > 0 || time.tick < fighter.back) return;
    team.id = side_for(avatar, fighters);
    const Colour colour = colour_of(team.id);
    const float end = team.id == 1 ? 1 : -1;
    const int place = seat != nullptr ? seat->number / 2 : 4 + static_cast<int>(random.below(5));
    const auto aside = static_cast<float>(place % 2 == 0 ? place / 2 : -1 - place / 2);
    teleport(commands, avatar, {1.3F * aside, 0.91F, end * (ground.autostart ? 10.0F : 22.0F)});
    set_aim(*aims.edit<Aim>(avatar), 90 - 90 * end - (ground.autostart ? 0 : std::copysign(60.0F, aside * end)));
    fighter.health = full_health;
    if (!fighter.gun) fighter.gun = commands.spawn(Attached{avatar, {0.2F, -0.21F, -0.5F}, true, true}, AlongAim{});
    commands.add(fighter.gun, Model{AssetId("rifle"), colour});
    commands.add(avatar, Character{.crouch = On::left_stick}, fighter_actions(fighter.gun), hitboxes,
                 Counters{{{24, 24, 1.4F}}}, Model{AssetId("fighter"), colour}, NameTag{1.15F, colour}, HiddenByWalls{},
                 Priority{16}, fighter_gait(), UpperBody{AssetId("chest")}, Animator{});
  });
}

void shoot(Events<Acted> shots, Emit<Hurt> hurt, Emit<Impulse> push) {
  for (const Acted& shot : shots) {
    if (shot.action != rifle || !shot.target) continue;
    hurt({shot.target, shot.avatar, shot.part == head ? 24 : 12, shot.part == head ? "headshot" : "rifle"});
    push({shot.target, shot.direction * 15.0F});
  }
}

void explode(Events<Struck> strikes, Query<const Position, Optional<const Fighter>> things, const Rewind& rewind,
             Emit<Hurt> hurt, Emit<Impulse> push, Emit<Burst> burst, Emit<Sound> play) {
  for (const Struck& strike : strikes) {
    const Vec3 centre = strike.point + strike.normal * 0.2F;
    burst({centre, rgb(0xff9a3c), 70, {0, 1, 0}, 11, 0.7F, 0.45F});
    burst({centre, rgb(0x40404a, 150), 18, {0, 1.5F, 0}, 3, 1.5F, 1.1F, 0, false});
    play({.sound = AssetId("boom"), .position = centre, .range = 70});
    for (const Sighting& near : rewind.overlap({}, {ShapeKind::sphere, Vec3(2 * blast_radius)}, centre)) {
      const Vec3 middle = things.get<Position>(near.entity)->vec();
      if (!rewind.in_sight(centre, middle)) continue;
      const float force = near.entity == strike.target ? 1 : std::max(1 - near.distance / (blast_radius + 1), 0.0F);
      const float mass = things.get<Fighter>(near.entity) != nullptr ? Character{}.mass : 25;
      push({near.entity,
            (middle - centre + Vec3(0, 0.5F, 0)) / (near.distance + 0.5F) * 14.0F * force * mass,
            {0, 0.1F, 0}});
      hurt({near.entity, strike.avatar, static_cast<int>(force * (near.entity == strike.avatar ? 30.0F : 75.0F)),
            "rocket"});
    }
  }
}

void take_hurt(Events<Hurt> hurts,
               Query<Fighter, Player, Character, const Team, const Position, Optional<Career>> fighters, Round& round,
               const Time& time, Emit<Sound> play, Emit<Burst> burst, Emit<Rumble> rumble, Commands& commands) {
  for (const auto& [victim, by, damage, how] : hurts) {
    Fighter* fighter = fighters.edit<Fighter>(victim);
    if (fighter == nullptr || fighter->health == 0 || !fighters.contains(by) || round.over) continue;
    const int team = fighters.get<Team>(victim)->id;
    if (by != victim && fighters.get<Team>(by)->id == team) continue;
    fighter->health = std::max(fighter->health - damage, 0);
    fighters.edit<Fighter>(by)->last_hit = time.tick;
    commands.add(victim, Flash{time.tick, rgb(0xffffff, 200), 0.12F});
    rumble({victim, 0.6F, 0.1F});
    play({.sound = AssetId(fighter->health > 0 ? "hit" : "kill"), .avatar = by});
    if (fighter->health > 0) continue;

    const Vec3 place = fighters.get<Position>(victim)->vec();
    burst({place, colour_of(team), 50, {0, 3, 0}, 5, 0.25F, 0.9F, 14, false});
    play({.sound = AssetId("down"), .position = place, .range = 40});
    fighter->back = time.tick + time.ticks(3);
    *fighters.edit<Character>(victim) = {.jostles = false, .controlled = false};
    commands.add(victim, Animator{.clip = AssetId("down"), .start = time.tick, .then = Then::hold});
    commands.remove<Hitboxes, NameTag>(victim);
    commands.remove<Model>(fighter->gun);
    if (Career* career = fighters.edit<Career>(victim)) ++career->deaths;
    const auto name = [&](Entity avatar) { return literal(fighters.get<Player>(avatar)->name); };
    commands.spawn(Widget{Role::feed}, OnScreen{Anchor::top_left}, Lifetime{time.ticks(6)},
                   Text{name(by) + "  \u203A " + std::string(how.view()) + " \u203A  " + name(victim), 17});
    if (by == victim) continue;
    ++fighters.edit<Player>(by)->score;
    ++(team == 1 ? round.blue : round.red);
    if (Career* career = fighters.edit<Career>(by)) ++career->kills;
  }
}

void heal(Query<HealthPack, Model, Glow, const Position> packs, Query<Fighter, const Position> fighters,
          const Time& time, Emit<Sound> play) {
  packs.each([&](HealthPack& pack, Model& model, Glow& glow, const Position& place) {
    const Entity taker = fighters.find([&](const Fighter& fighter, const Position& position) {
      return fighter.health > 0 && fighter.health < full_health && glm::distance(position.vec(), place.vec()) < 1.3F;
    });
    if (taker && time.tick >= pack.back) {
      fighters.edit<Fighter>(taker)->health = std::min(fighters.get<Fighter>(taker)->health + 50, full_health);
      pack.back = time.tick + time.ticks(12);
      play({.sound = AssetId("heal"), .position = place, .range = 20});
    }
    model.colour.a = time.tick >= pack.back ? 255 : 30;
    glow.colour.a = model.colour.a / 3;
  });
}

void run_rounds(Query<Fighter, Player> fighters, Round& round, const Time& time, Emit<Sound> play) {
  if (round.ends == Tick{}) round.ends = time.tick + time.ticks(5 * 60);
  if (time.tick < round.ends && (round.over || std::max(round.red, round.blue) < kills_to_win)) return;
  round = round.over ? Round{} : Round{round.red, round.blue, true, time.tick + time.ticks(10)};
  if (round.over) return play({AssetId("fanfare")});
  fighters.each([&](Fighter& fighter, Player& player) {
    fighter = {.gun = fighter.gun};
    player.score = 0;
  });
}

/// What `hunt` holds the game to.
void add_rules(Game& game) {
  const World& world = game.world();
  game.add_rule<Fighter>("health stays within its bounds",
                         [](const Fighter& own) { return own.health >= 0 && own.health <= full_health; });
  game.add_rule<Position, With<Hitboxes>, Not<Fighter>>("crates stay above the ground",
                                                        [](const Position& at) { return at.y > -2; });
  game.add_rule<Position, With<Fighter>>("fighters stay on the map", [](const Position& at) {
    return std::abs(at.x) < 26 && std::abs(at.z) < 26 && at.y > 0;
  });
  game.add_rule<Fighter, Team>("the living are armed, and on a side", [&](const Fighter& fighter, const Team& team) {
    return fighter.health == 0 || (world.has<Model>(fighter.gun) && (team.id == 1 || team.id == 2));
  });
  game.add_rule<Attached, AlongAim>("no gun outlasts its fighter",
                                    [&](const Attached& gun) { return world.has<Fighter>(gun.parent); });
}

}  // namespace

void set_up(Game& game) {
  game.use<ArenaComponentsSchema>();
  game.limit_seats(16);
  game.prefer_snapshot_rate(30);
  add_characters(game);
  add_physics(game, {0, -Character{}.gravity, 0});
  add_chat(game, {.teams = true});
  name_action(game, Trigger::right, "Fire", "Mouse Left");
  name_action(game, Trigger::left, "Rocket", "Mouse Right");
  name_action(game, Button::a, "Jump", "Space");
  name_action(game, Button::b, "Dash", "Left Shift");
  name_action(game, Button::x, "Reload", "R");
  name_action(game, Button::left_stick, "Crouch", "C");
  name_action(game, Button::start, "Menu", "Tab");
  auto& ground = game.world().singleton<Ground>();
  ground.autostart = game.flag("autostart");
  add_art(game.assets());
  add_map(game, ground);
  add_hud(game);
  game.add_system(Phase::input, "come_back", come_back);
  add_bots(game, game.option("cpu_players", 3, 0, 16));
  game.add_system(Phase::scoring, "shoot", shoot);
  game.add_system(Phase::scoring, "explode", explode);
  game.add_system(Phase::scoring, "take_hurt", take_hurt);
  game.add_system(Phase::scoring, "heal", heal, {.every = 4});
  game.add_system(Phase::scoring, "run_rounds", run_rounds);
  add_rules(game);
}

}  // namespace tickhall::arena
