#include "cubes.hpp"

#include "parts.hpp"

namespace tickhall::cubes {

void set_up(Game& game) {
  game.use<CubesComponentsSchema>();
  add_physics(game);
  add_yard(game);
  add_players(game, game.option("cpu_players", 0, 0, 8));
}

}  // namespace tickhall::cubes
