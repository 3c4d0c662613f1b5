#include "transport/webrtc/stun.hpp"

#include <boost/crc.hpp>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include "transport/webrtc/wire.hpp"

namespace tickhall::detail {
namespace {

constexpr std::uint32_t stun_cookie = 0x2112A442;
constexpr std::uint16_t binding_request = 0x0001;
constexpr std::uint16_t binding_success = 0x0101;

enum class StunAttribute : std::uint16_t {
  username = 0x0006,
  integrity = 0x0008,
  xor_mapped_address = 0x0020,
  priority = 0x0024,
  use_candidate = 0x0025,
  first_optional = 0x8000,
  fingerprint = 0x8028,
};

struct StunHeader {
  Big16 type;
  Big16 length;
  Big32 cookie;
  ByteArray<12> transaction{};
};

struct AttributeHeader {
  Big16 type;
  Big16 length;
};

using StunIntegrity = ByteArray<20>;

/// Both checks cover a header whose length says that the message ends with their own attribute.
void end_after(Bytes& message, std::size_t value_size) {
  const std::size_t length = message.size() - sizeof(StunHeader) + sizeof(AttributeHeader) + value_size;
  std::ranges::copy(Big16::of(static_cast<std::uint16_t>(length)).bytes, message.begin() + 2);
}

StunIntegrity integrity_of(ByteView message, std::string_view password) {
  StunIntegrity code{};
  HMAC(EVP_sha1(), password.data(), static_cast<int>(password.size()), message.data(), message.size(), code.data(),
       nullptr);
  return code;
}

Big32 stun_fingerprint_of(ByteView message) {
  boost::crc_32_type crc;
  crc.process_bytes(message.data(), message.size());
  return Big32::of(crc.checksum() ^ 0x5354554EU);
}

void append_attribute(Bytes& message, StunAttribute type, ByteView value) {
  append(message, AttributeHeader{Big16::of(static_cast<std::uint16_t>(type)),
                                  Big16::of(static_cast<std::uint16_t>(value.size()))});
  append_padded(message, value);
}

}  // namespace

bool looks_like_stun(ByteView datagram) {
  const std::optional<StunHeader> header = take_front<StunHeader>(datagram);
  return header && header->type.bytes[0] < 4 && header->cookie.value() == stun_cookie;
}

std::optional<StunRequest> parse_stun_request(ByteView datagram) {
  if (!looks_like_stun(datagram)) return std::nullopt;
  ByteView rest = datagram;
  const StunHeader header = *take_front<StunHeader>(rest);
  if (header.type.value() != binding_request || header.length.value() != rest.size()) return std::nullopt;

  StunRequest request{header.transaction};
  while (const std::optional<AttributeHeader> attribute = take_front<AttributeHeader>(rest)) {
    const ByteView before = datagram.first(datagram.size() - rest.size() - sizeof(AttributeHeader));
    const std::optional<ByteView> value = take_padded(rest, attribute->length.value());
    if (!value) return std::nullopt;
    const StunAttribute type{attribute->type.value()};
    if (type == StunAttribute::fingerprint) {
      const bool whole = rest.empty() && !request.username.empty() && request.integrity.size() == sizeof(StunIntegrity);
      return whole && std::ranges::equal(*value, stun_fingerprint_of(before).bytes) ? std::optional(request)
                                                                                    : std::nullopt;
    }
    // What follows the integrity is not covered by it.
    if (!request.covered.empty()) continue;
    if (type == StunAttribute::integrity) {
      request.covered = before;
      request.integrity = *value;
    } else if (type == StunAttribute::username) {
      if (request.username.empty()) request.username = text_of(*value);
    } else if (type < StunAttribute::first_optional && type != StunAttribute::priority &&
               type != StunAttribute::use_candidate) {
      return std::nullopt;
    }
  }
  return std::nullopt;
}

bool is_signed_with(const StunRequest& request, std::string_view password) {
  Bytes covered(request.covered.begin(), request.covered.end());
  end_after(covered, sizeof(StunIntegrity));
  return CRYPTO_memcmp(integrity_of(covered, password).data(), request.integrity.data(), sizeof(StunIntegrity)) == 0;
}

Bytes stun_response(const StunRequest& request, const Address& sender, std::string_view password) {
  Bytes message;
  append(message, StunHeader{Big16::of(binding_success), {}, Big32::of(stun_cookie), request.transaction});

  const bool v4 = sender.ip.is_v4();
  Bytes mapped{0, static_cast<std::uint8_t>(v4 ? 1 : 2)};
  append(mapped, Big16::of(sender.port ^ (stun_cookie >> 16)));
  // The mask is the cookie and then the transaction.
  std::size_t mask = offsetof(StunHeader, cookie);
  for (const std::uint8_t byte : ByteView(sender.ip.bytes).last(v4 ? 4 : 16)) mapped.push_back(byte ^ message[mask++]);
  append_attribute(message, StunAttribute::xor_mapped_address, mapped);

  end_after(message, sizeof(StunIntegrity));
  append_attribute(message, StunAttribute::integrity, integrity_of(message, password));
  end_after(message, sizeof(Big32));
  append_attribute(message, StunAttribute::fingerprint, stun_fingerprint_of(message).bytes);
  return message;
}

}  // namespace tickhall::detail
