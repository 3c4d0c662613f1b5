// The map. Red's half is listed, and Blue's is the same turned round.
#include <algorithm>

#include <tickhall/physics.hpp>

#include "parts.hpp"

namespace tickhall::arena {
namespace {

constexpr Colour stone = rgb(0xdfe3ea);
constexpr Colour slate = rgb(0x66758f);

/// Of what stands on the ground there, for finding ways.
float height_at(const World& world, Vec3 spot) {
  float highest = 0;
  world.each<const Position, const Rotation, const Shape, Not<Body>>(
      [&](const Position& centre, const Rotation& turn, const Shape& shape) {
        const Vec3 own = glm::conjugate(turn.value) * (spot - centre) / (shape.size + 0.2F);
        if (std::max(std::abs(own.x), std::abs(own.z)) > 0.5F || centre.y - shape.size.y / 2 > 2) return;
        highest = std::max(highest, centre.y + shape.size.y * (shape.kind == ShapeKind::wedge ? own.z : 0.5F));
      });
  return highest;
}

void build_half(World& world, Ground& ground, int team) {
  const Quat turn = team == 1 ? Quat(1, 0, 0, 0) : Quat(0, 0, 1, 0);
  const Colour colour = colour_of(team);
  const Colour tint = team == 1 ? rgb(0xf0cfc6) : rgb(0xc6dcf4);
  const auto block = [&](Vec3 centre, Vec3 size, Colour paint, Pattern pattern = Pattern::outline,
                         ShapeKind kind = ShapeKind::box) {
    return world.spawn(Position::of(turn * centre), Rotation{turn}, Shape{kind, size, paint, Finish::matte, pattern},
                       Collider{});
  };
  block({0, -0.5F, 12.5F}, {50, 1, 25}, rgb(0x9aa3b2), Pattern::grid);
  world.add(block({0, 2, 25.5F}, {52, 4, 1}, tint, Pattern::bricks), Collider{.size = {52, 90, 1}});
  world.add(block({25.5F, 2, 0}, {1, 4, 50}, slate, Pattern::bricks), Collider{.size = {1, 90, 50}});
  block({0, 1.5F, 18}, {9, 3, 1}, stone);
  block({0, 3.2F, 18}, {9.2F, 0.4F, 1.2F}, colour);
  block({20, 1.5F, 0}, {10, 3, 16}, stone, Pattern::bricks);
  block({20, 1.5F, -13}, {6, 3, 10}, gold, Pattern::stripes, ShapeKind::wedge);
  for (int step = 1; step < 10; ++step) {
    const float height = 0.3F * static_cast<float>(step);
    block({20, height / 2, 13.7F - 2 * height}, {6, height, 0.6F}, stone);
  }
  block({10.7F, 5.8F, 0}, {14.4F, 0.4F, 3}, slate);
  block({9, 2.8F, 0}, {1.4F, 5.6F, 1.4F}, stone);
  block({15.5F, 3.6F, -4.5F}, {1, 1.2F, 5}, slate);
  block({9.5F, 0.6F, 7.5F}, {3, 1.2F, 1}, colour);
  block({-10.5F, 1.1F, 11}, {1, 2.2F, 4}, stone);
  block({12.5F, 1.1F, 19.5F}, {3, 2.2F, 1}, stone);
  if (!ground.autostart) block({-2, 1.1F, 6.5F}, {4, 2.2F, 1}, stone);
  const Entity lift = block({13.4F, 0, 3.1F}, {3, 6.4F, 3}, gold, Pattern::stripes);
  world.add(lift,
            Path{{turn * Vec3(13.4F, -3.1F, 3.1F), turn * Vec3(13.4F, 2.8F, 3.1F)}, 2.5F, 1.5F, false, false, true});
  const Entity pad = block({12, 0.05F, -5}, {2, 0.1F, 2}, rgb(0x5df2c8), Pattern::plain, ShapeKind::cylinder);
  world.add(pad, Collider{.launch = turn * Vec3(0, 18, 4.3F)}, Emitter{rgb(0x5df2c8), 25, {}, {0, 4, 0}, 1, 0.16F});
  for (const Vec3 place :
       {Vec3(-14, 0.55F, 15), Vec3(-14.3F, 0.55F, 16.3F), Vec3(-14.1F, 1.66F, 15.6F), Vec3(7, 0.55F, 14.5F)}) {
    world.spawn(Position::of(turn * place), Collider{}, Hitboxes{}, Body{.mass = 25}, Asleep{},
                Shape{ShapeKind::box, Vec3(1.1F), rgb(0xd08a45), Finish::matte, Pattern::outline});
  }
  for (const Vec3 place : {Vec3(21.5F, 3.8F, 0.5F), Vec3(-12.5F, 0.8F, 11.5F)}) {
    ground.spots.push_back(turn * place);
    world.spawn(HealthPack{}, Position::of(turn * place), Model{AssetId("cross"), rgb(0x4dff88)},
                Glow{1, rgb(0x4dff88)}, Animation{AssetId("spin")});
  }
  for (const Vec3 place :
       {Vec3(0, 0, 20), Vec3(12.5F, 0, 21.5F), Vec3(9.5F, 0, 9.5F), Vec3(6.5F, 0, 0), Vec3(-2, 0, 8.5F)})
    ground.spots.push_back(turn * place + Vec3(0, 0.8F, 0));
}

}  // namespace

void add_map(Game& game, Ground& ground) {
  World& world = game.world();
  world.spawn(Sky{rgb(0x2f6fd0), rgb(0xcfe3f2), 40, 220, {-0.5F, 0.75F, 0.35F}, rgb(0xc0b49c), rgb(0xb4bfd8)});
  world.spawn(Position{}, Camera{.offset = {-13, 13, 27}, .look_at = {2, 0, 0}});
  world.spawn(Position{0, 5.8F, 0}, Collider{}, Path{.spin = {0, 25, 0}},
              Shape{ShapeKind::cylinder, {7, 0.5F, 7}, gold, Finish::matte, Pattern::checker});
  for (const int team : {1, 2}) build_half(world, ground, team);

  FlowField open(Grid{50, 50});
  std::vector<float> heights(open.grid().size());
  for (std::size_t cell = 0; cell < heights.size(); ++cell)
    heights[cell] = height_at(world, open.grid().centre(open.grid().cell(cell)));
  for (std::size_t cell = 0; cell < heights.size(); ++cell) {
    const auto [column, row] = open.grid().cell(cell);
    for (const Cell next : {Cell{column - 1, row}, {column + 1, row}, {column, row - 1}, {column, row + 1}}) {
      if (!open.grid().contains(next) || std::abs(heights[open.grid().index(next)] - heights[cell]) > 0.7F)
        open.set_cost({column, row}, FlowField::blocked);
    }
  }
  for (const Vec3 spot : ground.spots) ground.ways.emplace_back(open).solve(std::array{open.grid().cell_at(spot)});
}

}  // namespace tickhall::arena
