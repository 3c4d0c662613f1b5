// The running server: its socket and loop, its rooms, HTTP, signals and shutting down.
#pragma once

#include <span>

#include "commands/exit_watchdog.hpp"
#include "config/config.hpp"

namespace tickhall {
struct GameDefinition;
}

namespace tickhall::detail {

/// Returns when the server has stopped, and its log is written.
CommandOutcome serve(const Settings& settings, const Environment& environment, std::span<const GameDefinition> games,
                     ExitWatchdog& watchdog);

}  // namespace tickhall::detail
