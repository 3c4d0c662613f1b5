// The code of docs/physics.md, and tests that run it.
#include <gtest/gtest.h>

#include <tickhall/physics.hpp>
#include <tickhall/testkit.hpp>

using namespace tickhall;

namespace manual::physics {
namespace {

void set_up(Game& game) {
  add_physics(game);
  game.world().spawn(Position{0, -1, 0}, Body{.kind = BodyKind::fixed, .size = {40, 2, 40}});
  game.world().spawn(Position{0, 5, 0}, Body{.shape = BodyShape::sphere}, Shape{.kind = ShapeKind::sphere});
}

void break_on_hard_hits(Events<Contact> contacts, Commands& commands) {
  for (const Contact& contact : contacts) {
    if (contact.speed > 10) commands.destroy(contact.entity);
  }
}

bool sees(const Physics& physics, Entity watcher, Vec3 eye, Vec3 target) {
  return !physics.cast({.from = eye, .to = target, .ignore = watcher});
}

void set_up_with_breaking(Game& game) {
  set_up(game);
  game.add_system(Phase::scoring, "break_on_hard_hits", break_on_hard_hits);
}

TEST(Physics, OnlyALongFallBreaksACrate) {
  TestMatch match({"crates", set_up_with_breaking});
  const Entity low = match.world().spawn(Position{5, 2, 0}, Body{}, Touching{});
  const Entity high = match.world().spawn(Position{-5, 20, 0}, Body{}, Touching{});
  match.step(180);
  EXPECT_TRUE(match.world().alive(low));
  EXPECT_FALSE(match.world().alive(high));

  const Physics& physics = match.world().singleton<Physics>();
  EXPECT_FALSE(sees(physics, low, {5, 0.5F, 0}, {-5, 0.5F, 0})) << "the ball lies between";
  EXPECT_TRUE(sees(physics, low, {5, 0.5F, 0}, {5, 0.5F, 9}));
}

}  // namespace
}  // namespace manual::physics
