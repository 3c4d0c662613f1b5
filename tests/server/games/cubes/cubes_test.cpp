#include "games/cubes/cubes.hpp"

#include <iostream>

#include <gtest/gtest.h>

#include <tickhall/testkit.hpp>

#include "games/cubes/parts.hpp"
#include "support/body_traffic.hpp"
#include "support/pile_game.hpp"

namespace tickhall::cubes {
namespace {

std::size_t moving(const World& world) { return world.count<Cube, Not<Asleep>>(); }

int cubes_within(const World& world, Entity player, float metres) {
  int count = 0;
  const Vec3 centre = world.get<Position>(player)->vec();
  world.each<const Position, Cube>(
      [&](const Position& cube) { count += glm::distance(cube.vec(), centre) < metres ? 1 : 0; });
  return count;
}

int tinted(const World& world) {
  int count = 0;
  world.each<const Shape>([&](const Shape& shape) { count += shape.colour == rgb(0xff6b4a) ? 1 : 0; });
  return count;
}

TEST(Cubes, TwoClientsRollBlowAndGather) {
  TestMatch match(definition);
  TestClient& ann = match.join("ann");
  TestClient& bob = match.join("bob");
  const World& world = match.world();
  match.step(60);
  EXPECT_EQ(world.count<Cube>(), 900U);
  EXPECT_EQ(moving(world), 0U);

  ann.pad().left_stick(-0.5F, 1);
  bob.pad().left_stick(0.5F, 1);
  match.step(100);
  EXPECT_LT(world.get<Position>(ann.avatar())->z, 13);
  EXPECT_GT(tinted(bob.world()), 5);

  for (TestClient* client : {&ann, &bob}) client->pad().left_stick(0, 0);
  ann.pad().press(Button::a);
  bob.pad().press(Button::b);
  const int near_bob = cubes_within(world, bob.avatar(), 2);
  match.step(100);
  EXPECT_GT(world.get<Position>(ann.avatar())->y, 2);
  EXPECT_EQ(cubes_within(world, ann.avatar(), 3), 0);
  EXPECT_GT(cubes_within(world, bob.avatar(), 2), near_bob + 15);

  ann.pad().release(Button::a);
  bob.pad().release(Button::b);
  ASSERT_TRUE(match.step_until([&] { return moving(world) == 0; }, 900));
  match.step(90);
  EXPECT_EQ(tinted(ann.world()), 0);
  const std::uint64_t before = ann.datagrams_from_server();
  match.step(120);
  EXPECT_LE(ann.datagrams_from_server() - before, 30U) << "sleeping bodies cost only the heartbeat";
}

TEST(Cubes, AMovingCubeCostsFewBytes) {
  TestMatch match(definition, {.set = {{"cpu_players", "1"}}});
  const test::BodyTraffic traffic = test::watch_bodies(match);
  EXPECT_GE(traffic.moving, 100);
  EXPECT_LE(traffic.bytes_each, 4.5);
}

TEST(Cubes, ShapesThatTheCodecWasNotFittedToCostAboutAsFewBytes) {
  if (TICKHALL_SANITIZED) GTEST_SKIP() << "it runs no code that the cubes do not";
  TestMatch match(test::pile_game);
  const test::BodyTraffic traffic = test::watch_bodies(match);
  EXPECT_GE(traffic.moving, 100);
  EXPECT_LE(traffic.bytes_each, 4.5 * 1.15);
}

}  // namespace
}  // namespace tickhall::cubes
