// An endless race over slabs that tip, for 1 to 16 players. See docs/games/runway.md.
#pragma once

#include <tickhall/game.hpp>

namespace tickhall::runway {

void set_up(Game& game);

inline constexpr GameDefinition definition{"runway", set_up, "an endless race over tipping slabs, for 1 to 16 players"};

}  // namespace tickhall::runway
