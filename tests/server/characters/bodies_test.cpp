// Characters beside rigid bodies and each other.
#include <gmock/gmock.h>

#include <tickhall/characters.hpp>
#include <tickhall/physics.hpp>

#include "game/simulation.hpp"

namespace tickhall::test {
namespace {

using detail::Simulation;

template <bool WithPhysics>
void set_up_yard(Game& game) {
  if (WithPhysics) add_physics(game);
  add_characters(game);
  game.assets().add_mesh("ramp", {{-3, 0, 3}, {3, 0, 3}, {3, 2, -3}, {-3, 2, -3}}, {0, 1, 2, 0, 2, 3});
  game.assets().add_model(
      "table", {{.size = {2, 0.2F, 2}, .position = {0, 1, 0}}, {.kind = ShapeKind::cylinder, .size = {0.2F, 2, 0.2F}}});
  game.world().spawn(Position{0, -0.5F, 0}, Shape{.size = {100, 1, 100}}, Collider{});
}

struct Yard {
  explicit Yard(bool with_physics = true)
      : game{"yard", with_physics ? set_up_yard<true> : set_up_yard<false>, ""},
        match(*Simulation::create(game, {})),
        world(match->world()) {}

  Entity walker(Vec3 feet, Vec2 stick) {
    return world.spawn(Position::of(feet + Vec3(0, 0.91F, 0)), Character{}, Input{.left = stick}, Touching{});
  }
  Vec3 place_after(int ticks, Entity entity) {
    while (ticks-- > 0) match->step({});
    return world.get<Position>(entity)->vec();
  }

