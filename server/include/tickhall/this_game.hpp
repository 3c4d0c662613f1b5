// For a project with one game, built by CMake's tickhall_game. Its source ends with:
//
//   const GameDefinition tickhall::this_game{"pong", set_up, "two bats and a ball"};
#pragma once

#include <tickhall/game.hpp>

namespace tickhall {

/// You define it. The `main` of tickhall::main serves it, and a test plays it with `TestMatch match(this_game)`.
extern const GameDefinition this_game;

}  // namespace tickhall
