// What a browser sends, written apart from the server's own code.
#pragma once

#include <string>

#include <boost/crc.hpp>
#include <openssl/hmac.h>

#include "transport/webrtc/sctp.hpp"

namespace tickhall::test {

inline Bytes joined(std::initializer_list<ByteView> parts) {
  Bytes all;
  for (const ByteView part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

inline Bytes big(std::uint64_t value, int size) {
  Bytes bytes;
  while (size-- > 0) bytes.push_back(static_cast<std::uint8_t>(value >> (8 * size)));
  return bytes;
}

inline std::string offer_with(const std::string& fingerprint) {
  return "v=0\r\no=- 1 2 IN IP4 127.0.0.1\r\ns=-\r\nt=0 0\r\na=group:BUNDLE 0\r\n"
         "m=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\nc=IN IP4 0.0.0.0\r\na=ice-ufrag:abcd\r\n"
         "a=ice-pwd:0123456789012345678901\r\na=fingerprint:sha-256 " +
         fingerprint + "\r\na=setup:actpass\r\na=mid:0\r\na=sctp-port:5000\r\n";
}

inline std::string any_offer() { return offer_with(std::string(64, 'a')); }

inline std::string sdp_value(const std::string& sdp, const std::string& name) {
  const std::size_t start = sdp.find("a=" + name + ":") + name.size() + 3;
  return sdp.substr(start, sdp.find('\r', start) - start);
}

/// Gives a message the length and the FINGERPRINT that it should have.
inline Bytes with_stun_fingerprint(Bytes message) {
  std::ranges::copy(big(message.size() - 20 + 8, 2), message.begin() + 2);
  boost::crc_32_type crc;
  crc.process_bytes(message.data(), message.size());
  return joined({message, big(0x80280004, 4), big(crc.checksum() ^ 0x5354554E, 4)});
}

/// The shortest check for an answer.
inline Bytes stun_check(const std::string& answer, std::string password = "") {
  const std::string user = sdp_value(answer, "ice-ufrag") + ":abc";
  if (password.empty()) password = sdp_value(answer, "ice-pwd");
  const Bytes covered = joined({big(1, 2), big(4 + user.size() + 24, 2), big(0x2112A442, 4), Bytes(12, 7), big(6, 2),
                                big(user.size(), 2), bytes_of(user)});
  Bytes code(20);
  HMAC(EVP_sha1(), password.data(), static_cast<int>(password.size()), covered.data(), covered.size(), code.data(),
       nullptr);
  return with_stun_fingerprint(joined({covered, big(0x00080014, 4), code}));
}

inline Bytes sctp_chunk(int type, int flags, ByteView value) {
  Bytes chunk = joined({big(type, 1), big(flags, 1), big(4 + value.size(), 2), value});
  chunk.resize((chunk.size() + 3) / 4 * 4);
  return chunk;
}

inline Bytes sctp_packet(std::uint32_t tag, ByteView chunks) {
  Bytes packet = joined({big(5000, 2), big(5000, 2), big(tag, 4), big(0, 4), chunks});
  std::ranges::copy(detail::sctp_checksum(packet), packet.begin() + 8);
  return packet;
}

inline Bytes sctp_init(std::uint32_t first_tsn) {
  return sctp_packet(0,
                     sctp_chunk(1, 0, joined({big(99, 4), big(65536, 4), big(16, 2), big(16, 2), big(first_tsn, 4)})));
}

/// Flag 2 begins a message, and 1 ends it.
inline Bytes sctp_data(std::uint32_t tsn, std::string_view text, int flags = 3) {
  return sctp_chunk(0, 4 | flags, joined({big(tsn, 4), big(0, 4), big(53, 4), bytes_of(text)}));
}

}  // namespace tickhall::test
