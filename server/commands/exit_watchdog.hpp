// Ends a process that is stopping, whatever has got stuck: a game, the disk, or the reader of its log.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "base/clock.hpp"

namespace tickhall::detail {

/// It writes nothing, since writing can block. Any thread may call it.
class ExitWatchdog {
 public:
  ExitWatchdog();
  ~ExitWatchdog();
  ExitWatchdog(const ExitWatchdog&) = delete;
  ExitWatchdog& operator=(const ExitWatchdog&) = delete;

  /// Unless this is destroyed within `limit`, the process fails.
  void arm(Duration limit);
  /// All that matters is done. What remains gets a second, after which the process ends with `status`.
  void settle(int status);

 private:
  void watch();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Instant> deadline_;
  int status_;
  bool dismissed_ = false;
  std::thread thread_;
};

}  // namespace tickhall::detail
