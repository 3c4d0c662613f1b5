// An unreliable message inside ENet's datagram. It needs none of ENet's state, so we write and read it ourselves. That
// spares four bytes, two copies, two allocations and a walk through memory that has long left the cache.
#pragma once

#include "net/endpoint.hpp"
#include "net/packets.hpp"

namespace tickhall::detail {

/// It has the form of the header of ENet's commands, with a code that none of them has. The message follows it.
struct UnreliableHead {
  static constexpr std::uint8_t code = 0x0F;

  std::uint8_t command = code;
  Channel channel{};
  BigEndian<std::uint16_t> length;

  static UnreliableHead of(Channel channel, ByteView message) {
    return {.channel = channel, .length = BigEndian<std::uint16_t>::of(static_cast<std::uint16_t>(message.size()))};
  }
};

}  // namespace tickhall::detail
