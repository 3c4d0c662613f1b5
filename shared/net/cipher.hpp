// A connection's keys, and the sealing of its datagrams with ChaCha20-Poly1305.
//
//   sealed datagram = header (4 bytes, big-endian, authenticated), ciphertext, tag (16 bytes)
//   header          = bit 31 set, bit 30 set for a goodbye, and the low 30 bits of the datagram's number
//
// The number counts from 0 in each direction and is the nonce. Keys are never stored, so no nonce is used twice.
#pragma once

#include <bitset>

#include "net/endpoint.hpp"
#include "net/packets.hpp"
#include "net/sealer.hpp"

namespace tickhall::detail {

inline constexpr std::size_t seal_overhead = 20;
inline constexpr std::size_t max_plaintext = max_datagram - seal_overhead;

using DatagramBuffer = ByteArray<max_datagram>;

/// Readies libsodium. Any thread may call it, any number of times.
void start_sodium();
void fill_random(std::span<std::uint8_t> bytes);
bool verify_signature(const ServerKey& key, ByteView message, const Signature& signature);

Introduction introduction_of(const ServerKey& server, const ExchangeKey& client);

/// Key material that is wiped when it goes.
struct Secret {
  Secret() = default;
  Secret(const Secret&) = default;
  Secret& operator=(const Secret&) = default;
  ~Secret();

  ByteArray<32> bytes{};
};

struct ConnectionKeys {
  Secret receive;
  Secret transmit;
};

/// One side of libsodium's crypto_kx, with a new key pair.
class KeyExchange {
 public:
  KeyExchange();

  const ExchangeKey& public_key() const { return public_key_; }
  /// Nothing if the other side's key is a weak one.
  std::optional<ConnectionKeys> as_client(const ExchangeKey& server) const;
  std::optional<ConnectionKeys> as_server(const ExchangeKey& client) const;

 private:
  ExchangeKey public_key_{};
  Secret secret_;
};

enum class SealedKind : std::uint8_t { data, goodbye };

struct Unsealed {
  enum class Verdict : std::uint8_t { authentic, forged, replayed };

  Verdict verdict = Verdict::forged;
  SealedKind kind = SealedKind::data;
  ByteView plaintext;
};

/// Whether the size and the first bit are those of a sealed datagram.
bool looks_sealed(ByteView datagram);

class Cipher {
 public:
  /// A datagram that this many later ones have overtaken is refused like a replay.
  static constexpr std::size_t replay_window = 8192;

  explicit Cipher(const ConnectionKeys& keys, std::uint64_t first_number = 0);

  ByteView seal(SealedKind kind, ByteView plaintext, DatagramBuffer& buffer, Sealer& sealer = Sealer::portable());
  Unsealed open(ByteView datagram, DatagramBuffer& buffer);

  /// One more than the highest number opened: how many datagrams the other side is known to have sent.
  std::uint64_t expected() const { return expected_; }

 private:
  void mark_seen(std::uint64_t number);

  ConnectionKeys keys_;
  std::uint64_t next_;
  std::uint64_t expected_;
  std::bitset<replay_window> seen_;
};

}  // namespace tickhall::detail
