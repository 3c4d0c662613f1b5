#include <gtest/gtest.h>

#include "random_walk.hpp"
#include "walker.hpp"

namespace tickhall::test {
namespace {

constexpr PadState forwards{.left_y = -127};
constexpr PadState jumping{.buttons = button_bit(Button::a)};

constexpr PadState with(PadState pad, Button button) {
  pad.buttons |= button_bit(button);
  return pad;
}

float apex_after(Walker& walker, const PadState& pad, int ticks) {
  float highest = 0;
  for (int tick = 0; tick < ticks; ++tick) {
    walker.step(pad);
    highest = std::max(highest, walker.feet().y);
  }
  return highest;
}

TEST(Trigonometry, MatchesTheStandardLibrary) {
  for (int step = -4000; step <= 4000; ++step)
    ASSERT_NEAR(detail::motion::sine(step * 0.37), std::sin(step * 0.37 * glm::pi<double>() / 180), 1e-13);
}

TEST(Character, JumpsItsHeightAtAnyTickRate) {
  for (const int rate : {20, 60, 240}) {
    Walker walker{.rate = rate};
    walker.floor();
    walker.step();
    EXPECT_NEAR(apex_after(walker, jumping, rate), 1.3, 0.01) << rate;
    EXPECT_TRUE(walker.body().grounded) << "holding it does not jump again";
  }
}

TEST(Character, JumpsHigherWhileHeldAndAgainInTheAir) {
  Walker walker{.character = {.held_jump_height = 2.5F, .air_jumps = 1}};
  walker.floor();
  walker.step();
  EXPECT_NEAR(apex_after(walker, jumping, 90), 2.5, 0.02);
  walker.step();
  float highest = 0;
  for (int press = 0; press < 3; ++press) {
    walker.step(jumping);
    highest = std::max(highest, apex_after(walker, {}, 20));
  }
  EXPECT_NEAR(highest, 2.7, 0.1) << "the third press does nothing";
}

TEST(Character, ForgivesAJumpJustAfterAnEdgeAndJustBeforeALanding) {
  for (const auto& [ticks, forgiven] : {std::pair(5, true), std::pair(9, false)}) {
    Walker late;
    late.solid({0, -0.5F, 0}, {4, 1, 4});
    for (late.step(); late.body().grounded;) late.step(forwards);
    late.step(forwards, ticks - 1);
    EXPECT_EQ(apex_after(late, jumping, 20) > 1, forgiven) << ticks;

    Walker early;
    early.floor();
    early.step();
    early.step(jumping);
    early.step({}, 40 - ticks);
    early.step(jumping, ticks + 20);
    EXPECT_EQ(early.feet().y > 1, forgiven) << ticks;
  }
}

TEST(Character, ClimbsStairsAndSlopesAtFullSpeedAndComesDownOnItsFeet) {
  for (const bool stairs : {true, false}) {
    Walker walker;
    walker.floor();
    walker.solid({0, 1.5F, -19}, {4, 3, 20});
    for (int step = 1; stairs && step < 10; ++step)
      walker.solid({0, 0.15 * step, -4.25 - 0.5 * step}, {4, 0.3 * step, 0.5});
    if (!stairs) walker.solid({0, 1.5F, -7}, {4, 3, 4}, ShapeKind::wedge, {0, 0, 1, 0});
    walker.step(forwards, 20);
    const float start = walker.feet().z;
    walker.step(forwards, 90);
    EXPECT_NEAR(walker.feet().y, 3, 0.01) << stairs;
    EXPECT_NEAR(start - walker.feet().z, 10.5, 0.02) << stairs;
    for (int tick = 0; tick < 120; ++tick) {
      walker.step({.left_y = 127});
      ASSERT_TRUE(walker.body().grounded) << stairs << " at " << walker.feet().z;
    }
    EXPECT_NEAR(walker.feet().y, 0, 0.01);
  }
}

TEST(Character, TakesAStepSlowlyOrWhenThinButNotAHigherOne) {
  for (const float radius : {0.15F, 0.4F}) {
    for (const auto& [height, climbed] : {std::pair(0.34F, true), std::pair(0.39F, false)}) {
      Walker walker{.character = {.radius = radius}};
      walker.floor();
      walker.solid({0, height / 2, -11}, {4, height, 20});
      walker.step({.left_y = -20}, 180);
      EXPECT_NEAR(walker.feet().y, climbed ? height : 0, 0.01) << radius << " " << height;
    }
  }
}

TEST(Character, StandsStillOnAGentleSlopeAndCannotClimbASteepOne) {
  Walker gentle;
  gentle.solid({0, -1, 0}, {20, 1, 20}, ShapeKind::box, Quat(Vec3(0.7F, 0, 0)));
  gentle.step({}, 60);
  const Vec3 place = gentle.feet();
  gentle.step({}, 120);
  EXPECT_EQ(gentle.feet(), place);

  Walker steep;
  steep.floor();
  steep.solid({0, 10, -7}, {8, 20, 10}, ShapeKind::wedge, {0, 0, 1, 0});
  float highest = 0;
  for (int tick = 0; tick < 100; ++tick)
    highest = std::max(highest, apex_after(steep, tick % 2 == 0 ? forwards : with(forwards, Button::a), 3));
  EXPECT_LT(highest, 1.4);
}

TEST(Character, NeverCatchesOnASeam) {
  for (const bool mesh : {false, true}) {
    Walker walker;
    std::vector<Vec3> points;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t tile = 0; tile < 200; ++tile) {
      const float z = 2 - 0.25F * static_cast<float>(tile);
      points.insert(points.end(), {{-2, 0, z}, {1, 0, z}, {1, 3, z}});
      for (const std::uint32_t corner : {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4}) {
        if (tile < 199) indices.push_back(3 * tile + corner);
      }
      if (!mesh) walker.solid({0, -0.5F, z}, {4, 1, 0.25F});
      if (!mesh) walker.solid({1.5F, 1, z}, {1, 4, 0.25F});
    }
    if (mesh) walker.world.spawn(Position{}, Collider{.mesh = walker.assets.add_mesh("tiles", points, indices)});
    constexpr PadState into_the_wall{.left_x = 80, .left_y = -90};
    walker.step(into_the_wall, 90);
    for (int tick = 0; tick < 300; ++tick) {
      const Vec3 before = walker.feet();
      walker.step(into_the_wall);
      ASSERT_NEAR(glm::distance(walker.feet() - before, Vec3(0, 0, -7.0 * 90 / 127 / 60)), 0, 1e-3)
          << mesh << " " << tick;
    }
  }
}

TEST(Character, CrouchesUnderALowCeilingAndStaysDownThere) {
  Walker walker{.character = {.crouch = On::x}};
  walker.floor();
  walker.solid({0, 1.9F, -4}, {4, 1, 4});
  walker.step(forwards, 60);
  EXPECT_GT(walker.feet().z, -2);
  walker.step(with(forwards, Button::x), 60);
  walker.step({}, 30);
  EXPECT_NEAR(walker.body().stature * 1.8F, 1.39, 0.02);
  walker.step(forwards, 90);
  EXPECT_FLOAT_EQ(walker.body().stature, 1);
  EXPECT_NEAR(walker.feet().y, 0, 0.001);
}

TEST(Character, RidesAndJumpsOnWhatMovesAndTurns) {
  Walker walker;
  const Entity platform = walker.solid({}, {8, 1, 8});
  const Path path{.points = {{-2, -0.5F, 0}, {58, 19.5F, 0}}, .speed = 3, .pause = 0.1F, .spin = {0, 20, 0}};
  walker.world.add(platform, path);
  const auto own_place = [&] {
    const auto pose = walker.scenery.find(platform)->whereabouts.at(walker.tick, 60);
    return Vec3(pose.carry(walker.feet(), {}));
  };
  walker.step({}, 3);
  const Vec3 place = own_place();
  walker.step({}, 300);
  EXPECT_LT(glm::distance(own_place(), place), 0.001);
  walker.step(jumping, 60);
  EXPECT_TRUE(walker.body().grounded);
  EXPECT_LT(glm::distance(own_place(), place), 0.15);
}

TEST(Character, IsCrushedRatherThanPushedThroughTheFloor) {
  Walker walker;
  walker.floor();
  walker.world.add(walker.solid({}, {20, 6, 20}), Path{.points = {{0, 6, 0}, {0, 4.5F, 0}}, .once = true});
  walker.step({}, 120);
  EXPECT_TRUE(walker.body().crushed);
  EXPECT_NEAR(walker.feet().y, 0, 0.01);
}

TEST(Character, ComesUpOutOfTheFloorThatItWasPutIn) {
  Walker walker{.state = {{.position = {0, 0, 0}}}};
  walker.floor();
  walker.step({}, 2);
  EXPECT_NEAR(walker.feet().y, 0, 0.001);
}

TEST(Character, IsThrownByALaunchWhichSteeringDoesNotBrake) {
  Walker walker;
  walker.floor();
  walker.world.add(walker.solid({0, 0, 0}, {1, 0.02F, 1}), Collider{.launch = {5, 11, 0}});
  EXPECT_NEAR(apex_after(walker, {}, 90), 2.75, 0.03);
  EXPECT_NEAR(walker.feet().x, 5, 0.1);
}

TEST(Actions, ADashGoesItsLengthAndKeepsItsCooldown) {
  Walker walker{.actions = {{{.control = On::b, .cooldown = 1.5F, .impulse = {0, 0, -25}, .dash = 0.2F}}}};
  walker.floor();
  for (int press = 0; press < 4; ++press) {
    walker.step(with({}, Button::b));
    walker.step({}, 29);
    EXPECT_NEAR(walker.feet().z, press < 3 ? -5 : -10, 0.001);
  }
}

TEST(Actions, ASteadyFireKeepsItsRateAndReloads) {
  Walker walker{.actions = {{{.control = On::right_trigger, .repeats = true, .cooldown = 0.125F, .cost = 1},
                             {.control = On::x, .reloads = true}}}};
  walker.state.counters = {{{24, 24, 1}}};
  walker.step({.right_trigger = 255}, 120);
  EXPECT_EQ(walker.uses[0], 16);
  walker.step({.right_trigger = 255}, 110);
  EXPECT_EQ(walker.uses[0], 24);
  walker.step({.right_trigger = 255}, 10);
  EXPECT_EQ(walker.uses[0], 25);
  walker.step(with({}, Button::x));
  walker.step({}, 62);
  EXPECT_EQ(walker.state.counters.list[0].value, 24);
  walker.step(with({}, Button::x));
  EXPECT_EQ(walker.uses[1], 1) << "a full counter does not reload";
}

TEST(Character, WalksRandomLevelsAndIsNeverInsideThroughOrStuck) {
  const int levels = TICKHALL_SANITIZED ? 10 : 250;
  constexpr int ticks = 4000;
  int touching = 0;
  int grounded = 0;
  for (int seed = 1; seed <= levels; ++seed) {
    const WalkReport report = walk_random_level(seed, ticks);
    EXPECT_EQ(report.fault, "") << "seed " << seed;
    touching += report.ticks_touching;
    grounded += report.ticks_grounded;
  }
  EXPECT_GT(touching, levels * ticks / 3);
  EXPECT_GT(grounded, levels * ticks / 5);
}

}  // namespace
}  // namespace tickhall::test
