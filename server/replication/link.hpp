// The messages on their way to one client: their numbers, which arrived, and how long they took.
#pragma once

#include <optional>

#include <tickhall/tick.hpp>

#include "replication/budget.hpp"

namespace tickhall::detail::codec {

class Link {
 public:
  /// A message too large for a datagram, which goes out part by part as the budget allows.
  struct Backlog {
    Bytes body;
    Tick tick;
    std::uint16_t next_part = 0;
  };

  Link(std::uint32_t budget_kbit, std::size_t largest_datagram) : budget(budget_kbit, largest_datagram) {}

  Sequence next_sequence() const { return oldest_ + static_cast<Sequence>(flights_.size()); }

  /// Messages before this one are acknowledged or given up on.
  Sequence oldest_sequence() const { return oldest_; }

  /// Notes that the next message has gone. `bytes` includes every header.
  void note_sent(Tick tick, Instant now, std::size_t bytes);

  /// Notes that the newest message was still being sent at `now`.
  void note_continued(Instant now);

  /// Calls `arrived(sequence, tick)` for each message that this acknowledges for the first time, oldest first.
  template <class Arrived>
  void acknowledge(const Acknowledgement& acknowledgement, Instant now, Arrived arrived) {
    std::optional<Instant> newest_sent;
    for (std::size_t i = acknowledgement.range_count; i-- > 0;) {
      const SequenceRange& range = acknowledgement.ranges[i];
      for (Sequence sequence = std::max(range.first, oldest_); sequence <= range.last; ++sequence) {
        Flight& flight = flights_[static_cast<std::size_t>(sequence - oldest_)];
        if (std::exchange(flight.arrived, true)) continue;
        if (sequence != newest_arrived_ + 1) note_disorder();
        ++in_order_;
        newest_arrived_ = std::max(newest_arrived_, sequence);
        budget.note_delivered(flight.sent, flight.bytes);
        newest_sent = flight.sent;
        arrived(sequence, flight.tick);
      }
    }
    if (newest_sent) note_answer(*newest_sent, now);
  }

  void prefetch() const { flights_.prefetch(); }

  /// Gives up on the messages that can no longer be expected to arrive.
  void retire(Instant now);

  /// Whether nothing has been acknowledged for so long that only heartbeats are worth sending.
  bool silent(Instant now) const;

  /// Whether messages have been arriving, all and in order, for so long that the next ones can be counted on.
  bool steady() const { return in_order_ >= proof_; }

  /// How long to wait before taking a message for lost.
  Duration patience() const;
  Duration round_trip() const { return round_trip_; }
  Duration deviation() const { return deviation_; }
  /// How much longer than it can be the round trip is, beyond its jitter.
  Duration queueing() const;
  std::uint64_t lost() const { return lost_; }

  Budget budget;
  Backlog backlog;
  std::size_t saving_for = 0;  ///< Nothing is sent until the allowance is this large.
  std::uint64_t datagrams_sent = 0;
  std::uint64_t bytes_sent = 0;

 private:
  struct Flight {
    Instant sent;
    Tick tick;
    std::uint32_t bytes = 0;
    bool arrived = false;
  };

  static constexpr std::uint32_t least_proof = 128;

  void note_answer(Instant sent, Instant now);
  void note_disorder();

  Ring<Flight> flights_;
  Sequence oldest_ = 1;
  Sequence newest_arrived_ = 0;
  std::uint32_t in_order_ = 0;
  /// It grows whenever trust proves premature, and shrinks when it was rewarded for long.
  std::uint32_t proof_ = least_proof;
  std::optional<Instant> unanswered_since_;
  std::optional<Instant> newest_answered_;  ///< When the newest acknowledged message was sent.
  Duration round_trip_{};
  Duration deviation_{};
  /// The shortest round trips of this stretch of time and the last, so that a longer route is accepted in the end.
  Duration quickest_ = Duration::max();
  Duration quickest_before_ = Duration::max();
  Instant stretch_ends_;
  std::uint64_t lost_ = 0;
};

}  // namespace tickhall::detail::codec
