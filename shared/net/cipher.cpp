#include "net/cipher.hpp"

#include <algorithm>

#include <sodium.h>

namespace tickhall::detail {
namespace {

using SealHeader = BigEndian<std::uint32_t>;

constexpr std::uint32_t sealed_bit = 1U << 31;
constexpr std::uint32_t goodbye_bit = 1U << 30;
constexpr std::uint64_t number_range = goodbye_bit;

static_assert(seal_overhead == sizeof(SealHeader) + crypto_aead_chacha20poly1305_ietf_ABYTES);

struct Nonce {
  ByteArray<4> zeros{};
  BigEndian<std::uint64_t> number;
};

Nonce nonce_for(std::uint64_t number) { return {.number = BigEndian<std::uint64_t>::of(number)}; }

/// The number nearest to `expected` that ends in the header's bits.
std::uint64_t full_number(std::uint32_t header, std::uint64_t expected) {
  const std::uint64_t lowest = std::max(expected, number_range / 2) - number_range / 2;
  return lowest + (header - lowest) % number_range;
}

struct SodiumSealer final : Sealer {
  void seal(const Work& work) override {
    crypto_aead_chacha20poly1305_ietf_encrypt(work.out.data(), nullptr, work.plaintext.data(), work.plaintext.size(),
                                              work.header.data(), work.header.size(), nullptr, work.nonce.data(),
                                              work.key.data());
  }
};

}  // namespace

Sealer& Sealer::portable() {
  static SodiumSealer sealer;
  return sealer;
}

void start_sodium() {
  static const bool started = sodium_init() >= 0;
  invariant(started, "libsodium starts");
}

void fill_random(std::span<std::uint8_t> bytes) {
  start_sodium();
  randombytes_buf(bytes.data(), bytes.size());
}

bool verify_signature(const ServerKey& key, ByteView message, const Signature& signature) {
  return crypto_sign_verify_detached(signature.data(), message.data(), message.size(), key.bytes.data()) == 0;
}

Introduction introduction_of(const ServerKey& server, const ExchangeKey& client) {
  Introduction both{};
  std::ranges::copy(client, std::ranges::copy(server.bytes, both.begin()).out);
  return both;
}

Secret::~Secret() { sodium_memzero(bytes.data(), bytes.size()); }

KeyExchange::KeyExchange() {
  start_sodium();
  crypto_kx_keypair(public_key_.data(), secret_.bytes.data());
}

std::optional<ConnectionKeys> KeyExchange::as_client(const ExchangeKey& server) const {
  ConnectionKeys keys;
  const int failed = crypto_kx_client_session_keys(keys.receive.bytes.data(), keys.transmit.bytes.data(),
                                                   public_key_.data(), secret_.bytes.data(), server.data());
  return failed == 0 ? std::optional(keys) : std::nullopt;
}

std::optional<ConnectionKeys> KeyExchange::as_server(const ExchangeKey& client) const {
  ConnectionKeys keys;
  const int failed = crypto_kx_server_session_keys(keys.receive.bytes.data(), keys.transmit.bytes.data(),
                                                   public_key_.data(), secret_.bytes.data(), client.data());
  return failed == 0 ? std::optional(keys) : std::nullopt;
}

bool looks_sealed(ByteView datagram) {
  return datagram.size() > seal_overhead && datagram.size() <= max_datagram && datagram[0] >= 0x80;
}

Cipher::Cipher(const ConnectionKeys& keys, std::uint64_t first_number)
    : keys_(keys), next_(first_number), expected_(first_number) {}

ByteView Cipher::seal(SealedKind kind, ByteView plaintext, DatagramBuffer& buffer, Sealer& sealer) {
  invariant(plaintext.size() <= max_plaintext, "a sealed datagram fits its buffer");
  const std::uint64_t number = next_++;
  const auto header = SealHeader::of(sealed_bit | (kind == SealedKind::goodbye ? goodbye_bit : 0) |
                                     static_cast<std::uint32_t>(number % number_range));
  std::ranges::copy(header.bytes, buffer.begin());
  const Nonce nonce = nonce_for(number);
  sealer.seal({keys_.transmit.bytes, wire_bytes(nonce).first<sizeof nonce>(), header.bytes, plaintext,
               std::span(buffer).subspan(sizeof header, plaintext.size() + Sealer::tag_bytes)});
  return ByteView(buffer).first(plaintext.size() + seal_overhead);
}

Unsealed Cipher::open(ByteView datagram, DatagramBuffer& buffer) {
  if (!looks_sealed(datagram)) return {};
  const std::size_t size = datagram.size() - seal_overhead;
  const SealHeader header = *take_front<SealHeader>(datagram);
  const std::uint64_t number = full_number(header.value(), expected_);
  const Nonce nonce = nonce_for(number);
  if (crypto_aead_chacha20poly1305_ietf_decrypt(buffer.data(), nullptr, nullptr, datagram.data(), datagram.size(),
                                                header.bytes.data(), sizeof header, wire_bytes(nonce).data(),
                                                keys_.receive.bytes.data()) != 0) {
    return {};
  }
  if (number < expected_ && (expected_ - number > replay_window || seen_[number % replay_window])) {
    return {Unsealed::Verdict::replayed};
  }
  mark_seen(number);
  const SealedKind kind = (header.value() & goodbye_bit) != 0 ? SealedKind::goodbye : SealedKind::data;
  return {Unsealed::Verdict::authentic, kind, ByteView(buffer).first(size)};
}

void Cipher::mark_seen(std::uint64_t number) {
  if (number >= expected_ + replay_window) {
    seen_.reset();
  } else {
    for (std::uint64_t skipped = expected_; skipped < number; ++skipped) seen_[skipped % replay_window] = false;
  }
  seen_[number % replay_window] = true;
  expected_ = std::max(expected_, number + 1);
}

}  // namespace tickhall::detail
