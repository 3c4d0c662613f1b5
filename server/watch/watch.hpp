// Live reload. No code is ever loaded into a running process: after each build the server saves and stops, the new one
// resumes from that save, and the clients come back to their seats as after any restart.
#pragma once

#include "cli/command.hpp"
#include "config/settings.hpp"

namespace tickhall::detail {

struct WatchPlan {
  std::filesystem::path build = "build";
  /// The server that is built. If empty, that of a project made by `new`.
  std::filesystem::path program;
  bool opens_client = true;
  /// The server's, and the arguments that give them.
  Settings settings;
  std::vector<std::string> arguments;
  std::filesystem::path config;
};

/// For the project in the working folder. It returns when asked to stop, or when the client or the server has ended
/// well.
CommandOutcome watch_project(WatchPlan plan);

}  // namespace tickhall::detail
