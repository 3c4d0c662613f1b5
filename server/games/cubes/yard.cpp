// The floor, its walls, the 900 cubes and the HUD.
#include <string>

#include "parts.hpp"

namespace tickhall::cubes {
namespace {

constexpr int cubes_per_side = 30;
constexpr Vec3 cube_size(0.5F);
constexpr float yard_width = 38;
constexpr Colour resting = rgb(0xe9eef5);
constexpr Colour disturbed = rgb(0xff6b4a);

void build_floor_and_walls(World& world) {
  constexpr Vec3 floor(yard_width, 2, yard_width);
  world.spawn(Position{0, -1, 0}, Body{.kind = BodyKind::fixed, .size = floor + Vec3(8, 0, 8)},
              Shape{.size = floor, .colour = rgb(0x46618a), .pattern = Pattern::checker});
  world.spawn(Position{0, -9, 0}, Shape{.kind = ShapeKind::terrain, .size = {260, 10, 260}, .colour = rgb(0x33476b)});
  // Only a rim is drawn of walls that are far too high to throw anything over.
  for (const Vec3 out : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
    const Vec3 along = Vec3(1, 0, 1) - glm::abs(out);
    world.spawn(Position::of(out * (yard_width / 2 + 2)),
                Body{.kind = BodyKind::fixed, .size = along * yard_width + Vec3(4, 400, 4), .friction = 0});
    world.spawn(Position::of(out * (yard_width / 2 + 0.2F)),
                Shape{.size = along * (yard_width + 0.4F) + Vec3(0.4F, 0.8F, 0.4F),
                      .colour = rgb(0x74d8ff),
                      .finish = Finish::neon});
  }
}

void lay_cubes(World& world) {
  constexpr float middle = (cubes_per_side - 1) / 2.0F;
  for (int row = 0; row < cubes_per_side; ++row) {
    for (int column = 0; column < cubes_per_side; ++column) {
      world.spawn(Cube{},
                  Position{static_cast<float>(column) - middle, cube_size.y / 2, static_cast<float>(row) - middle},
                  Rotation{}, Body{.size = cube_size, .mass = 0.5F, .spin_damping = 0.3F}, Asleep{},
                  Shape{.size = cube_size, .colour = resting});
    }
  }
}

void tint(Added<Cube, Asleep> settled, Added<Cube, Not<Asleep>> woken, Query<Shape> shapes) {
  for (const auto& [cube] : settled) shapes.edit<Shape>(cube)->colour = resting;
  for (const auto& [cube] : woken) shapes.edit<Shape>(cube)->colour = disturbed;
}

void count_moving(Query<Cube, Not<Asleep>> moving, Query<Text, Tally> tallies) {
  tallies.each([&](Text& text) { text.text = std::to_string(moving.count()) + " moving"; });
}

}  // namespace

void add_yard(Game& game) {
  World& world = game.world();
  build_floor_and_walls(world);
  lay_cubes(world);
  world.spawn(Sky{.top = rgb(0x16264a), .horizon = rgb(0x5d7db0), .fog_start = 25, .fog_end = 110});
  world.spawn(Camera{.offset = {0, 20, 29}, .look_at = {0, 0, 3}, .field_of_view = 50});
  world.spawn(OnScreen{Anchor::top_right}, Tally{}, Text{.size = 26, .colour = disturbed, .align = Align::centre},
              Panel{.size = {190, 0}});
  world.spawn(OnScreen{Anchor::bottom}, Text{.text = "[LS] Roll     [A] Hover and blow     [B] Gather", .size = 20},
              Panel{});

  game.add_system(Phase::presentation, "tint", tint);
  game.add_system(Phase::presentation, "count_moving", count_moving, {.every = 15});

  const auto in_yard = [](const Position& place) {
    return std::abs(place.x) < yard_width / 2 + 0.5F && std::abs(place.z) < yard_width / 2 + 0.5F && place.y > -0.5F;
  };
  game.add_rule<Position, Cube>("cubes stay in the yard", in_yard);
  game.add_rule<Position, With<Player>>("players stay in the yard", in_yard);
  game.add_rule<Position, Cube, Asleep>("no cube sleeps in the air",
                                        [](const Position& place) { return place.y < 12; });
  game.add_rule<Shape, Cube, Optional<Asleep>>("a cube's colour tells whether it rests",
                                               [](const Shape& shape, const Asleep* asleep) {
                                                 return shape.colour == (asleep != nullptr ? resting : disturbed);
                                               });
}

}  // namespace tickhall::cubes
