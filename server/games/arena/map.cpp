// The map, which is art/map.glb, and the ways through it.
#include <algorithm>

#include <tickhall/level.hpp>
#include <tickhall/physics.hpp>

#include "parts.hpp"

namespace tickhall::arena {
namespace {

constexpr const char* prefabs = R"({"prefabs": {
  "crate": {"Collider": {"size": [1.1, 1.1, 1.1]}, "Hitboxes": {}, "Body": {"mass": 25}, "Asleep": {}},
  "health": {"HealthPack": {}, "Model": {"asset": "cross", "colour": "#4dff88"}, "Glow": {"colour": "#4dff88"},
             "Animation": {"clip": "spin"}},
  "pad": {"Emitter": {"colour": "#5df2c8", "rate": 25, "velocity": [0, 4, 0], "size": 0.16}}
}})";

/// Of what stands on the ground there, for finding ways.
float height_at(const World& world, Vec3 spot) {
  float highest = 0;
  world.each<const Position, Optional<const Rotation>, const Collider, Optional<const Path>, Not<Body>>(
      [&](const Position& centre, const Rotation* turn, const Collider& solid, const Path* path) {
        const Vec3 own =
            glm::conjugate(turn != nullptr ? turn->value : Rotation{}.value) * (spot - centre) / (solid.size + 0.2F);
        if (std::max(std::abs(own.x), std::abs(own.z)) > 0.5F || centre.y - solid.size.y / 2 > 2) return;
        const float top = centre.y + solid.size.y * (solid.kind == ShapeKind::wedge ? own.z : 0.5F);
        // A lift may be up.
        highest = std::max(highest, path != nullptr ? solid.size.y : top);
      });
  return highest;
}

}  // namespace

void add_map(Game& game, Ground& ground) {
  World& world = game.world();
  world.spawn(Sky{rgb(0x2f6fd0), rgb(0xcfe3f2), 30, 190, {-0.5F, 0.75F, 0.35F}, rgb(0xd0c2a8), rgb(0xaab6d2)});
  world.spawn(Position{}, Camera{.offset = {-13, 13, 27}, .look_at = {2, 0, 0}});
  const Result<Level> level = Level::load(game, {"arena's prefabs", prefabs}, {"art/map.glb"});
  if (!level) throw UsageError(level.error().message);
  for (const LevelObject& object : level->objects()) {
    if (object.name.starts_with("health") || object.name.starts_with("cover")) ground.spots.push_back(object.position);
    const bool left_out = ground.autostart && object.name.starts_with("screen");
    if (object.prefab && !left_out) object.prefab->spawn(world, object.position);
  }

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
