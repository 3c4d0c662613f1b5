// The `replay` subcommand: info, dump, verify and why.
#pragma once

#include <span>
#include <string>

#include <tickhall/game.hpp>

namespace tickhall::detail {

/// `arguments` are the words after "replay". Prints its results and errors, and returns the exit status.
int run_replay(std::span<const std::string> arguments, std::span<const GameDefinition> games);

}  // namespace tickhall::detail
