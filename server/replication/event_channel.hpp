// Sends one client its events, numbered and repeated until acknowledged, so that it can deliver each exactly once.
#pragma once

#include "frame/record.hpp"
#include "replication/outgoing.hpp"

namespace tickhall::detail::codec {

class EventChannel {
 public:
  static constexpr std::size_t max_waiting = 16'384;

  void push(Tick tick, const Ref<Record>& event);

  /// Takes at most half of what the budget allows, so that entities still move.
  void write(Tick tick, BitWriter& scratch, Outgoing& out);

  void acknowledge(Sequence sequence);
  void retire_before(Sequence sequence) { in_flight_.retire_before(sequence); }

  std::uint64_t dropped() const { return dropped_; }

 private:
  struct Waiting {
    Tick tick;
    Ref<Record> event;  ///< Null once acknowledged.
    Instant repeat_at;
  };

  struct Sent {
    Sequence sequence = 0;
    std::uint64_t serial = 0;
  };

  Ring<Waiting> waiting_;
  std::uint64_t first_serial_ = 0;
  InFlight<Sent> in_flight_;
  std::uint64_t dropped_ = 0;
};

}  // namespace tickhall::detail::codec
