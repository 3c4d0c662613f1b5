// Builds the level, and sets it up again for each round.
#include "games/waves/arena.hpp"

#include <algorithm>

#include "games/waves/built_in_levels.hpp"

namespace tickhall::waves {
namespace {

LevelFile chosen_level(Game& game) {
  std::vector<std::string> names;
  for (const BuiltInLevel& level : built_in_levels()) names.emplace_back(level.name);
  const std::string name = game.choice("arena", names);
  if (game.level()) return *game.level();
  return {name + ".json", std::string(std::ranges::find(built_in_levels(), name, &BuiltInLevel::name)->text)};
}

template <class T>
T or_refuse(Result<T> result) {
  if (!result) throw UsageError(result.error().message);
  return *std::move(result);
}

void build_scenery(World& world, const Level& level) {
  const Grid& grid = level.grid();
  const Vec3 size = Vec3(grid.columns, 0, grid.rows) * grid.cell_size;
  level.find(AssetId("sky"))->spawn(world, Vec3(0));
  level.find(AssetId("outside"))->spawn(world, Vec3(0));
  const Entity floor = level.find(AssetId("floor"))->spawn(world, Vec3(0));
  if (auto* shape = world.edit<Shape>(floor)) shape->size = size + Vec3(0, shape->size.y, 0);
  if (auto* body = world.edit<Body>(floor)) body->size = size + Vec3(0, body->size.y, 0);

  // Nobody walks off a map that has no wall round it.
  for (const Vec3 side : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
    const Vec3 fence = size + Vec3(0, 20, 0);
    world.spawn(Position::of(side * size), Solid{fence}, Body{.kind = BodyKind::fixed, .size = fence});
  }
  for (const Placement& placement : level.placements()) {
    if (level.prefab(placement).has<Wall>()) level.prefab(placement).spawn(world, grid.centre(placement.cell));
  }
}

void set_the_stage(Events<ScreenChanged> changes, Query<Piece> pieces, const Arena& arena, Commands& commands) {
  if (changes.empty() || !sets_the_stage(changes.back().to)) return;
  pieces.each([&](Entity piece) { commands.destroy(piece); });
  for (const Placement& placement : arena.level.placements()) {
    const Prefab& prefab = arena.level.prefab(placement);
    if (!prefab.has<Wall>()) arena.spawn(commands, prefab.id(), arena.level.grid().centre(placement.cell));
  }
}

void add_toppings(Query<Topping, const Position, Not<Attached>> bases, const Arena& arena, Commands& commands) {
  bases.each([&](Entity base, Topping& topping, const Position& position) {
    const Prefab* prefab = topping.entity ? nullptr : arena.level.find(topping.prefab);
    if (prefab == nullptr) return;
    Attached attached = prefab->has<Attached>() ? *prefab->get<Attached>() : Attached{};
    attached.parent = base;
    attached.ends_with_parent = true;
    topping.entity = prefab->spawn(commands, position.vec());
    commands.add(topping.entity, attached);
  });
}

void remove_orphans(Query<const Belongs> belongings, Query<const Position> owners, Commands& commands) {
  belongings.each([&](Entity entity, const Belongs& belongs) {
    if (!owners.contains(belongs.to)) commands.destroy(entity);
  });
}

}  // namespace

void add_arena(Game& game) {
  const LevelFile defaults{"prefabs.json", std::string(default_prefabs())};
  auto& arena = game.world().singleton<Arena>();
  arena = or_refuse(Arena::from(or_refuse(Level::load(game.world(), game.assets(), defaults, chosen_level(game)))));
  build_scenery(game.world(), arena.level);

  game.add_system(Phase::input, "set_the_stage", set_the_stage);
  game.add_system(Phase::presentation, "remove_orphans", remove_orphans);
  game.add_system(Phase::presentation, "add_toppings", add_toppings);
}

}  // namespace tickhall::waves
