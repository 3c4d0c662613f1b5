#include "games/cubes/cubes.hpp"

#include <iostream>

#include <gtest/gtest.h>

#include <tickhall/testkit.hpp>

#include "games/cubes/parts.hpp"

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
  constexpr int ticks = 24 * 60;
  TestMatch match(definition, {.set = {{"cpu_players", "1"}}});
  const TestClient& watcher =
      match.join("ann", {.link = {.latency = std::chrono::milliseconds(100)}, .spectate = true, .mirror = false});
  match.step(60);
  const std::uint64_t before = watcher.bytes_from_server();
  // A cube counts only in the ticks in which it moves or turns, which are fewer than those in which it is awake.
  std::map<Entity, std::pair<glm::ivec3, glm::ivec4>> places;
  double moves = 0;
  for (int tick = -1; tick < ticks; ++tick) {
    if (tick >= 0) match.step();
    match.world().each<const Position, const Rotation, Cube, Not<Asleep>>(
        [&](Entity cube, const Position& position, const Rotation& rotation) {
          const Quat& q = rotation.value;
          const std::pair<glm::ivec3, glm::ivec4> place(glm::round(position.vec() * 512.0F),
                                                        glm::round(glm::vec4(q.x, q.y, q.z, q.w) * 361.0F));
          moves += std::exchange(places[cube], place) != place && tick >= 0 ? 1 : 0;
        });
  }
  const auto bytes = static_cast<double>(watcher.bytes_from_server() - before);
  std::cout << moves / ticks << " cubes moving, " << bytes * 8 / 1000 / (ticks / 60.0) << " kbit/s, " << bytes / moves
            << " bytes each\n";
  EXPECT_GE(moves / ticks, 100);
  EXPECT_LE(bytes / moves, 5.5);
}

}  // namespace
}  // namespace tickhall::cubes
