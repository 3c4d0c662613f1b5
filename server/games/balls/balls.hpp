// The first example: each player is a ball that collects coins.
#pragma once

#include <tickhall/game.hpp>

namespace tickhall::balls {

void set_up(Game& game);

inline constexpr GameDefinition definition{"balls", set_up, "collect coins; the first example to read"};

}  // namespace tickhall::balls
