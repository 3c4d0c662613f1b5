// arena: a team shooter.
#pragma once

#include <tickhall/game.hpp>

namespace tickhall::arena {

void set_up(Game& game);

inline constexpr GameDefinition definition{"arena", set_up, "a team shooter for 2 to 16 players"};

}  // namespace tickhall::arena
