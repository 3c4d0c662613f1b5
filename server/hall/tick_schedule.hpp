// When each tick of a room is due. It reads no clock.
#pragma once

#include <cstdint>

#include "base/clock.hpp"

namespace tickhall::detail {

/// Due times are worked out from one origin rather than from each other, so neither rounding nor late wake-ups add up.
class TickSchedule {
 public:
  /// After a stall, at most this much of the lost time is made up by running ticks back to back.
  static constexpr std::chrono::milliseconds max_catch_up{250};

  struct Outcome {
    bool late = false;         ///< The tick ended after the next one was due.
    std::int64_t skipped = 0;  ///< Due times given up, which the game sees as a pause.
    bool slipping = false;     ///< It was late, and made up no time, as those after a stall do.
  };

  /// Ticks fall on `origin` plus whole periods.
  TickSchedule(int tick_rate, Instant origin) : rate_(tick_rate), origin_(origin) {}

  Duration period() const { return Duration(std::chrono::seconds(1)) / rate_; }

  Instant due() const {
    const Duration second = std::chrono::seconds(1);
    return origin_ + second * (index_ / rate_) + second * (index_ % rate_) / rate_;
  }

  /// Makes the next tick the first one after `now`, for a room that slept.
  void restart(Instant now) { index_ = index_at(now) + 1; }

  /// Moves on from the tick that was due and ended at `now`.
  Outcome complete(Instant now) {
    ++index_;
    Outcome outcome{.late = now > due()};
    outcome.slipping = outcome.late && now - last_end_ >= period();
    last_end_ = now;
    if (now - due() > max_catch_up) {
      outcome.skipped = index_at(now - max_catch_up) + 1 - index_;
      index_ += outcome.skipped;
    }
    return outcome;
  }

 private:
  std::int64_t index_at(Instant time) const {
    const Duration second = std::chrono::seconds(1);
    const Duration elapsed = time - origin_;
    return elapsed / second * rate_ + elapsed % second * rate_ / second;
  }

  std::int64_t rate_;
  Instant origin_;
  Instant last_end_;
  std::int64_t index_ = 0;
};

}  // namespace tickhall::detail
