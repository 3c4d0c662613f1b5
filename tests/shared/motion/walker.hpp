// One character in a world of colliders, without a game around it.
#pragma once

#include <tickhall/input.hpp>

#include "motion/acting.hpp"

namespace tickhall::test {

struct Walker {
  void step(const PadState& pad = {}, int ticks = 1) {
    for (; ticks > 0; --ticks) {
      if (std::exchange(counted, world.size()) != world.size() || restless)
        scenery.follow(world, detail::pack_of(assets));
      scenery.set_time(++tick, rate);
      for (const auto& use : detail::motion::step_actor({{}, &character, nullptr, &actions}, {detail::input_from(pad)},
                                                        scenery, state, nullptr))
        ++uses.at(use.key.action);
    }
  }

  Entity solid(Vec3 centre, Vec3 size, ShapeKind kind = ShapeKind::box, Quat turn = {1, 0, 0, 0}) {
    return world.spawn(Position::of(centre), Rotation{turn}, Shape{kind, size}, Collider{});
  }
  Entity floor() { return solid({0, -0.5F, 0}, {400, 1, 400}); }

  Vec3 feet() const { return body().position - Vec3(0, character.height * body().stature / 2 + 0.01F, 0); }
  const CharacterState& body() const { return state.body; }

  World world;
  Assets assets;
  Character character;
  Actions actions;
  detail::motion::Scenery scenery;
  detail::motion::ActorState state{{.position = {0, 0.91F, 0}}};
  std::array<int, 8> uses{};
  /// Whether colliders are written to between steps.
  bool restless = false;
  std::size_t counted = 0;
  int tick = 0;
  int rate = 60;
};

}  // namespace tickhall::test
