// Co-operative defence: hold a generator against waves of monsters. docs/games/waves.md has the rules.
#pragma once

#include <tickhall/game.hpp>

namespace tickhall::waves {

void set_up(Game& game);

inline constexpr GameDefinition definition{"waves", set_up, "defend a generator together, for 1 to 8 players"};

}  // namespace tickhall::waves
