#include "transport/webrtc/sdp.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sodium.h>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t max_mid_size = 32;
/// That of a host candidate for the first component, by RFC 8445, 5.1.2.1.
constexpr std::uint32_t best_priority = 126U << 24 | 65535U << 8 | 255U;

bool take_prefix(std::string_view& line, std::string_view prefix) {
  if (!equal_ignoring_case(line.substr(0, prefix.size()), prefix)) return false;
  line.remove_prefix(prefix.size());
  return true;
}

bool is_sdp_token(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char letter) {
    return letter > ' ' && letter < 0x7F &&
           std::string_view("\"(),/:;<=>?@[\\]").find(letter) == std::string_view::npos;
  });
}

std::optional<CertificateHash> parse_hash(std::string_view hex) {
  CertificateHash hash{};
  std::size_t size = 0;
  const int failed = sodium_hex2bin(hash.data(), hash.size(), hex.data(), hex.size(), ":", &size, nullptr);
  return failed == 0 && size == hash.size() ? std::optional(hash) : std::nullopt;
}

}  // namespace

Result<SdpOffer> parse_offer(std::string_view text) {
  if (!text.starts_with("v=0")) return Error{"it is not SDP"};
  SdpOffer offer;
  std::optional<CertificateHash> certificate;
  int sections = 0;
  for (std::string_view line : split(text, '\n')) {
    line = trim(line);
    if (take_prefix(line, "m=")) {
      if (++sections > 1 || !line.starts_with("application ") || !line.ends_with(" UDP/DTLS/SCTP webrtc-datachannel"))
        return Error{"it must offer one data channel and nothing else"};
    } else if (take_prefix(line, "a=mid:")) {
      if (!is_sdp_token(line) || line.size() > max_mid_size) return Error{"its mid is not a short token"};
      offer.mid = line;
    } else if (take_prefix(line, "a=group:BUNDLE")) {
      offer.bundled = true;
    } else if (take_prefix(line, "a=fingerprint:sha-256 ")) {
      certificate = parse_hash(line);
    } else if (take_prefix(line, "a=setup:") && line != "actpass" && line != "active") {
      return Error{"it must be willing to start the DTLS handshake"};
    }
  }
  if (sections == 0 || offer.mid.empty()) return Error{"it offers no data channel with a mid"};
  if (!certificate) return Error{"it has no SHA-256 fingerprint"};
  offer.certificate = *certificate;
  return offer;
}

std::string answer_to(const SdpOffer& offer, const IceCredentials& ice, const CertificateHash& ours,
                      std::span<const HostAndPort> candidates) {
  std::vector<std::string> lines{"v=0", "o=- 1 1 IN IP4 0.0.0.0", "s=-", "t=0 0", "a=ice-lite"};
  if (offer.bundled) lines.push_back("a=group:BUNDLE " + offer.mid);
  lines.insert(lines.end(), {"m=application 9 UDP/DTLS/SCTP webrtc-datachannel", "c=IN IP4 0.0.0.0",
                             "a=mid:" + offer.mid, "a=ice-ufrag:" + ice.user, "a=ice-pwd:" + ice.password,
                             fmt::format("a=fingerprint:sha-256 {:02X}", fmt::join(ours, ":")), "a=setup:passive",
                             "a=sctp-port:5000", fmt::format("a=max-message-size:{}", max_datagram)});
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    lines.push_back(fmt::format("a=candidate:{} 1 udp {} {} {} typ host", index + 1, best_priority - (index << 8),
                                candidates[index].host, candidates[index].port));
  }
  return fmt::format("{}\r\na=end-of-candidates\r\n", fmt::join(lines, "\r\n"));
}

}  // namespace tickhall::detail
