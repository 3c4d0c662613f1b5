// A browser's offer of one data channel, and our answer to it (RFC 8866, RFC 8839 and RFC 8841).
#pragma once

#include <span>
#include <string>

#include "net/packets.hpp"

namespace tickhall::detail {

/// The SHA-256 of a DTLS certificate.
using CertificateHash = ByteArray<32>;

struct SdpOffer {
  /// The name of its one media section.
  std::string mid;
  bool bundled = false;
  CertificateHash certificate{};
};

/// Its candidates are ignored: an ICE-lite agent only ever answers.
Result<SdpOffer> parse_offer(std::string_view text);

struct IceCredentials {
  std::string user;
  std::string password;
};

/// `candidates` are where the browser is to send its datagrams, the best first.
std::string answer_to(const SdpOffer& offer, const IceCredentials& ice, const CertificateHash& ours,
                      std::span<const HostAndPort> candidates);

}  // namespace tickhall::detail
