// The threads that run rooms. A room is tied to none of them, so a slow one takes one thread and the rest carry on.
//
// They are not the Crew, which helps inside one tick. Work here runs when it is due and cannot be pre-empted, so a part
// of one room's tick would wait behind whole ticks of others, or make them late. The system can pre-empt a helper.
#pragma once

#include <memory>

#include "base/clock.hpp"

namespace tickhall::detail {

class Job {
 public:
  virtual ~Job() = default;
  virtual void run() = 0;
};

class Workers {
 public:
  /// 0 means one for each core, and at least two.
  explicit Workers(int threads);
  /// Alarms must go first, except those that belong to a job which is still waiting.
  ~Workers();

  /// For when every thread may be stuck in a game.
  void add_thread();
  /// Waits for the jobs that are running. No other job runs after that.
  void join();

 private:
  friend class Alarm;
  struct State;

  std::unique_ptr<State> state_;
};

/// Runs a job on a worker. Set it again only once that job has begun. When warm, that allocates nothing.
class Alarm {
 public:
  explicit Alarm(Workers& workers);
  ~Alarm();

  void set(Instant when, std::shared_ptr<Job> job);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
