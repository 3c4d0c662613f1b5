// Delivers a client's events once each, in the server's order, and after the entities that they wait for.
#pragma once

#include <map>

#include "replica/store.hpp"

namespace tickhall::detail::codec {

class EventGate {
 public:
  explicit EventGate(Store& store) : store_(store) {}

  /// One copy of an event. `serial` has event_serial_bits, and `awaited` the bits of each_named. False if the event has
  /// been delivered already.
  bool offer(std::uint64_t serial, TimedEvent event, std::uint32_t awaited);

  /// Call it after each message, which may have brought entities.
  void release();

 private:
  struct Held {
    TimedEvent event;
    std::uint32_t awaited = 0;
  };

  void deliver_ready();

  Store& store_;
  std::map<std::uint64_t, Held> held_;
  std::uint64_t next_ = 0;
};

}  // namespace tickhall::detail::codec
