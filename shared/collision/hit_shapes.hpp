// An entity's Hitboxes in one pose, and what a shot does to them.
#pragma once

#include <optional>

#include <tickhall/character_data.hpp>

#include "collision/convex.hpp"

namespace tickhall::detail::motion {

struct Target {
  Entity entity;
  const Hitboxes* hitboxes = nullptr;
  Pose pose;
  double stature = 1;

  /// Nothing for a kind that is not convex.
  std::optional<Convex> shape(std::size_t part) const;
  /// No point of it is further from its position.
  double reach() const;
};

/// What a shot met: a target, or scenery.
struct Impact {
  Entity entity;
  std::uint8_t part = 0;
  double share = 1;
  Vector point{0};
  Vector normal{0};
};

/// Replaces `first` if `mover` meets the target sooner on its way. One that starts inside meets it at once.
void try_target(const Convex& mover, Vector way, const Target& target, std::optional<Impact>& first);

/// Where a rider is drawn, given that its carrier is drawn in a later pose than it belongs to.
inline Vector carried_along(Vector rider, const Pose& then, const Pose& drawn, double share) {
  return rider + (then.carry(rider, drawn) - rider) * within(share, 0, 1);
}

}  // namespace tickhall::detail::motion
