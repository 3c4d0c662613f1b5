// All that an endpoint's core needs from the world: the time, and a way to send a datagram.
#pragma once

#include <tickhall/bytes.hpp>

#include "base/address.hpp"
#include "base/clock.hpp"
#include "net/sealer.hpp"

namespace tickhall::detail {

class DatagramPort {
 public:
  virtual ~DatagramPort() = default;

  virtual Instant now() const = 0;
  /// Copies the datagram. It must not call back into the core.
  virtual void transmit(const Route& route, ByteView datagram) = 0;
  virtual Sealer& sealer() { return Sealer::portable(); }
};

/// How often a core's update() should run while it has connections.
inline constexpr std::chrono::milliseconds update_interval{25};

}  // namespace tickhall::detail
