#include "base/crew.hpp"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

namespace tickhall::detail {

class Crew::State {
 public:
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    lock.unlock();
    posted_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
  }

  bool run(Job& job, std::size_t parts, std::size_t hands) {
    std::unique_lock lock(mutex_);
    if (job_ != nullptr) return false;
    start_helpers(hands);
    job_ = &job;
    next_ = 0;
    parts_ = parts;
    posted_.notify_all();
    take_parts(lock, 0);
    finished_.wait(lock, [&] { return under_way_ == 0; });
    job_ = nullptr;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    return true;
  }

 private:
  void start_helpers(std::size_t hands) {
    try {
      while (helpers_.size() + 1 < hands) helpers_.emplace_back([this, hand = helpers_.size() + 1] { help(hand); });
    } catch (const std::system_error&) {
      return;  // Out of threads: the job still gets done, by fewer hands.
    }
  }

  void help(std::size_t hand) {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
      take_parts(lock, hand);
      finished_.notify_one();
      posted_.wait(lock, [&] { return stopping_ || next_ < parts_; });
    }
  }

  void take_parts(std::unique_lock<std::mutex>& lock, std::size_t hand) {
    while (next_ < parts_) {
      const std::size_t part = next_++;
      ++under_way_;
      lock.unlock();
      std::exception_ptr thrown;
      try {
        job_->run(part, hand);
      } catch (...) {
        thrown = std::current_exception();
      }
      lock.lock();
      --under_way_;
      if (!thrown) continue;
      failure_ = std::move(thrown);
      next_ = parts_;
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  Job* job_ = nullptr;
  std::size_t next_ = 0;
  std::size_t parts_ = 0;
  std::size_t under_way_ = 0;
  std::exception_ptr failure_;
  bool stopping_ = false;
  std::vector<std::thread> helpers_;
};

Crew::Crew(std::size_t hands, Duration least_job)
    : hands_(std::max<std::size_t>(hands, 1)), least_job_(least_job), state_(std::make_unique<State>()) {}

Crew::~Crew() = default;

Crew& Crew::alone() {
  static Crew crew(1);
  return crew;
}

bool Crew::run_together(Job& job, std::size_t parts) { return state_->run(job, parts, hands_); }

}  // namespace tickhall::detail
