#include "replication/budget.hpp"

#include <algorithm>

namespace tickhall::detail::codec {
namespace {

using std::chrono::milliseconds;

/// The rest is left for the transport's own pings and acknowledgements.
constexpr double usable_share = 0.98;
/// Pacing a little under the cap keeps the cap itself from causing pauses.
constexpr double paced_share = 0.96;
/// A second, and some slack for datagrams that leave a little after they are made.
constexpr milliseconds capped_window{1020};

constexpr double least_bytes_per_second = 1800;
constexpr milliseconds tolerated_queue{60};
constexpr std::uint32_t loss_sample = 32;

}  // namespace

Budget::Budget(std::uint32_t kbit, std::size_t largest_datagram)
    : cap_(kbit * 125.0 * usable_share),
      rate_(cap_ * paced_share),
      smallest_burst_(static_cast<double>(largest_datagram)),
      tokens_(smallest_burst_) {}

std::size_t Budget::allowance(Instant now) {
  if (!limited()) return no_limit;
  const double elapsed = filled_at_ == Instant{} ? 0 : std::clamp(Seconds(now - filled_at_).count(), 0.0, 1.0);
  filled_at_ = now;
  const double burst = smallest_burst_ + 3 * elapsed * rate_;
  tokens_ = std::min(tokens_ + elapsed * rate_, std::max(burst, std::min(tokens_, cap_ / 16)));
  for (; !last_second_.empty() && now - last_second_.front().at > capped_window; last_second_.pop_front()) {
    spent_in_last_second_ -= last_second_.front().bytes;
  }
  return static_cast<std::size_t>(std::max(std::min(tokens_, cap_ - static_cast<double>(spent_in_last_second_)), 0.0));
}

void Budget::spend(std::size_t bytes) {
  if (!limited()) return;
  // The debt is bounded, so that a large download does not silence snapshots for long after it has gone.
  tokens_ = std::max(tokens_ - static_cast<double>(bytes), -rate_);
  if (last_second_.empty() || last_second_.back().at != filled_at_) last_second_.push_back({filled_at_, 0});
  last_second_.back().bytes += bytes;
  spent_in_last_second_ += bytes;
}

void Budget::note_delivered(Instant sent, std::size_t bytes) {
  delivered_bytes_ += bytes;
  if (sent >= backed_off_at_) ++delivered_;
}

void Budget::note_lost(Instant sent) {
  if (sent >= backed_off_at_) ++lost_;
}

void Budget::note_round_trip(Instant sent, Duration round_trip) {
  if (sent >= backed_off_at_) quickest_ = std::min(quickest_, round_trip);
  unloaded_ = std::min(unloaded_, round_trip);
  recent_unloaded_ = std::min(recent_unloaded_, round_trip);
}

/// Jitter slows some messages, but only a queue slows even the quickest.
bool Budget::queue_is_building(Instant now) {
  if (now - unloaded_renewed_at_ > std::chrono::seconds(30)) {
    unloaded_ = std::exchange(recent_unloaded_, quickest_);
    unloaded_renewed_at_ = now;
  }
  if (quickest_ - unloaded_ <= tolerated_queue + unloaded_ / 8) {
    futile_back_offs_ = 0;
    return false;
  }
  // A delay that stays the same however little is sent is a longer route, or a full queue of someone else's making.
  const bool same = std::chrono::abs(quickest_ - delay_when_backed_off_) < milliseconds(20);
  futile_back_offs_ = same ? futile_back_offs_ + 1 : 0;
  delay_when_backed_off_ = quickest_;
  if (futile_back_offs_ < 4) return true;
  unloaded_ = recent_unloaded_ = quickest_;
  return false;
}

void Budget::back_off(Instant now, double floor, double delivery_rate) {
  rate_ = std::min(rate_, std::max({0.7 * std::min(rate_, 1.25 * delivery_rate), floor, least_bytes_per_second}));
  backed_off_at_ = now;
  delivered_ = lost_ = 0;
}

void Budget::review(Instant now, Duration round_trip) {
  if (!limited() || quickest_ == Duration::max()) return;
  if (now - reviewed_at_ < std::max<Duration>(round_trip, milliseconds(200))) return;
  const bool first = reviewed_at_ == Instant{};
  const double delivery_rate = static_cast<double>(delivered_bytes_) / Seconds(now - reviewed_at_).count();
  const std::uint32_t settled = delivered_ + lost_;
  const double loss = settled >= loss_sample ? static_cast<double>(lost_) / settled : 0;
  if (first) {
    unloaded_renewed_at_ = now;
  } else if (queue_is_building(now) || loss > 0.45) {
    back_off(now, cap_ / 32, delivery_rate);
  } else if (loss > 0.125) {
    // Radio links lose this much whatever is sent, so moderate loss never takes the rate far down.
    back_off(now, cap_ / 4, rate_);
  } else {
    rate_ = std::min(rate_ * 1.05 + cap_ / 200, cap_ * paced_share);
    if (settled >= loss_sample) delivered_ = lost_ = 0;
  }
  reviewed_at_ = now;
  delivered_bytes_ = 0;
  quickest_ = Duration::max();
}

}  // namespace tickhall::detail::codec
