// A thread for work that must not hold up a tick. Rooms can share one: use one for recordings, another for saves.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace tickhall::detail {

class DiskWorker {
 public:
  enum class Severity : std::uint8_t { note, problem };

  /// Called on any thread, with one line for the log.
  using Log = std::function<void(Severity severity, const std::string& line)>;

  explicit DiskWorker(Log log);

  /// Finishes the jobs that are waiting.
  ~DiskWorker();
  DiskWorker(const DiskWorker&) = delete;
  DiskWorker& operator=(const DiskWorker&) = delete;

  /// Jobs run in order. One must not own the worker.
  void post(std::function<void()> job);

  /// Blocks until the jobs posted so far are done.
  void drain();

  void log(Severity severity, const std::string& line) const { log_(severity, line); }

 private:
  void work();

  Log log_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  std::uint64_t posted_ = 0;
  std::uint64_t done_ = 0;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace tickhall::detail
