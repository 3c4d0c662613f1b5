// Threads that help with the large loops of a tick, so that one big room can use several cores.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "base/clock.hpp"

namespace tickhall::detail {

/// Any thread may share a job. Helpers start when they are first needed, and help with one job at a time: whoever
/// finds them busy works alone.
class Crew {
 public:
  /// `hands` counts the caller. Waking a helper takes a while, so jobs shorter than `least_job` are not shared.
  explicit Crew(std::size_t hands, Duration least_job = std::chrono::milliseconds(1));
  ~Crew();
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  /// One with no helpers.
  static Crew& alone();

  std::size_t hands() const { return hands_; }
  bool shares(Duration estimate) const { return hands_ > 1 && estimate >= least_job_; }

  /// Calls `work(part, hand)` for each part, and returns when all are done. No two calls run at once with the same
  /// hand, and the caller's is 0. If a call throws, so does this, and some parts may be left undone.
  template <class Work>
  void share(std::size_t parts, Duration estimate, Work work) {
    struct Adapter final : Job {
      explicit Adapter(Work& adapted) : work(adapted) {}
      void run(std::size_t part, std::size_t hand) override { work(part, hand); }
      Work& work;
    } job(work);
    if (parts > 1 && shares(estimate) && run_together(job, parts)) return;
    for (std::size_t part = 0; part < parts; ++part) work(part, 0);
  }

 private:
  struct Job {
    virtual ~Job() = default;
    virtual void run(std::size_t part, std::size_t hand) = 0;
  };
  class State;

  /// False if the helpers are busy.
  bool run_together(Job& job, std::size_t parts);

  std::size_t hands_;
  Duration least_job_;
  std::unique_ptr<State> state_;
};

/// A workspace for each hand, made when that hand first asks.
template <class T>
class PerHand {
 public:
  explicit PerHand(const Crew& crew) : items_(crew.hands()) {}

  template <class... Arguments>
  T& at(std::size_t hand, Arguments&&... arguments) {
    if (!items_[hand]) items_[hand] = std::make_unique<T>(std::forward<Arguments>(arguments)...);
    return *items_[hand];
  }

 private:
  std::vector<std::unique_ptr<T>> items_;
};

}  // namespace tickhall::detail
