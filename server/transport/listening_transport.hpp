// A server's transport. Beyond moving datagrams, it says when some have come, so that an idle server never wakes.
#pragma once

#include <functional>

#include "net/transport.hpp"

namespace tickhall::detail {

class ListeningTransport : public Transport {
 public:
  /// Has the event loop call `ready`, once, when receive() has something.
  virtual void await(std::function<void()> ready) = 0;
  /// Drops that wish, and leaves the loop alone until the next.
  virtual void stop_awaiting() = 0;

  virtual Address local_address() const = 0;
  /// How many datagrams the system would not take.
  virtual std::uint64_t unsent() const = 0;
};

}  // namespace tickhall::detail
