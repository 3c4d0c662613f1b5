// Where a Path has its entity at any moment.
#pragma once

#include <tickhall/character_data.hpp>

#include "collision/maths.hpp"

namespace tickhall::detail::motion {

/// `own` is what the entity's components say, and holds for whatever the path leaves alone. `tick` may have a fraction.
Pose pose_on(const Path& path, const Pose& own, double tick, int rate);

}  // namespace tickhall::detail::motion
