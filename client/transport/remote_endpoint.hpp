// A client's endpoint on a real transport.
#pragma once

#include <functional>
#include <memory>

#include <tickhall/link.hpp>

#include "net/identity.hpp"
#include "net/transport.hpp"

namespace tickhall::detail {

/// From a free port. The error is the cause alone.
Result<std::unique_ptr<Transport>> dial_udp(const Address& server);

struct RemoteOptions {
  /// A name is looked up in the background on each connect().
  HostAndPort server;
  Trust trust;
  /// Faults to add to the real link.
  LinkConditions conditions;
  std::uint64_t seed = 1;
  /// Silence for this long loses the connection.
  Duration timeout = std::chrono::seconds(8);
  /// Called for each attempt to connect.
  std::function<Result<std::unique_ptr<Transport>>(const Address& server)> dial = dial_udp;
};

/// It needs no loop or thread: poll() and flush() do all the work. Call connect() on it.
std::unique_ptr<ClientEndpoint> make_remote_endpoint(RemoteOptions options);

}  // namespace tickhall::detail
