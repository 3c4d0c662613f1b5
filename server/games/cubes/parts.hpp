// The functions with which each part of cubes adds its entities and systems.
#pragma once

#include <cubes_components.hpp>

#include <tickhall/physics.hpp>

namespace tickhall::cubes {

void add_yard(Game& game);
void add_players(Game& game, int tourists);

}  // namespace tickhall::cubes
