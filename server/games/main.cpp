// tickhall-server: the engine's server with the games that ship. The first is the default.
#include <array>

#include <tickhall/server.hpp>

#include "games/arena/arena.hpp"
#include "games/balls/balls.hpp"
#include "games/cubes/cubes.hpp"
#include "games/runway/runway.hpp"
#include "games/swarm/swarm.hpp"
#include "games/waves/waves.hpp"

int main(int argc, char** argv) {
  constexpr std::array games{
      tickhall::runway::definition, tickhall::waves::definition, tickhall::arena::definition,
      tickhall::cubes::definition,  tickhall::balls::definition, tickhall::swarm::definition,
  };
  return tickhall::run_server(argc, argv, games);
}
