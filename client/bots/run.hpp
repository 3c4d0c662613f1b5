// Runs a crowd in real time over UDP, on as many threads as it needs.
#pragma once

#include <atomic>

#include "bots/crowd.hpp"

namespace tickhall::detail {

struct RunOptions {
  /// 0 takes one for each 64 bots, up to the number of cores.
  int threads = 0;
  /// Counted from when every bot has joined or given up.
  std::optional<Seconds> duration;
  /// Called once at that moment, from any thread, with how many joined.
  std::function<void(int)> on_assembled;
};

/// Returns when the time is up, `interrupted` is set, or no bot is left. Fails only on a bad option.
Result<CrowdReport> run_crowd(const CrowdOptions& crowd, const RunOptions& options,
                              const std::atomic<bool>& interrupted);

}  // namespace tickhall::detail