  GameDefinition game;
  std::unique_ptr<Simulation> match;
  World& world;
};

TEST(Colliders, HoldUpBodiesWhetherShapeModelOrMesh) {
  Yard yard;
  yard.world.spawn(Position{10, 0, 0}, Model{AssetId("table")}, Collider{});
  yard.world.spawn(Position{20, 0, 0}, Collider{.mesh = AssetId("ramp")});
  yard.world.spawn(Shape{.size = {2, 1, 2}}, Collider{},
                   Path{.points = {{30, 0, 0}, {30, 4, 0}}, .once = true, .eased = true});
  const auto drop = [&](float x) {
    return yard.world.spawn(Position{x, 2, 0}, Body{.size = Vec3(0.4F), .friction = 2});
  };
  const std::array boxes{drop(0), drop(10.5F), drop(20), drop(30)};
  yard.place_after(240, boxes[0]);
  EXPECT_NEAR(yard.place_after(0, boxes[0]).y, 0.2, 0.02);
  EXPECT_NEAR(yard.place_after(0, boxes[1]).y, 1.3, 0.02);
  EXPECT_NEAR(yard.place_after(0, boxes[2]).y, 1.21 - yard.place_after(0, boxes[2]).z / 3, 0.02);
  EXPECT_NEAR(yard.place_after(0, boxes[3]).y, 4.7, 0.02);
}

TEST(Colliders, LetABodyBounceByItsOwnRestitution) {
  Yard yard;
  const Entity ball = yard.world.spawn(Position{0, 3, 0}, Body{.shape = BodyShape::sphere, .restitution = 0.9F});
  EXPECT_GT(yard.place_after(80, ball).y, 2);
}

TEST(Hitboxes, AddedEmptyLeaveNoPartOfAThingUnhittable) {
  Yard yard(false);
  const Entity table = yard.world.spawn(Position{10, 0, 0}, Model{AssetId("table")}, Collider{}, Hitboxes{});
  const Entity ramp = yard.world.spawn(Position{20, 0, 0}, Collider{.mesh = AssetId("ramp")}, Hitboxes{});
  const Entity wall = yard.world.spawn(Position{30, 1, 0}, Shape{}, Scale{4, 1, 1}, Collider{}, Hitboxes{});
  const Entity model = yard.world.spawn(Position{40, 0, 0}, Model{AssetId("table")}, Hitboxes{});
  yard.place_after(2, table);
  const auto under = [&](float x) {
    return yard.world.singleton<Rewind>().cast({}, {x, 5, 0}, {0, -1, 0}, 10).value_or(Sighting{}).entity;
  };
  EXPECT_EQ(under(10.8F), table);
  EXPECT_EQ(under(21), ramp);
  EXPECT_EQ(under(31.8F), wall);
  EXPECT_EQ(under(40.8F), model);
}

TEST(Characters, InASideViewKeepToTheirPlane) {
  Yard yard(false);
  const Entity hero = yard.world.spawn(
      Position{0, 0.91F, 0}, Character{.steering = Steering::side}, Input{},
      Actions{{{.control = On::right_trigger, .facing = Facing::left_stick, .impulse = {0, 0, -20}, .dash = 0.2F}}});
  yard.place_after(5, hero);
  yard.world.edit<Input>(hero)->right_trigger = 1;
  yard.world.emit(Impulse{hero, {0, 200, 500}});
  const Vec3 place = yard.place_after(60, hero);
  EXPECT_NEAR(place.x, 4, 0.01);
  EXPECT_NEAR(place.z, 0, 0.001);
}

TEST(Counters, KeepARestThatACheaperActionCanUse) {
  Yard yard(false);
  const Entity hero =
      yard.world.spawn(Position{}, Input{.right_trigger = 1}, Counters{{{8, 8, 5}}},
                       Actions{{{.control = On::a, .cost = 1}, {.control = On::right_trigger, .cost = 5}}});
  yard.place_after(3, hero);
  EXPECT_EQ(yard.world.get<Counters>(hero)->list[0].value, 3);
}

TEST(Colliders, TakeTheirBodyAlongWhenTheyChangeOrGo) {
  Yard yard;
  const Entity shelf = yard.world.spawn(Position{0, 1, 0}, Shape{.size = {2, 1, 2}}, Collider{});
  const Entity box = yard.world.spawn(Position{0, 4, 0}, Body{.size = Vec3(0.4F)});
  EXPECT_NEAR(yard.place_after(120, box).y, 1.7, 0.02);
  yard.world.add(shelf, Scale{1, 0.5F, 1});
  EXPECT_NEAR(yard.place_after(120, box).y, 1.45, 0.02);
  yard.world.remove<Collider>(shelf);
  EXPECT_NEAR(yard.place_after(120, box).y, 0.2, 0.02);
}

TEST(Characters, PushBodiesAndAreHeldUpByHeavyOnesWithACollider) {
  Yard yard;
  const Entity ball = yard.world.spawn(Position{0, 0.5F, -3}, Body{.shape = BodyShape::sphere});
  const Entity crate = yard.world.spawn(Position{10, 0.5F, -3}, Shape{}, Collider{}, Body{.mass = 20});
  const Entity rock = yard.world.spawn(Position{20, 0.5F, -3}, Shape{}, Collider{}, Body{.mass = 5000});
  const std::array walkers{yard.walker({0, 0, 0}, {0, 1}), yard.walker({10, 0, 0}, {0, 1}),
                           yard.walker({20, 0, 0}, {0, 1})};
  EXPECT_LT(yard.place_after(120, walkers[0]).z, -13.5);
  EXPECT_LT(yard.place_after(0, ball).z, -8);
  EXPECT_LT(yard.place_after(0, crate).z, -4.5);
  EXPECT_GT(yard.place_after(0, walkers[1]).z, yard.place_after(0, crate).z);
  EXPECT_NEAR(yard.place_after(0, rock).z, -3, 0.05);
  EXPECT_NEAR(yard.place_after(0, walkers[2]).z, -2.1, 0.06);
}

TEST(Characters, ReportEachContactOnceWithOrWithoutPhysics) {
  for (const bool with_physics : {false, true}) {
    Yard yard(with_physics);
    const Entity wall = yard.world.spawn(Position{0, 1, -4}, Shape{.size = {4, 2, 1}}, Collider{}, Touching{});
    const Entity ann = yard.walker({0, 0, 0}, {0, 1});
    yard.place_after(5, ann);
    EventReader<Contact> begun = yard.world.listen<Contact>();
    EventReader<ContactEnded> ended = yard.world.listen<ContactEnded>();
    yard.place_after(120, ann);
    const std::span<const Contact> contacts = begun.read();
    ASSERT_EQ(contacts.size(), 2U);
    const Contact& own = contacts[contacts[0].entity == ann ? 0 : 1];
    EXPECT_EQ(own.other, wall);
    EXPECT_NEAR(own.speed, 7, 0.01);
    EXPECT_EQ(own.normal, Vec3(0, 0, 1));
    EXPECT_TRUE(ended.read().empty());
    yard.world.add(ann, Input{.left = {0, -1}});
    yard.place_after(10, ann);
    EXPECT_EQ(ended.read().size(), 2U);
  }
}

TEST(Characters, SetOffSensorsAndStopRays) {
  Yard yard;
  const Entity goal = yard.world.spawn(Position{0, 1, -4}, Body{.kind = BodyKind::fixed, .sensor = true}, Touching{});
  const Entity ann = yard.walker({0, 0, 0}, {0, 1});
  yard.place_after(35, ann);
  EXPECT_EQ(*yard.world.get<Touching>(goal), Touching{{ann}});
  const Vec3 place = yard.place_after(30, ann);
  EXPECT_EQ(*yard.world.get<Touching>(goal), Touching{});
  EXPECT_EQ(yard.world.singleton<Physics>().cast({place + Vec3(5, 0, 0), place}).value().entity, ann);
}

TEST(Characters, DoNotWalkThroughEachOther) {
  Yard yard(false);
  const Entity ann = yard.walker({0, 0, 3}, {0, 1});
  const Entity bob = yard.walker({0, 0, -3}, {0, -1});
  EXPECT_GT(yard.place_after(180, ann).z - yard.place_after(0, bob).z, 0.45);
  EXPECT_EQ(std::ranges::count(yard.world.get<Touching>(ann)->others, bob), 1);
}

TEST(Characters, SayWhatIsMissingOrNotANumber) {
  const GameDefinition forgetful{"forgetful", [](Game& game) { game.world().spawn(Position{}, Character{}); }, ""};
  EXPECT_THAT(Simulation::create(forgetful, {}).error().message, testing::HasSubstr("call add_characters(game)"));
  Yard yard;
  yard.walker({NAN, 0, 0}, {});
  EXPECT_THAT([&] { yard.match->step({}); }, testing::ThrowsMessage<UsageError>(testing::HasSubstr("must be finite")));
}

}  // namespace
}  // namespace tickhall::test
