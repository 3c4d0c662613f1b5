// All that the transport's core needs from the world: the time, and a way to send a datagram.
#pragma once

#include <tickhall/bytes.hpp>

#include "base/clock.hpp"
#include "base/address.hpp"

namespace tickhall::detail {

struct Route {
  Address remote;
  /// Which of this machine's addresses the other side wrote to, and so expects answers from. A wildcard if unknown.
  IpAddress local;
};

class DatagramPort {
 public:
  virtual ~DatagramPort() = default;

  virtual Instant now() const = 0;
  /// Copies the datagram. It must not call back into the core.
  virtual void transmit(const Route& route, ByteView datagram) = 0;
};

/// How often a core's update() should run while it has connections.
inline constexpr std::chrono::milliseconds update_interval{25};

}  // namespace tickhall::detail
