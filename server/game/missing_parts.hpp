// Catches a game that uses bodies, screens or timers without the call that makes them work.
#pragma once

#include <tickhall/ecs.hpp>

namespace tickhall::detail {

/// Call it once the set-up has run. It throws UsageError for what the set-up shows, and leaves a system to throw for an
/// entity that comes later.
void refuse_missing_parts(World& world);

}  // namespace tickhall::detail
