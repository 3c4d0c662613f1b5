// Moves what has a Path, and keeps the scenery in step with the components.
#include "characters/playground.hpp"
#include "collision/path.hpp"
#include "game/last_steps.hpp"

namespace tickhall::detail {
namespace {

void complete_paths(Query<const Path, Not<Position>> placeless, Query<const Path, Not<Rotation>> unturned,
                    Commands& commands) {
  placeless.each([&](Entity entity, const Path&) { commands.add(entity, Position{}); });
  unturned.each([&](Entity entity, const Path& path) {
    if (path.spin != Vec3(0)) commands.add(entity, Rotation{});
  });
}

void follow_paths(Query<const Path, Position, Optional<Rotation>, Optional<Velocity>> movers, const Time& time) {
  movers.each([&](const Path& path, Position& position, Rotation* rotation, Velocity* velocity) {
    const auto at = [&](double tick) { return motion::pose_on(path, {position.vec()}, tick, time.rate); };
    const motion::Pose now = at(time.tick.value);
    if (velocity != nullptr) *velocity = Vec3(now.position - at(time.tick.value - 1.0).position) / time.step;
    if (rotation != nullptr && path.spin != Vec3(0)) rotation->value = now.rotation;
    position = Vec3(now.position);
  });
}

void update_scenery(SystemRun run, Rewind& rewind, const Time& time, Warnings warnings) {
  Playground& playground = playground_of(rewind);
  motion::Scenery& scenery = playground.scenery;
  scenery.follow(playground.game->world(), pack_of(playground.game->assets()));
  scenery.set_time(time.tick.value, time.rate);
  for (const Entity entity : scenery.reformed()) {
    const motion::Obstacle* obstacle = scenery.find(entity);
    if (obstacle != nullptr && obstacle->form.empty() && playground.game->world().has<Collider>(entity)) {
      warnings.add(
          playground.game->world().get<Collider>(entity)->mesh
              ? "a Collider has no form: its mesh is not one that the game has added with Assets::add_mesh, or loaded"
              : "a Collider has no form: give it a size, or give its entity a Model that the game has added or a "
                "Shape that is no torus or terrain");
    }
    // After a load every form is new, and so is every body.
    if (!run.rebuild) playground.reformed.push_back(entity);
  }
}

void check_colliders(Query<With<Collider>, Not<Position>> colliders, Query<With<Character>, Not<Position>> characters,
                     Query<With<Actions>, Not<Position>> actors, Rewind& rewind, Warnings warnings) {
  playground_of(rewind).reformed.clear();
  if (!colliders.empty() || !characters.empty() || !actors.empty())
    warnings.add("a Collider, a Character or Actions do nothing without a Position: give their entity one");
}

}  // namespace

void add_collider_systems(Game& game, const SystemOptions& early) {
  game.add_system(Phase::input, "tickhall.prepare_scenery", update_scenery, first_in(game.world(), Phase::input));
  game.add_system(Phase::physics, "tickhall.complete_paths", complete_paths, early);
  game.add_system(Phase::physics, "tickhall.follow_paths", follow_paths, early);
  // The first run is the one that a load concerns.
  game.add_system(
      Phase::physics, "tickhall.update_scenery",
      [](Rewind& rewind, const Time& time, Warnings warnings) { update_scenery({}, rewind, time, warnings); }, early);
  game.add_system(Phase::presentation, "tickhall.check_colliders", check_colliders);
}

}  // namespace tickhall::detail
