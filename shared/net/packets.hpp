// The datagrams that travel in clear. Each struct is its own wire layout; docs/transport.md describes the exchange.
#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <type_traits>

#include <tickhall/bytes.hpp>

#include "net/discovery.hpp"
#include "net/endpoint.hpp"
#include "net/identity.hpp"

namespace tickhall::detail {

inline constexpr std::uint8_t transport_version = 3;

template <std::size_t Size>
using ByteArray = std::array<std::uint8_t, Size>;

/// An unsigned integer, most significant byte first, at any alignment.
template <class Integer>
struct BigEndian {
  ByteArray<sizeof(Integer)> bytes{};

  static BigEndian of(Integer value) {
    BigEndian result;
    for (std::size_t i = sizeof(Integer); i-- > 0; value >>= 8) result.bytes[i] = static_cast<std::uint8_t>(value);
    return result;
  }

  Integer value() const {
    Integer result = 0;
    for (const std::uint8_t byte : bytes) result = static_cast<Integer>(result << 8 | byte);
    return result;
  }
};

/// An X25519 public key that serves one connection.
using ExchangeKey = ByteArray<32>;
/// The start of the client's ExchangeKey. Only someone who saw the hello can answer it.
using HelloEcho = ByteArray<16>;
/// The last bytes of a sealed datagram, which belong to its authentication tag.
using TagEcho = ByteArray<8>;

enum class PacketKind : std::uint8_t { hello = 1, challenge, accept, refusal, reset, query, answer };

struct PacketPrefix {
  PacketKind kind = PacketKind::hello;
  ByteArray<3> magic{'t', 'k', 'h'};
  std::uint8_t version = transport_version;
};

struct Cookie {
  /// Seconds since the server started.
  BigEndian<std::uint32_t> issued;
  ByteArray<16> code{};
};

struct HelloPacket {
  PacketPrefix prefix{PacketKind::hello};
  ExchangeKey client_key{};
  /// Zeros until the server has sent one.
  Cookie cookie;
  ByteArray<103> padding{};
};

struct ChallengePacket {
  PacketPrefix prefix{PacketKind::challenge};
  HelloEcho echo{};
  Cookie cookie;
};

struct AcceptPacket {
  PacketPrefix prefix{PacketKind::accept};
  HelloEcho echo{};
  ExchangeKey server_key{};
  ServerKey identity;
  std::uint8_t lasting = 0;
  /// Whether the connection keeps to narrow_datagram, because the hello was not padded.
  std::uint8_t narrow = 0;
  /// Of signed_part().
  Signature signature{};
};

enum class RefusalCode : std::uint8_t { wrong_version = 1, full, banned, address_limit };

/// This layout, and a hello's size and first 37 bytes, are the same in every version.
struct RefusalPacket {
  PacketPrefix prefix{PacketKind::refusal};
  HelloEcho echo{};
  RefusalCode code = RefusalCode::wrong_version;
};

/// Tells a client that the server knows no connection at its address.
struct ResetPacket {
  PacketPrefix prefix{PacketKind::reset};
  TagEcho echo{};
};

struct QueryPacket {
  PacketPrefix prefix{PacketKind::query};
  ByteArray<8> nonce{};
  ByteArray<147> padding{};
};

struct AnswerPacket {
  PacketPrefix prefix{PacketKind::answer};
  ByteArray<8> nonce{};
  /// Random for each run, so that a server that answers from two addresses is listed once.
  ByteArray<8> instance{};
  BigEndian<std::uint16_t> players;
  BigEndian<std::uint16_t> max_players;
  std::uint8_t needs_password = 0;
  /// UTF-8, padded with zeros.
  ByteArray<64> name{};
  ByteArray<64> game{};
};

// No reply is longer than what asked for it, so a forged sender address gains nothing.
static_assert(sizeof(HelloPacket) == 160 && sizeof(QueryPacket) == 160);
static_assert(sizeof(ChallengePacket) == 41 && sizeof(AcceptPacket) == 151 && sizeof(RefusalPacket) == 22);
static_assert(sizeof(ResetPacket) == 13 && sizeof(AnswerPacket) == 154);

template <class Layout>
concept WireLayout = std::has_unique_object_representations_v<Layout> && alignof(Layout) == 1;

template <WireLayout Layout>
ByteView wire_bytes(const Layout& layout) {
  return {reinterpret_cast<const std::uint8_t*>(&layout), sizeof layout};
}

/// Removes a `Layout` from the front of `bytes`, if they are long enough.
template <WireLayout Layout>
std::optional<Layout> take_front(ByteView& bytes) {
  if (bytes.size() < sizeof(Layout)) return std::nullopt;
  Layout layout;
  std::memcpy(&layout, bytes.data(), sizeof layout);
  bytes = bytes.subspan(sizeof layout);
  return layout;
}

/// The datagram as a `Packet`, if it has that kind and size. It may be of any version.
template <WireLayout Packet>
std::optional<Packet> parse_packet(ByteView datagram) {
  constexpr PacketPrefix expected = Packet{}.prefix;
  if (datagram.size() != sizeof(Packet)) return std::nullopt;
  const std::optional<Packet> packet = take_front<Packet>(datagram);
  return packet->prefix.kind == expected.kind && packet->prefix.magic == expected.magic ? packet : std::nullopt;
}

/// A hello or an accept that is padded with zeros to the longest datagram shows that the path carries those.
template <WireLayout Packet>
ByteArray<max_datagram> padded(const Packet& packet) {
  ByteArray<max_datagram> datagram{};
  std::memcpy(datagram.data(), &packet, sizeof packet);
  return datagram;
}

template <WireLayout Packet>
std::optional<Packet> parse_padded_or_not(ByteView datagram) {
  return parse_packet<Packet>(datagram.size() == max_datagram ? datagram.first(sizeof(Packet)) : datagram);
}

HelloEcho echo_of(const ExchangeKey& client_key);
TagEcho tag_echo_of(ByteView sealed);

/// What a server signs: a label, the client's key, and the packet up to its signature.
Bytes signed_part(const AcceptPacket& accept, const ExchangeKey& client_key);

AnswerPacket answer_for(const Advertisement& advertisement);
/// Nothing if the answer is of another version or its text is not printable.
std::optional<Advertisement> advertisement_in(const AnswerPacket& answer);

}  // namespace tickhall::detail
