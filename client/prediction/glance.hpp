// Tells the server what a player is looking at, so that it can find their shots' targets where they were drawn.
#pragma once

#include <tickhall/ecs.hpp>
#include <tickhall/pad.hpp>

#include "base/glance.hpp"
#include "mirror/mirror.hpp"

namespace tickhall::detail {

/// For a world that is shown at `shown_tick`, with the avatar at `own_tick`. It has a target only if `aimed`.
Glance glance_of(const World& world, const Mirror& mirror, Entity avatar, const PadState& pad, bool aimed,
                 double shown_tick, double own_tick);

}  // namespace tickhall::detail
