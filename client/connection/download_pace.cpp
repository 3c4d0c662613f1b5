#include "connection/download_pace.hpp"

#include <algorithm>
#include <utility>

#include "protocol/segments.hpp"

namespace tickhall::detail {
namespace {

/// Growth stops at half of this much delay beyond the path's own, and past it the window shrinks.
constexpr Seconds tolerated_queue{0.012};
/// A radio loses some at any rate, so only more than this share is taken for congestion.
constexpr double tolerated_loss = 0.15;
constexpr double least_window = 2;

}  // namespace

void DownloadPace::on_arrival(Instant asked, Duration held, Instant now) {
  // It came at some time in the last frame. Taking the earliest for delay, and the latest for the path's own, keeps
  // slow frames from looking like a queue.
  round_.least = std::min(round_.least, Seconds(last_frame_.value_or(now) - asked - held));
  base_ = std::min(base_, Seconds(now - asked - held));
  round_.longest = std::max(round_.longest, Seconds(now - asked));
  round_.answered = round_.answered || asked >= round_.start;
  ++round_.arrived;
  if (starting_) window_ = std::min(window_ + 1, static_cast<double>(max_segments_asked));
}

void DownloadPace::end_round(Instant now) {
  const Round round = std::exchange(round_, {now});
  if (round.arrived == 0) {
    // The path may be another one now.
    base_ = DownloadPace().base_;
    patience_ = std::min(patience_ * 1.5, Seconds(3));
    window_ = std::max(window_ / 2, least_window);
    return;
  }
  round_trip_ = round.longest;
  patience_ = std::max(round.longest * 1.5 + Seconds(0.06), patience_ * 0.75);
  const Seconds queue = round.least - base_;
  // One lost request takes all its segments with it.
  const bool lossy = round.lost > 16 &&
                     static_cast<double>(round.lost) > tolerated_loss * static_cast<double>(round.lost + round.arrived);
  if (std::exchange(settling_, false)) return;
  if (queue > tolerated_queue || lossy) {
    const double fitting = std::clamp(base_ / (base_ + std::max(queue, Seconds(0))), 0.25, lossy ? 0.75 : 0.9);
    window_ = std::min(window_, static_cast<double>(std::max(round.most_in_flight, round.arrived))) * fitting;
    starting_ = false;
    settling_ = true;
  } else if (!starting_ && queue < tolerated_queue / 2 && static_cast<double>(round.most_in_flight) * 1.5 > window_) {
    window_ += std::max(window_ / 10, 1.0);
  }
  window_ = std::clamp(window_, least_window, static_cast<double>(max_segments_asked));
}

std::size_t DownloadPace::allowance(std::size_t in_flight, Instant now) {
  if (!last_frame_) round_.start = now;
  round_.most_in_flight = std::max(round_.most_in_flight, in_flight);
  if (round_.answered || (round_.lost > 0 && now - round_.start > patience_)) end_round(now);
  // A window is spread over its round trip, or it would come in one burst.
  const Seconds frame = now - std::exchange(last_frame_, now).value_or(now);
  const double earned = window_ * (starting_ ? 2 : 1.25) * std::min(frame / std::max(round_trip_, Seconds(0.001)), 1.0);
  credit_ = std::min(credit_ + earned, std::max(2 * earned, DownloadPace().window_));
  return static_cast<std::size_t>(std::max(std::min(credit_, window_ - static_cast<double>(in_flight)), 0.0));
}

}  // namespace tickhall::detail
