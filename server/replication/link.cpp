#include "replication/link.hpp"

#include <algorithm>

namespace tickhall::detail::codec {
namespace {

constexpr std::size_t max_flights = 1 << 14;
constexpr std::chrono::seconds longest_flight{6};
constexpr std::chrono::seconds quickest_stretch{30};

/// A message is lost once one that was sent this much later has arrived, beyond the usual jitter.
constexpr std::chrono::milliseconds reordering_allowed{100};

}  // namespace

void Link::note_sent(Tick tick, Instant now, std::size_t bytes) {
  flights_.push_back({now, tick, static_cast<std::uint32_t>(bytes)});
  if (!unanswered_since_) unanswered_since_ = now;
}

void Link::note_continued(Instant now) {
  if (!flights_.empty()) flights_.back().sent = now;
  unanswered_since_ = now;
}

void Link::note_answer(Instant sent, Instant now) {
  const Duration sample = std::max(now - sent, Duration::zero());
  deviation_ = newest_answered_ ? deviation_ + (std::chrono::abs(sample - round_trip_) - deviation_) / 4 : sample / 4;
  round_trip_ = newest_answered_ ? round_trip_ + (sample - round_trip_) / 8 : sample;
  newest_answered_ = std::max(newest_answered_.value_or(sent), sent);
  unanswered_since_.reset();
  if (now >= stretch_ends_) {
    quickest_before_ = std::exchange(quickest_, sample);
    stretch_ends_ = now + quickest_stretch;
  }
  quickest_ = std::min(quickest_, sample);
  budget.note_round_trip(sent, sample);
  budget.review(now, round_trip_);
}

void Link::note_disorder() {
  constexpr std::uint32_t most_proof = 8192;
  if (steady()) proof_ = in_order_ < 4 * proof_ ? std::min(4 * proof_, most_proof) : std::max(proof_ / 2, least_proof);
  in_order_ = 0;
}

void Link::retire(Instant now) {
  for (; !flights_.empty(); flights_.pop_front(), ++oldest_) {
    const Flight& flight = flights_.front();
    if (flight.arrived) continue;
    const bool overtaken = newest_answered_ && *newest_answered_ - flight.sent > reordering_allowed + 4 * deviation_;
    if (!overtaken && now - flight.sent < longest_flight && flights_.size() < max_flights) return;
    budget.note_lost(flight.sent);
    note_disorder();
    ++lost_;
  }
}

bool Link::silent(Instant now) const {
  const Duration limit = newest_answered_
                             ? std::clamp<Duration>(2 * patience(), std::chrono::seconds(1), std::chrono::seconds(3))
                             : std::chrono::seconds(3);
  return unanswered_since_ && now - *unanswered_since_ > limit;
}

Duration Link::queueing() const {
  if (!newest_answered_) return {};
  return std::max(round_trip_ - std::min(quickest_, quickest_before_) - 2 * deviation_, Duration::zero());
}

Duration Link::patience() const {
  return newest_answered_ ? round_trip_ + 4 * deviation_ + std::chrono::milliseconds(35)
                          : std::chrono::milliseconds(400);
}

}  // namespace tickhall::detail::codec
