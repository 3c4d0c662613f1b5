// Turns a list of games into a complete dedicated server.
#pragma once

#include <span>

#include <tickhall/game.hpp>

namespace tickhall {

/// The whole of a server's `main`: every flag and subcommand of tickhall-server, for these games. The first game is
/// the default. Returns the exit status: 0 for success, 1 if the job failed, 2 for wrong usage or bad input.
int run_server(int argc, const char* const* argv, std::span<const GameDefinition> games);

inline int run_server(int argc, const char* const* argv, const GameDefinition& game) {
  return run_server(argc, argv, std::span(&game, 1));
}

}  // namespace tickhall
