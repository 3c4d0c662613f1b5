// Rigid bodies that the pose coder's weights were not fitted to: 400 boxes, planks, balls and capsules of all sizes,
// which two paddles stir in a pit.
#pragma once

#include <tickhall/game.hpp>

namespace tickhall::test {

void set_up_pile(Game& game);

inline constexpr GameDefinition pile_game{"pile", set_up_pile};

}  // namespace tickhall::test
