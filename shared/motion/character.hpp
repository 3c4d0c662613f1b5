// One tick of a character: the rule that both the server and a predicting client run.
#pragma once

#include <optional>

#include "motion/controls.hpp"
#include "motion/mover.hpp"

namespace tickhall::detail::motion {

/// Metres a second. More is clamped.
inline constexpr double fastest = 1000;

struct Walker {
  Entity entity;
  const Character* character = nullptr;
  /// Null unless it steers by one.
  const Motion* motion = nullptr;
  /// From the actions that are held.
  double pace = 1;
  std::optional<Vec3> drift;
};

struct Stride {
  bool jumped = false;
  bool landed = false;
};

/// The scenery's time is the tick that is being computed. `bumps` may be null.
Stride step_character(const Walker& walker, const Controls& controls, const Scenery& scenery, CharacterState& state,
                      std::vector<Bump>* bumps);

/// Where the ground was when the character last stood on it, unless that has a Path.
inline Pose ground_pose(const CharacterState& state) {
  return {state.ground_position, Turn(state.ground_turn_w, Vector(state.ground_turn))};
}

/// The turn about y that faces the way in which it was last steered.
Quat facing_of(const CharacterState& state);

}  // namespace tickhall::detail::motion
