// 900 rigid bodies over the network: roll through them, blow them away, gather them up. See docs/games/cubes.md.
#pragma once

#include <tickhall/game.hpp>

namespace tickhall::cubes {

void set_up(Game& game);

inline constexpr GameDefinition definition{"cubes", set_up, "roll through 900 networked rigid bodies"};

}  // namespace tickhall::cubes
