// A peer that takes each step of the transport's handshake by hand, so that a test can stop short or go astray.
#pragma once

#include "net/cipher.hpp"

namespace tickhall::test {

struct HandShaker {
  /// Takes in a challenge or an accept, and ignores the rest.
  void hear(ByteView datagram) {
    if (const auto challenge = detail::parse_packet<detail::ChallengePacket>(datagram))
      hello.cookie = challenge->cookie;
    if (const auto accept = detail::parse_packet<detail::AcceptPacket>(datagram)) {
      cipher.emplace(*exchange.as_client(accept->server_key));
    }
  }

  Bytes seal(ByteView plaintext, detail::SealedKind kind = detail::SealedKind::data) {
    detail::DatagramBuffer buffer;
    const ByteView sealed = cipher->seal(kind, plaintext, buffer);
    return {sealed.begin(), sealed.end()};
  }

  detail::KeyExchange exchange;
  detail::HelloPacket hello{.client_key = exchange.public_key()};
  std::optional<detail::Cipher> cipher;
};

}  // namespace tickhall::test
