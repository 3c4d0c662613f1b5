// A token bucket that holds two seconds' worth.
#pragma once

#include <algorithm>

#include "base/clock.hpp"

namespace tickhall::detail {

class RateLimit {
 public:
  /// 0 is no limit.
  explicit RateLimit(int per_second) : per_second_(per_second) {}

  /// Takes `amount` if that leaves at least `reserve`'s worth.
  bool take(Instant now, std::size_t amount = 1, Duration reserve = {}) {
    if (per_second_ <= 0) return true;
    const auto cost = std::chrono::duration_cast<Duration>(Seconds(static_cast<double>(amount) / per_second_));
    const Instant full_at = std::max(full_at_, now) + cost;
    if (full_at > now + std::chrono::seconds(2) - reserve) return false;
    full_at_ = full_at;
    return true;
  }

  bool is_full(Instant now) const { return full_at_ <= now; }

 private:
  int per_second_;
  Instant full_at_;
};

}  // namespace tickhall::detail
