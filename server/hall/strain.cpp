#include "hall/strain.hpp"

#include <algorithm>
#include <utility>

namespace tickhall::detail {
namespace {

constexpr std::chrono::milliseconds between_strain_reviews{200};
constexpr std::chrono::seconds longest_strain_patience{48};
constexpr int highest_strain = 5;

}  // namespace

void Strain::note_tick(Instant now, bool behind) {
  ++ticks_;
  behind_ += behind ? 1 : 0;
  if (now < review_due_) return;
  review(now);
  ticks_ = behind_ = 0;
  review_due_ = now + between_strain_reviews;
}

void Strain::review(Instant now) {
  const bool strained = 4 * behind_ > ticks_;
  // One stall makes a run of late ticks too, but only once.
  if (std::exchange(was_strained_, strained) && strained) {
    if (now < eased_at_ + patience_) patience_ = std::min<Duration>(2 * patience_, longest_strain_patience);
    eased_at_ = Instant::min();
    level_ = std::min(level_ + 1, highest_strain);
    calm_since_ = now;
  } else if (!strained && now - calm_since_ >= patience_) {
    if (level_ == 0) patience_ = first_patience;
    if (level_ > 0) eased_at_ = now;
    level_ = std::max(level_ - 1, 0);
    calm_since_ = now;
  }
}

}  // namespace tickhall::detail
