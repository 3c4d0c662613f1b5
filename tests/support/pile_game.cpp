#include "support/pile_game.hpp"

#include <tickhall/physics.hpp>

namespace tickhall::test {
namespace {

constexpr float pit_width = 24;

Body any_body(Random& random) {
  const float width = random.between(0.3F, 0.9F);
  Body body{.size = Vec3(width),
            .mass = random.between(0.5F, 4),
            .friction = random.between(0.4F, 0.9F),
            .restitution = random.between(0, 0.4F),
            .damping = 0.1F,
            .spin_damping = 0.5F};
  switch (random.below(4)) {
    case 0:
      body.shape = BodyShape::sphere;
      break;
    case 1:
      body.shape = BodyShape::capsule;
      body.size.y *= 2;
      break;
    case 2:
      body.size *= Vec3(2, 0.4F, 1);
      break;
    default:
      body.size *= Vec3(1, random.between(0.7F, 1.3F), random.between(0.7F, 1.3F));
  }
  return body;
}

}  // namespace

void set_up_pile(Game& game) {
  add_physics(game);
  World& world = game.world();
  const auto wall = [&](Vec3 at, Vec3 size) {
    world.spawn(Position{at.x, at.y, at.z}, Body{.kind = BodyKind::fixed, .size = size, .restitution = 0.6F});
  };
  wall({0, -1, 0}, {2 * pit_width, 2, 2 * pit_width});
  for (const float side : {-1.0F, 1.0F}) {
    wall({side * (pit_width / 2 + 1), 5, 0}, {2, 10, pit_width});
    wall({0, 5, side * (pit_width / 2 + 1)}, {pit_width, 10, 2});
    world.spawn(Position{side * 5, 0.7F, 0}, Body{.kind = BodyKind::kinematic, .size = {9, 1.2F, 0.4F}},
                Spin{0, side * 1.5F, 0});
  }
  Random& random = world.singleton<Random>();
  for (int made = 0; made < 400; ++made)
    world.spawn(Position{random.between(-9, 9), random.between(2, 12), random.between(-4, 4)}, any_body(random));
}

}  // namespace tickhall::test
