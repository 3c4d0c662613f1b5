// A client's transport on a UDP socket.
#pragma once

#include <memory>

#include <tickhall/link.hpp>

#include "net/identity.hpp"
#include "net/endpoint.hpp"

namespace tickhall::detail {

struct UdpClientOptions {
  /// A name is looked up in the background on each connect().
  HostAndPort server;
  Trust trust;
  /// Faults to add to the real link.
  LinkConditions conditions;
  std::uint64_t seed = 1;
  /// Silence for this long loses the connection.
  Duration timeout = std::chrono::seconds(8);
};

/// It needs no loop or thread: poll() and flush() do all the work. Call connect() on it.
std::unique_ptr<ClientTransport> make_udp_client(UdpClientOptions options);

}  // namespace tickhall::detail
