// Leaves a worker's last words if the game crashes, and ends the worker if a tick does not end.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <thread>

#include "base/clock.hpp"
#include "faults/examiner.hpp"

namespace tickhall::detail {

/// A process has at most one.
class Vigil {
 public:
  /// `limit` is of CPU time, so that a busy machine changes nothing. A tick that only waits gets fifteen times that.
  Vigil(const Examiner& examiner, const std::filesystem::path& last_words, Seconds limit);
  ~Vigil();
  Vigil(const Vigil&) = delete;
  Vigil& operator=(const Vigil&) = delete;

  /// Call it in each tick.
  void beat() { beats_.fetch_add(1, std::memory_order_relaxed); }

 private:
  void watch();

  const Examiner& examiner_;
  Seconds limit_;
  std::atomic<std::uint64_t> beats_ = 0;
  std::mutex mutex_;
  std::condition_variable ending_;
  bool ended_ = false;
  std::thread thread_;
};

}  // namespace tickhall::detail
