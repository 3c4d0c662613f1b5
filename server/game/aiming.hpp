// Puts players' aims, pointers and sights into the world.
#pragma once

#include <tickhall/ecs.hpp>

#include "base/tick_input.hpp"

namespace tickhall::detail {

/// Writes only what differs, so that a player at rest counts as no change.
void apply_aim(World& world, Entity avatar, const SeatInput& input);

}  // namespace tickhall::detail
