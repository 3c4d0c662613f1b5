// The faults of a network path, for tests on the simulated network and for the --latency family of flags.
#pragma once

#include <chrono>

namespace tickhall {

/// The default is a perfect link. Chances run from 0 to 1 and apply to each datagram, in each direction.
struct LinkConditions {
  /// Added round trip: half of it each way.
  std::chrono::milliseconds latency{0};
  /// Each datagram waits a further time, drawn evenly from zero to this, so it may be overtaken.
  std::chrono::milliseconds jitter{0};
  float loss = 0;
  float duplicates = 0;
  /// The chance of being held back by 20 to 60 ms, long enough for later ticks to overtake.
  float reordering = 0;
  /// The capacity each way, headers included, behind a queue of 200 ms that drops what does not fit. 0 is no limit.
  int kilobits_per_second = 0;
  /// Nothing gets through.
  bool outage = false;
  /// A datagram of more bytes is dropped, as in some tunnels. 0 is no limit.
  int longest_datagram = 0;

  friend bool operator==(const LinkConditions&, const LinkConditions&) = default;
};

}  // namespace tickhall
