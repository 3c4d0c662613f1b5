// The code of docs/recipes.md, and tests that run it.
#include <gtest/gtest.h>

#include <tickhall/characters.hpp>
#include <tickhall/testkit.hpp>

using namespace tickhall;

namespace manual::platformer {
namespace {

constexpr Vec3 start{0, 2, 0};

void admit(Added<Seat> joined, Commands& commands) {
  for (const auto& [avatar, seat] : joined) {
    commands.add(
        avatar, Position::of(start), Shape{ShapeKind::capsule, {0.8F, 1.2F, 0.8F}, rgb(0xFF8066)},
        Character{
            .height = 1.2F, .steering = Steering::side, .air_control = 0.7F, .held_jump_height = 2.4F, .air_jumps = 1},
        Actions{{{.control = On::jump, .sound = AssetId("jump")},
                 {.control = On::b, .cooldown = 1, .impulse = {0, 0, -20}, .dash = 0.15F}}},
        Camera{.offset = {0, 2, 16}, .easing = {0.2F, 0.4F, 0}});
  }
}

void catch_the_fallen(Query<const Position, With<Character>> players, Commands& commands) {
  players.each([&](Entity avatar, const Position& position) {
    if (position.y < -10) teleport(commands, avatar, start);
  });
}

void set_up(Game& game) {
  add_characters(game);
  game.assets().add_synth("jump", {{Wave::triangle, 260, 720}});
  for (const Vec3 place : {Vec3(0, 0, 0), Vec3(9, 1, 0), Vec3(18, 3, 0)})
    game.world().spawn(Position::of(place), Shape{.size = {6, 1, 2}, .colour = rgb(0x5A9E52)}, Collider{});
  game.add_system(Phase::input, "admit", admit);
  game.add_system(Phase::scoring, "catch_the_fallen", catch_the_fallen);
}

TEST(Recipes, APlatformerCrossesAGapOnlyByJumping) {
  for (const bool jumps : {true, false}) {
    TestMatch match({"platformer", set_up});
    TestClient& ann = match.join("ann");
    const auto place = [&] { return ann.world().get<Position>(ann.avatar())->vec(); };
    match.step(40);
    ann.pad().left_stick(1, 0);
    ASSERT_TRUE(match.step_until([&] { return place().x > 2.5F; }));
    if (jumps) ann.pad().press(Button::a);
    match.step(30);
    ann.pad().left_stick(0, 0);
    match.step(120);
    EXPECT_NEAR(place().y, jumps ? 2.11 : 1.11, 0.01);
  }
}

}  // namespace
}  // namespace manual::platformer

namespace manual::rifle {
namespace {

constexpr Action rifle{.control = On::right_trigger,
                       .repeats = true,
                       .cooldown = 0.1F,
                       .cost = 1,
                       .muzzle = {0.2F, -0.2F, -0.6F},
                       .sound = AssetId("shot"),
                       .flash = 0.3F,
                       .rumble = 0.3F,
                       .beam = {.range = 100, .impact = {.count = 8}}};
constexpr HitShape head{ShapeKind::sphere, Vec3(0.4F), {0, 0.7F, 0}};
constexpr HitShape trunk{ShapeKind::capsule, {0.8F, 1.4F, 0.8F}, {0, -0.2F, 0}};

void arm(Added<Seat> joined, Commands& commands) {
  for (const auto& [avatar, seat] : joined) {
    commands.add(avatar, Position{0, 1, -10.0F * static_cast<float>(seat.number)},
                 Shape{ShapeKind::capsule, {0.8F, 1.8F, 0.8F}}, Character{}, Aim{}, AimCamera{}, Crosshair{},
                 Hitboxes{{head, trunk}}, Actions{{rifle}}, Counters{{{.value = 30, .most = 30, .reload = 1.5F}}});
  }
}

void score_hits(Events<Acted> shots, Query<Player> players) {
  for (const Acted& shot : shots) {
    if (players.contains(shot.target)) players.edit<Player>(shot.avatar)->score += shot.part == 0 ? 2 : 1;
  }
}

void set_up(Game& game) {
  add_characters(game);
  game.assets().add_synth("shot", {{Wave::noise, 5000, 700, 0.08F}});
  game.world().spawn(Position{0, -0.5F, 0}, Shape{.size = {200, 1, 200}, .pattern = Pattern::grid}, Collider{});
  game.add_system(Phase::input, "arm", arm);
  game.add_system(Phase::scoring, "score_hits", score_hits);
}

TEST(Recipes, ARifleEmptiesItsMagazineIntoAHead) {
  TestMatch match({"rifle", set_up});
  TestClient& ann = match.join("ann");
  match.join("bob");
  match.step(60);
  ann.pad().triggers(0, 1);
  match.step(240);
  EXPECT_EQ(match.world().get<Player>(ann.avatar())->score, 60);
}

}  // namespace
}  // namespace manual::rifle

