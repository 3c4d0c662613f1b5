// Where beams and projectiles start and go, for the server and for a client that shows them ahead of it.
#pragma once

#include <functional>

#include "collision/hit_shapes.hpp"
#include "collision/scenery.hpp"

namespace tickhall::detail::motion {

/// Finds what `mover` meets first on its way.
using Caster = std::function<std::optional<Impact>(const Convex& mover, Vector way)>;

std::optional<Impact> cast_at_scenery(const Scenery& scenery, const Convex& mover, Vector way, Entity ignored);

/// `camera` may be null.
Vector eyes_of(Vector position, const AimCamera* camera, double stature);

/// The way from `eyes` to what the crosshair is on, which differs from the aim for a camera over the shoulder.
Vector towards_crosshair(const Action& action, Vector eyes, Vector way, const AimCamera* camera, const Caster& cast);

inline Vector muzzle_of(const Action& action, Vector eyes, Vector way) {
  return eyes + axes_along(way) * within(action.muzzle, farthest);
}

struct Flight {
  Vector position{0};
  Vector velocity{0};

  /// Moves it on, and returns the way that it took.
  Vector advance(double gravity, double seconds);
  Quat rotation() const;
};

inline constexpr int most_projectiles_at_once = 16;

/// How one of a use's projectiles starts: at the muzzle, unless that is beyond a wall.
Flight launch_of(const Action& action, int number, Vector eyes, Vector way, const AimCamera* camera,
                 const Caster& cast);

}  // namespace tickhall::detail::motion
