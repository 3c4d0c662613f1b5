#include <cmath>
#include <limits>

#include <gtest/gtest.h>

#include <tickhall/physics.hpp>

#include "game/simulation.hpp"

namespace tickhall {
namespace {

constexpr GameDefinition sandbox{"sandbox", [](Game& game) { add_physics(game); }};
constexpr Body ball{.shape = BodyShape::sphere};
constexpr Body pellet{.shape = BodyShape::sphere, .size = Vec3(0.1F), .restitution = 1, .gravity_scale = 0};

class Bodies : public testing::Test {
 protected:
  void step(int ticks = 1) {
    while (ticks-- > 0) match->step({});
  }
  Entity floor(float restitution = 0) {
    return world.spawn(Position{0, -1, 0},
                       Body{.kind = BodyKind::fixed, .size = {100, 2, 100}, .restitution = restitution});
  }
  Vec3 at(Entity entity) const { return world.get<Position>(entity)->vec(); }
  const Physics& physics() const { return world.singleton<Physics>(); }
  std::string failure() {
    try {
      step();
    } catch (const UsageError& error) {
      return error.what();
    }
    return "";
  }

  std::unique_ptr<detail::Simulation> match = *detail::Simulation::create(sandbox, {});
  World& world = match->world();
};

TEST_F(Bodies, EachShapeFallsAndRestsOnTheFloor) {
  floor();
  const Entity box = world.spawn(Position{0, 3, 0}, Body{.size = {1, 0.5F, 1}});
  const Entity sphere = world.spawn(Position{3, 3, 0}, ball);
  const Entity capsule =
      world.spawn(Position{6, 3, 0}, Body{.shape = BodyShape::capsule, .size = {0.6F, 2, 0.6F}, .upright = true});
  step(180);
  EXPECT_NEAR(at(box).y, 0.25, 0.02);
  EXPECT_NEAR(at(sphere).y, 0.5, 0.02);
  EXPECT_NEAR(at(capsule).y, 1, 0.02);
  EXPECT_EQ(world.count<Asleep>(), 3U);
  EXPECT_FALSE(world.has<Rotation>(capsule));
}

TEST_F(Bodies, ASleeperChangesNoComponentUntilItIsPushed) {
  floor();
  const Entity box = world.spawn(Position{0, 1, 0}, Body{.mass = 2});
  step(120);
  world.add_system(Phase::scoring, "watch", [](Changed<Position, Rotation, Velocity, Spin> changed, Attendance& tally) {
    tally.spectators += changed.size();
  });
  step(60);
  EXPECT_EQ(world.singleton<Attendance>().spectators, 0U);

  world.emit(Impulse{.entity = box, .push = {0, 10, 0}});
  step();
  EXPECT_EQ(world.singleton<Attendance>().spectators, 1U);
  EXPECT_FALSE(world.has<Asleep>(box));
  EXPECT_NEAR(world.get<Velocity>(box)->y, 5 - 9.81 / 60, 0.05);
}

TEST_F(Bodies, ASleeperFallsWhenItsSupportGoes) {
  const Entity support = floor();
  const Entity box = world.spawn(Position{0, 0.5F, 0}, Body{});
  step(90);
  ASSERT_TRUE(world.has<Asleep>(box));
  world.destroy(support);
  step(60);
  EXPECT_LT(at(box).y, -3);
  EXPECT_EQ(physics().body_count(), 1U);
}

TEST_F(Bodies, FollowWhatTheGameWrites) {
  floor();
  const Entity box = world.spawn(Position{0, 0.5F, 0}, Body{});
  step(90);
  world.add(box, Position{5, 4, 0});
  step(120);
  EXPECT_NEAR(at(box).x, 5, 0.05);
  EXPECT_NEAR(at(box).y, 0.5, 0.02);
  world.edit<Body>(box)->mask = 0;
  step(60);
  EXPECT_LT(at(box).y, -3);
  world.remove<Body>(box);
  const Vec3 left_at = at(box);
  step(5);
  EXPECT_EQ(at(box), left_at);
  EXPECT_EQ(physics().body_count(), 1U);
}

TEST_F(Bodies, FrictionBrakesAndRestitutionBounces) {
  floor(1);
  const Entity rough = world.spawn(Position{0, 0.5F, 0}, Velocity{4, 0, 0}, Body{});
  const Entity smooth = world.spawn(Position{0, 0.5F, 3}, Velocity{4, 0, 0}, Body{.friction = 0});
  const Entity rubber =
      world.spawn(Position{0, 1, 6}, Velocity{0, -20, 0}, Body{.shape = BodyShape::sphere, .restitution = 0.8F});
  step(60);
  EXPECT_LT(at(rough).x, 2);
  EXPECT_NEAR(at(smooth).x, 4, 0.05);
  EXPECT_GT(at(rubber).y, 9);
}

TEST_F(Bodies, AKinematicBodyCarriesItsLoad) {
  const Entity lift = world.spawn(Position{}, Velocity{0, 1, 0}, Body{.kind = BodyKind::kinematic, .size = {4, 1, 4}});
  const Entity load = world.spawn(Position{0, 1, 0}, Body{}, Asleep{});
  step(120);
  EXPECT_NEAR(at(lift).y, 2, 0.001);
  EXPECT_NEAR(at(load).y, 3, 0.05);
}

TEST_F(Bodies, APivotTipsAboutItsAxisAndSpringsBack) {
  const Entity plank = world.spawn(Position{}, Body{.size = {6, 0.2F, 2}, .mass = 10, .spin_damping = 0.8F},
                                   Pivot{.axis = {0, 0, 1}, .spring = 4});
  const Entity weight = world.spawn(Position{2, 0.7F, 0.5F}, Body{});
  step(40);
  EXPECT_LT(world.get<Rotation>(plank)->value.z, -0.02);
  EXPECT_NEAR(world.get<Rotation>(plank)->value.x, 0, 0.002);
  EXPECT_LT(glm::length(at(plank)), 0.02);
  world.destroy(weight);
  step(300);
  EXPECT_NEAR(world.get<Rotation>(plank)->value.z, 0, 0.03);
}

TEST_F(Bodies, OnlyThoseThatAskReportContacts) {
  const Entity ground = floor();
  const Entity asker = world.spawn(Position{0, 1, 0}, Velocity{0, -6, 0}, ball, Touching{});
  world.spawn(Position{3, 1, 0}, ball);
  EventReader<Contact> began = world.listen<Contact>();
  EventReader<ContactEnded> ended = world.listen<ContactEnded>();
  step(120);
  match->step({.events = {{.kind = detail::OutsideEvent::Kind::rebuild}}});
  step(5);
  const std::span<const Contact> contacts = began.read();
  ASSERT_EQ(contacts.size(), 1U);
  EXPECT_EQ(contacts[0].entity, asker);
  EXPECT_EQ(contacts[0].other, ground);
  EXPECT_NEAR(contacts[0].normal.y, 1, 0.01);
  EXPECT_NEAR(contacts[0].speed, 6.8, 0.3);
  EXPECT_TRUE(ended.read().empty());

  world.add(asker, Velocity{0, 5, 0});
  step(5);
  EXPECT_EQ(ended.read().size(), 1U);
  EXPECT_TRUE(world.get<Touching>(asker)->others.empty());
}

TEST_F(Bodies, ABulletCrossesASensorAndBouncesOffAThinWall) {
  for (const float speed : {20.0F, 90.0F, 300.0F, 900.0F}) {
    const Vec3 sheet(0.02F, 2, 2);
    const Entity gate =
        world.spawn(Position{5, 0, speed}, Body{.kind = BodyKind::fixed, .size = sheet, .sensor = true});
    const Entity wall =
        world.spawn(Position{7, 0, speed}, Body{.kind = BodyKind::fixed, .size = sheet, .restitution = 0.1F});
    const Entity bullet = world.spawn(Position{0, 0, speed}, Velocity{speed, 0, 0}, pellet, Touching{});
    EventReader<Contact> began = world.listen<Contact>();
    step(25);
    const std::span<const Contact> contacts = began.read();
    ASSERT_GE(contacts.size(), 2U) << speed;
    EXPECT_EQ(contacts[0].other, gate);
    EXPECT_EQ(contacts[1].other, wall);
    EXPECT_NEAR(contacts[1].speed, speed, speed / 50);
    EXPECT_LT(at(bullet).x, 7);
    EXPECT_LT(world.get<Velocity>(bullet)->x, 0);
    world.destroy(bullet);
  }
}

TEST_F(Bodies, BulletsInFileDoNotStopEachOther) {
  const Entity first = world.spawn(Position{0.5F, 0, 0}, Velocity{60, 0, 0}, pellet);
  world.spawn(Position{}, Velocity{60, 0, 0}, pellet);
  step(60);
  EXPECT_NEAR(at(first).x, 60.5, 0.01);
}

TEST_F(Bodies, ARayFindsTheNearestSolidInItsMask) {
  world.spawn(Position{2, 0, 0}, Body{.kind = BodyKind::fixed, .sensor = true});
  const Entity near = world.spawn(Position{4, 0, 0}, Body{.kind = BodyKind::fixed, .group = 2});
  const Entity far = world.spawn(Position{8, 0, 0}, Body{.kind = BodyKind::fixed});
  step();
  const RayHit hit = physics().cast({.to = {20, 0, 0}}).value_or(RayHit{});
  EXPECT_EQ(hit.entity, near);
  EXPECT_NEAR(hit.distance, 3.5, 0.01);
  EXPECT_NEAR(hit.normal.x, -1, 0.01);
  EXPECT_EQ(physics().cast({.to = {20, 0, 0}, .mask = 1}).value_or(RayHit{}).entity, far);
  EXPECT_EQ(physics().cast({.to = {20, 0, 0}, .ignore = near}).value_or(RayHit{}).entity, far);
  EXPECT_FALSE(physics().cast({.to = {3, 0, 0}}));
}

TEST_F(Bodies, ANanIsNamedBeforeItSpreads) {
  const Entity below = world.spawn(Position{}, Body{});
  const Entity above = world.spawn(Position{0, 1, 0}, Body{});
  step();
  world.edit<Velocity>(above)->x = std::numeric_limits<float>::quiet_NaN();
  EXPECT_TRUE(failure().starts_with("physics: Velocity of entity " + std::to_string(above.id) + " is (nan, "));
  EXPECT_TRUE(std::isfinite(at(below).x));
}

TEST_F(Bodies, AnImpossibleBodyIsNamed) {
  const Entity weightless = world.spawn(Position{}, Body{.mass = 0});
  EXPECT_TRUE(failure().starts_with("physics: Body.mass of entity " + std::to_string(weightless.id) + " is 0"));
}

TEST_F(Bodies, ALoadedMatchRunsOnExactlyLikeARebuiltOne) {
  floor();
  Rng rng{7};
  std::vector<Entity> heap;
  for (int index = 0; index < 60; ++index) {
    const Position place{rng.between(-4, 4), 1 + static_cast<float>(index) / 3, rng.between(-4, 4)};
    heap.push_back(
        world.spawn(place, Body{.shape = static_cast<BodyShape>(index % 3), .size = {1, 1.5F, 1}}, Touching{}));
  }
  world.spawn(Position{20, 0.5F, 0}, Body{}, Touching{});
  world.spawn(Position{0, 3, 0}, Body{.size = {6, 0.2F, 2}}, Pivot{.anchor = {0, 3, 0}, .spring = 2});
  step(100);
  ASSERT_GT(world.count<Asleep>(), 0U);
  // These are still to be acted on when the checkpoint is taken.
  world.destroy(heap[0]);
  world.add(heap[1], Position{0, 9, 0});
  world.edit<Body>(heap[2])->mass = 5;
  world.emit(Impulse{.entity = heap[3], .push = {0, 9, 0}});
  world.spawn(Position{1, 12, 0}, ball);

  const std::unique_ptr<detail::Simulation> loaded = *detail::Simulation::create(sandbox, {});
  ASSERT_TRUE(loaded->load(match->save()));
  match->step({.events = {{.kind = detail::OutsideEvent::Kind::rebuild}}});
  loaded->step({});
  for (int tick = 0; tick < 300; ++tick) {
    ASSERT_EQ(loaded->hash(), match->hash()) << tick;
    match->step({});
    loaded->step({});
  }
  EXPECT_EQ(loaded->world().singleton<Physics>().body_count(), world.count<Body>());
}

}  // namespace
}  // namespace tickhall
