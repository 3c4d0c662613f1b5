// Checks a decrypted datagram before ENet reads it, since anyone may complete a handshake.
#pragma once

#include <cstddef>
#include <optional>

#include "net/endpoint.hpp"

namespace tickhall::detail {

/// The most in one datagram.
inline constexpr std::size_t max_enet_commands = 32;

struct EnetContents {
  std::size_t commands = 0;
  /// Commands other than acknowledgements.
  std::size_t messages = 0;
  std::size_t message_bytes = 0;
  /// The datagram up to its unreliable messages, which come last. Empty if it has nothing else.
  ByteView for_enet;
  ByteView unreliable;
};

/// Admits only what an EnetPeer sends: acknowledgements, pings, messages on their own channels, and fragments that
/// tile a message of at most `max_message` bytes in pieces of `payload`. So the other side cannot change ENet's
/// settings or state, make it allocate much, or have it deliver bytes that were never written.
std::optional<EnetContents> inspect_enet_datagram(ByteView datagram, std::size_t max_message,
                                                  std::size_t payload = max_payload);

}  // namespace tickhall::detail
