// What a server lets connections and addresses use, and its count of what it turned away.
#pragma once

#include <chrono>
#include <cstdint>

#include "net/endpoint.hpp"

namespace tickhall::detail {

/// Each rate allows a burst of two seconds' worth.
struct ServerLimits {
  /// Further clients are told that the server is full.
  int max_connections = 4096;
  /// 0 is no limit, because behind a container's gateway all players can share one address.
  int connections_per_address = 0;
  /// Key exchanges, of about 0.2 ms each, for addresses that have returned a cookie. 0 is no limit.
  int handshakes_per_second_per_address = 250;
  int handshakes_per_second = 1000;
  /// What one connection may send, not counting acknowledgements. The excess is dropped. 0 is no limit.
  int messages_per_second = 2000;
  int bytes_per_second = 512 << 10;
  /// A connection that is silent for this long is lost.
  Duration timeout = std::chrono::seconds(8);
};

/// Totals since the start, for metrics.
struct ServerCounters {
  Traffic traffic;
  std::uint64_t connections_accepted = 0;
  std::uint64_t connections_lost = 0;
  std::uint64_t violations = 0;
  // Handshakes that were turned away.
  std::uint64_t refused_full = 0;
  std::uint64_t refused_address_limit = 0;
  std::uint64_t refused_banned = 0;
  std::uint64_t refused_version = 0;
  std::uint64_t refused_cookie = 0;
  std::uint64_t refused_rate = 0;
  std::uint64_t handshakes_abandoned = 0;
  // Datagrams that were dropped.
  std::uint64_t dropped_junk = 0;
  std::uint64_t dropped_forged = 0;
  std::uint64_t dropped_replayed = 0;
  std::uint64_t dropped_rate = 0;
  /// The operating system would not take them.
  std::uint64_t dropped_unsent = 0;
};

/// Over the open connections, for metrics.
struct LinkSummary {
  int connections = 0;
  Duration mean_round_trip{};
  Duration max_round_trip{};
  float mean_loss = 0;
};

}  // namespace tickhall::detail
