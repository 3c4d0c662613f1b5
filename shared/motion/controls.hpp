// What an avatar's controls say in one tick.
#pragma once

#include <tickhall/character_data.hpp>

#include "collision/maths.hpp"

namespace tickhall::detail::motion {

struct Controls {
  Input input;
  const Aim* aim = nullptr;
  const Pointer* pointer = nullptr;

  /// A trigger or a stick that was held stays so a little longer, so that a trembling finger presses only once.
  bool holds(On control, bool was_held) const;

  /// With a length of 1, from the angles as they are replicated. Only with an `aim`.
  Vector heading() const;
  Vector aim_direction() const;
  /// Where the left stick leads, with a length of at most 1.
  Vector steered(Steering steering) const;
};

}  // namespace tickhall::detail::motion