namespace manual::rocket {
namespace {

constexpr Action launcher{.control = On::right_trigger,
                          .cooldown = 1,
                          .muzzle = {0.2F, -0.2F, -0.6F},
                          .projectile = {.speed = 25, .glow = 0.6F, .trail = {.count = 60, .spread = 0.5F}}};

void arm(Added<Seat> joined, Commands& commands) {
  for (const auto& [avatar, seat] : joined) {
    commands.add(avatar, Position{0, 1, -10.0F * static_cast<float>(seat.number)},
                 Shape{ShapeKind::capsule, {0.8F, 1.8F, 0.8F}}, Character{}, Aim{}, AimCamera{}, Crosshair{},
                 Hitboxes{}, Actions{{launcher}});
  }
}

void explode(Events<Struck> strikes, const Rewind& rewind, Emit<Impulse> push, Emit<Burst> burst) {
  for (const Struck& strike : strikes) {
    const Vec3 centre = strike.point + strike.normal * 0.1F;
    burst({.position = centre, .colour = rgb(0xFF9A3C), .count = 60, .spread = 10});
    for (const Sighting& near : rewind.overlap({}, {ShapeKind::sphere, Vec3(8)}, centre)) {
      if (rewind.in_sight(centre, near.point)) push({near.entity, (Vec3(0, 1, 0) - near.normal) * 400.0F});
    }
  }
}

void set_up(Game& game) {
  add_characters(game);
  game.world().spawn(Position{0, -0.5F, 0}, Shape{.size = {200, 1, 200}, .pattern = Pattern::grid}, Collider{});
  game.add_system(Phase::input, "arm", arm);
  game.add_system(Phase::scoring, "explode", explode);
}

TEST(Recipes, ARocketThrowsWhoeverIsNear) {
  TestMatch match({"rocket", set_up});
  TestClient& ann = match.join("ann");
  TestClient& bob = match.join("bob");
  ann.aim(0, -11);
  match.step(60);
  ann.pad().triggers(0, 1);
  match.step(120);
  EXPECT_LT(match.world().get<Position>(bob.avatar())->z, -12);
  EXPECT_EQ(match.world().get<Position>(ann.avatar())->z, 0);
}

}  // namespace
}  // namespace manual::rocket

namespace manual::lift {
namespace {

constexpr Vec3 bottom{0, -0.1F, -4};
constexpr Vec3 top{0, 5, -4};

void admit(Added<Seat> joined, Commands& commands) {
  for (const auto& [avatar, seat] : joined)
    commands.add(avatar, Position{0, 1, 0}, Shape{ShapeKind::capsule, {0.8F, 1.8F, 0.8F}}, Character{},
                 Camera{.offset = {0, 4, 10}});
}

// The pause gives clients time to hear of the new path before the lift moves.
void call_lift(Events<Contact> contacts, Query<Path> lifts, const Time& time) {
  for (const Contact& contact : contacts) {
    const Path* path = lifts.get<Path>(contact.entity);
    if (path == nullptr || (path->points.size() == 2 && time.tick - path->start < time.ticks(3.5F))) continue;
    const Vec3 from = path->points.back();
    *lifts.edit<Path>(contact.entity) = {
        .points = {from, from == top ? bottom : top}, .pause = 0.7F, .once = true, .eased = true, .start = time.tick};
  }
}

void set_up(Game& game) {
  add_characters(game);
  World& world = game.world();
  world.spawn(Position{0, -0.5F, 0}, Shape{.size = {40, 1, 40}, .pattern = Pattern::grid}, Collider{});
  world.spawn(Shape{.size = {3, 0.4F, 3}, .colour = rgb(0xFFD23F)}, Collider{}, Touching{}, Path{.points = {bottom}});
  world.spawn(Shape{.size = {3, 0.4F, 3}}, Collider{},
              Path{.points = {top + Vec3(3, 0, 0), top + Vec3(12, 0, 0)}, .pause = 1, .spin = {0, 20, 0}});
  game.add_system(Phase::input, "admit", admit);
  game.add_system(Phase::scoring, "call_lift", call_lift);
}

TEST(Recipes, ALiftGoesUpWhenSteppedOnAndIsPredictedAllTheWay) {
  TestMatch match({"lift", set_up});
  TestClient& ann = match.join("ann", {.link = {.latency = std::chrono::milliseconds(200)}});
  match.step(90);
  ann.pad().left_stick(0, 1);
  match.step(30);
  ann.pad().left_stick(0, 0);
  EXPECT_FALSE(match.step_until([&] { return ann.client().stats().correction > 0.001F; }, 300));
  EXPECT_NEAR(ann.world().get<Position>(ann.avatar())->y, 6.11, 0.01);
}

}  // namespace
}  // namespace manual::lift
