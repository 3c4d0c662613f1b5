// The running server: its socket and loop, its rooms, HTTP, signals and shutting down.
#pragma once

#include <optional>
#include <span>

#include "host/config.hpp"

namespace tickhall {
struct GameDefinition;
}

namespace tickhall::detail {

struct ServeFailure {
  Error error;
  int exit_status = 1;
};

/// Returns when the server has stopped, and its log is written.
std::optional<ServeFailure> serve(const Settings& settings, const Environment& environment,
                                  std::span<const GameDefinition> games);

}  // namespace tickhall::detail
