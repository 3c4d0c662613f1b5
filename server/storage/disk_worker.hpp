// Threads for work that may wait for a disk, and so must stay off those that run rooms.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/clock.hpp"
#include "log/log.hpp"

namespace tickhall::detail {

/// The jobs of one lane run in order, one at a time. Lanes take turns, and urgent ones go first.
class DiskWorker {
 public:
  enum class Urgency : std::uint8_t { routine, urgent };

  /// A thread starts only when all are busy.
  DiskWorker(std::size_t most_threads, Log log) : most_threads_(most_threads), log_(std::move(log)) {}
  /// Waits for the jobs that are running, and drops the rest.
  ~DiskWorker();
  DiskWorker(const DiskWorker&) = delete;
  DiskWorker& operator=(const DiskWorker&) = delete;

  /// A job must not own the worker. What it throws is logged.
  void post(const std::string& lane, std::function<void()> job, Urgency urgency = Urgency::routine);
  /// Makes a lane urgent until it is empty.
  void hasten(const std::string& lane);

  /// Blocks until the lane is empty.
  void drain(const std::string& lane);
  /// Blocks until all are. False if the deadline came first.
  bool drain(Instant deadline);

 private:
  struct Lane {
    std::deque<std::function<void()>> jobs;
    bool running = false;
    Urgency urgency = Urgency::routine;
  };

  void offer(const std::string& name, const Lane& lane);
  void work();

  const std::size_t most_threads_;
  Log log_;
  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable emptied_;
  std::map<std::string, Lane> lanes_;  ///< Only those with work.
  /// A lane that was hastened is in both, so a name here may have nothing to do.
  std::deque<std::string> urgent_;
  std::deque<std::string> routine_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace tickhall::detail
