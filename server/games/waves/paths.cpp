// Checks a level and finds the ways through it.
#include "games/waves/arena.hpp"

namespace tickhall::waves {
namespace {

Result<Cell> find_generator(const Level& level) {
  std::optional<Cell> found;
  for (const Placement& placement : level.placements()) {
    const Prefab& prefab = level.prefab(placement);
    if (!prefab.has<Generator>()) continue;
    if (found) return level.fault(placement, "a second generator; a level has exactly one");
    if (!prefab.has<Health>() || !prefab.has<Defender>())
      return level.fault(placement, "the generator needs the components Health and Defender");
    found = placement.cell;
  }
  if (!found) return level.fault("the map has no generator; add a 9");
  return *found;
}

Status check_paths(const Arena& arena) {
  bool spawns = false;
  for (const Placement& placement : arena.level.placements()) {
    const Prefab& prefab = arena.level.prefab(placement);
    spawns |= prefab.has<Spawner>();
    const bool walks = prefab.has<Spawner>() || prefab.has<Enemy>() || prefab.has<PlayerStart>();
    if (walks && !arena.ground.distance(placement.cell))
      return arena.level.fault(placement, "this " + prefab.name() + " has no path to the generator; open a way");
  }
  if (arena.starts.empty()) return arena.level.fault("the map has no player start; add a 3");
  if (!spawns) return arena.level.fault("the map has no spawner; add a 7");
  return {};
}

}  // namespace

Result<Arena> Arena::from(Level level) {
  const Result<Cell> goal = find_generator(level);
  if (!goal) return goal.error();
  const Grid grid = level.grid();
  Arena arena{std::move(level), FlowField(grid), FlowField(grid), grid.centre(*goal)};
  for (const Placement& placement : arena.level.placements()) {
    const Prefab& prefab = arena.level.prefab(placement);
    if (prefab.has<Solid>()) arena.ground.set_cost(placement.cell, FlowField::blocked);
    if (prefab.has<Wall>()) arena.sight.set_cost(placement.cell, FlowField::blocked);
    if (prefab.has<PlayerStart>()) arena.starts.push_back(grid.centre(placement.cell));
  }
  arena.ground.solve({&*goal, 1});
  if (const Status status = check_paths(arena); !status) return status.error();
  return arena;
}

Entity Arena::spawn(Commands& commands, AssetId prefab, Vec3 at) const {
  const Prefab* found = level.find(prefab);
  if (found == nullptr) return {};
  const Entity entity = found->spawn(commands, at);
  commands.add(entity, Piece{});
  return entity;
}

Vec3 Arena::start(int slot) const {
  const auto number = static_cast<std::size_t>(slot);
  const float aside = number < starts.size() ? 0 : level.grid().cell_size / 4;
  return starts[number % starts.size()] + compass(2.4F * static_cast<float>(slot)) * aside;
}

bool Arena::open_between(Vec3 from, Vec3 to) const {
  const Vec3 way = towards(from, to);
  const Vec3 shoulder = Vec3(-way.z, 0, way.x) * 0.35F;
  return ground.in_sight(from + shoulder, to + shoulder) && ground.in_sight(from - shoulder, to - shoulder);
}

Vec3 Routes::direction(const Arena& arena, Vec3 from, Vec3 to) {
  if (arena.open_between(from, to)) return towards(from, to);
  const Cell goal = arena.level.grid().cell_at(to);
  Route& route = routes_[arena.level.grid().index(goal) % routes_.size()];
  if (route.goal != goal) {
    route.goal = goal;
    route.field = arena.ground;
    route.field.solve({&goal, 1});
  }
  return route.field.direction(from);
}

}  // namespace tickhall::waves
