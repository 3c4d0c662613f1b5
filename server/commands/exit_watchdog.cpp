#include "commands/exit_watchdog.hpp"

#include <cstdlib>

#include "cli/command.hpp"

namespace tickhall::detail {

ExitWatchdog::ExitWatchdog() : status_(exit_failed), thread_([this] { watch(); }) {}

ExitWatchdog::~ExitWatchdog() {
  std::unique_lock lock(mutex_);
  dismissed_ = true;
  changed_.notify_one();
  lock.unlock();
  thread_.join();
}

void ExitWatchdog::arm(Duration limit) {
  const std::scoped_lock lock(mutex_);
  deadline_ = std::min(deadline_.value_or(Instant::max()), Clock::now() + limit);
  changed_.notify_one();
}

void ExitWatchdog::settle(int status) {
  arm(std::chrono::seconds(1));
  const std::scoped_lock lock(mutex_);
  status_ = status;
}

void ExitWatchdog::watch() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return dismissed_ || deadline_; });
  while (!dismissed_) {
    if (Clock::now() >= *deadline_) std::_Exit(status_);
    changed_.wait_until(lock, Instant(*deadline_));
  }
}

}  // namespace tickhall::detail
