// The systems that every game gets.
#pragma once

#include <tickhall/ecs/world.hpp>

namespace tickhall::detail {

/// Call after the game has added its own, so that these run last.
void add_built_in_systems(World& world);

}  // namespace tickhall::detail
