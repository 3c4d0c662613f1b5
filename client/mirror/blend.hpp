// Which snapshots an entity is drawn from.
#pragma once

#include <tickhall/tick.hpp>

namespace tickhall::detail {

/// Its values in two ticks, which may be the same or in either order, blended or continued to `moment`.
struct Blend {
  Tick from;
  Tick to;
  double moment = 0;
};

}  // namespace tickhall::detail
