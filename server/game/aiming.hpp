// Puts players' aims and pointers into the world.
#pragma once

#include <tickhall/ecs.hpp>
#include <tickhall/pad.hpp>

namespace tickhall::detail {

/// Writes only what differs, so that a player at rest counts as no change.
void apply_aim(World& world, Entity avatar, const PadState& pad);

}  // namespace tickhall::detail
