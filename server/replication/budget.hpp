// How many bytes a client may be sent: a hard cap on every second, and a lower rate while its link is congested.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/clock.hpp"
#include "replication/ring.hpp"

namespace tickhall::detail::codec {

/// All sizes include every header.
class Budget {
 public:
  static constexpr std::size_t no_limit = SIZE_MAX / 16;

  /// 0 means no limit.
  Budget(std::uint32_t kbit, std::size_t largest_datagram);

  bool limited() const { return cap_ != 0; }
  double bytes_per_second() const { return rate_; }

  std::size_t allowance(Instant now);
  void spend(std::size_t bytes);

  void note_delivered(Instant sent, std::size_t bytes);
  void note_lost(Instant sent);
  void note_round_trip(Instant sent, Duration round_trip);

  /// Backs off or recovers, at most once a round trip.
  void review(Instant now, Duration round_trip);

 private:
  struct Spending {
    Instant at;
    std::size_t bytes = 0;
  };

  bool queue_is_building(Instant now);
  void back_off(Instant now, double floor, double delivery_rate);

  double cap_;  ///< Bytes in any second.
  double rate_;
  double smallest_burst_;
  double tokens_;
  Instant filled_at_;
  Ring<Spending> last_second_;
  std::size_t spent_in_last_second_ = 0;

  // Evidence from messages sent since the last time that it backed off.
  Instant backed_off_at_;
  Instant reviewed_at_;
  std::size_t delivered_bytes_ = 0;
  std::uint32_t delivered_ = 0;
  std::uint32_t lost_ = 0;
  Duration quickest_ = Duration::max();

  Duration unloaded_ = Duration::max();  ///< The round trip without a queue.
  Duration recent_unloaded_ = Duration::max();
  Instant unloaded_renewed_at_;
  Duration delay_when_backed_off_{};
  int futile_back_offs_ = 0;
};

}  // namespace tickhall::detail::codec
