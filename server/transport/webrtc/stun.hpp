// The part of STUN (RFC 8489) that an ICE-lite agent needs (RFC 8445, 7.3): answering a browser's Binding requests.
#pragma once

#include <optional>
#include <string_view>

#include "net/packets.hpp"

namespace tickhall::detail {

/// It borrows from the datagram.
struct StunRequest {
  ByteArray<12> transaction{};
  /// "OURS:THEIRS", of the two sides' ICE user fragments.
  std::string_view username;
  /// The message up to its MESSAGE-INTEGRITY, and that attribute's value.
  ByteView covered;
  ByteView integrity;
};

/// Our own hello starts with the same two bits, so the magic cookie decides.
bool looks_like_stun(ByteView datagram);

/// Nothing unless it is a whole Binding request with USERNAME, MESSAGE-INTEGRITY and the right FINGERPRINT. The RFC
/// would answer some others with an error. We are silent, since their sender may be forged.
std::optional<StunRequest> parse_stun_request(ByteView datagram);

bool is_signed_with(const StunRequest& request, std::string_view password);

/// The success response, of 64 bytes or 76 for IPv6.
Bytes stun_response(const StunRequest& request, const Address& sender, std::string_view password);

}  // namespace tickhall::detail
