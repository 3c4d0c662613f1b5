// Very many moving things: the workload by which replication is measured.
#pragma once

#include <tickhall/game.hpp>

namespace tickhall::swarm {

void set_up(Game& game);

inline constexpr GameDefinition definition{"swarm", set_up, "push thousands of bouncing sprites around"};

}  // namespace tickhall::swarm
