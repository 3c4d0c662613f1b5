// The things that a server program can be asked to do. Each returns the exit status.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace tickhall {
struct GameDefinition;
}

namespace tickhall::detail {

struct Invocation {
  std::string program;
  /// What follows the command's name.
  std::vector<std::string> arguments;
  std::span<const GameDefinition> games;
  std::vector<std::string> game_names;
};

int run_replay(const Invocation& invocation);
int run_hunt(const Invocation& invocation);
int run_watch(const Invocation& invocation);
int run_health(const Invocation& invocation);
int run_admin(const Invocation& invocation);
int run_backup(const Invocation& invocation);
int run_restore(const Invocation& invocation);
int run_new(const Invocation& invocation);

}  // namespace tickhall::detail
