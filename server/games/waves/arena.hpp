// The level, and the ways through it.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <tickhall/flow_field.hpp>
#include <tickhall/level.hpp>

#include "games/waves/parts.hpp"

namespace tickhall::waves {

/// Fixed at set-up: a wrecked building stays in the way, so the paths never change.
struct Arena {
  static constexpr Kind tickhall_kind = Kind::resource;

  /// Refuses a level that cannot be played.
  static Result<Arena> from(Level level);

  /// Spawns a Piece, or nothing if the level has no such prefab.
  Entity spawn(Commands& commands, AssetId prefab, Vec3 at) const;

  /// Where a hero enters. Heroes who share a start stand round it.
  Vec3 start(int slot) const;

  /// Whether someone of a hero's width can walk there in a straight line.
  bool open_between(Vec3 from, Vec3 to) const;

  Level level;
  FlowField ground;  ///< Blocked by whatever is Solid, and solved for the generator.
  FlowField sight;   ///< Blocked by walls.
  Vec3 generator{0};
  std::vector<Vec3> starts;
};

/// Ways to any place. It keeps the last few fields that it solved, which changes no answer.
class Routes {
 public:
  static constexpr Kind tickhall_kind = Kind::resource;

  Vec3 direction(const Arena& arena, Vec3 from, Vec3 to);

 private:
  struct Route {
    std::optional<Cell> goal;
    FlowField field;
  };

  std::array<Route, 31> routes_;
};

/// Whether the arena is cleared and set up again on entering this screen.
constexpr bool sets_the_stage(Screen screen) { return screen <= Screen::countdown; }

}  // namespace tickhall::waves
