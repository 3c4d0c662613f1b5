// Decides whether a client's budget can carry the shared blocks. If not it gets a list, which priorities can thin.
#pragma once

#include <algorithm>
#include <utility>

#include "frame/frame_data.hpp"
#include "replication/budget.hpp"

namespace tickhall::detail::codec {

class Affordability {
 public:
  bool shared_blocks_fit() const { return fit_; }

  /// Before anything is measured: each entity that changes costs at least 2 bits, 30 times a second.
  void guess(const FrameData& frame, const Budget& budget) {
    fit_ = !budget.limited() || frame.changing_rows * 7.5 <= budget.bytes_per_second();
  }

  /// `bytes` is what the last snapshot needed.
  void measure(Instant now, const Budget& budget, double bytes, bool cut_short) {
    const double elapsed = std::min(Seconds(now - std::exchange(measured_at_, now)).count(), 1.0);
    if (!budget.limited() || !std::exchange(measured_, true)) return;
    interval_ = interval_ == 0 ? elapsed : interval_ + (elapsed - interval_) / 8;
    const double share = cut_short ? 1 : bytes / std::max(budget.bytes_per_second() * interval_, 1.0);
    const bool against = fit_ ? share > 0.95 : share < 0.6;
    evidence_ = against ? evidence_ + elapsed : std::max(evidence_ - elapsed * (fit_ ? 1 : 4), 0.0);
    if (evidence_ < (fit_ ? 0.3 : calm_needed_)) return;
    // Each change sends the world anew, so a link on the edge is tried less and less often.
    if (!fit_) calm_needed_ = std::min(calm_needed_ * 2, 60.0);
    fit_ = !fit_;
    evidence_ = 0;
  }

 private:
  bool fit_ = true;
  bool measured_ = false;
  Instant measured_at_;
  double interval_ = 0;  ///< In seconds, as are the next two.
  double evidence_ = 0;
  double calm_needed_ = 2;
};

}  // namespace tickhall::detail::codec
