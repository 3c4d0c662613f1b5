#include "protocol/player_key.hpp"

#include <sodium.h>

#include "base/text.hpp"
#include "net/cipher.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t player_id_bytes = 16;

Bytes labelled(std::string_view label, ByteView first, ByteView second = {}) {
  Bytes all(label.begin(), label.end());
  all.insert(all.end(), first.begin(), first.end());
  all.insert(all.end(), second.begin(), second.end());
  return all;
}

Bytes proven_text(ByteView introduction) { return labelled("tickhall-player-proof-1", introduction); }

std::string hexadecimal(ByteView bytes) {
  std::string digits(2 * bytes.size(), ' ');
  sodium_bin2hex(digits.data(), digits.size() + 1, bytes.data(), bytes.size());
  return digits;
}

}  // namespace

PlayerProof prove_player(std::string_view secret, ByteView introduction) {
  // Ids are stored, so this derivation can never change.
  const ByteView server = introduction.first(sizeof(ServerKey));
  Secret seed;
  seed.bytes = digest_of(labelled("tickhall-player-key-1", server, bytes_of(secret)));
  PlayerProof proof;
  std::array<std::uint8_t, crypto_sign_SECRETKEYBYTES> signing_key{};
  crypto_sign_seed_keypair(proof.key.data(), signing_key.data(), seed.bytes.data());
  const Bytes text = proven_text(introduction);
  crypto_sign_detached(proof.signature.data(), nullptr, text.data(), text.size(), signing_key.data());
  sodium_memzero(signing_key.data(), signing_key.size());
  return proof;
}

std::optional<std::string> proven_player_id(const PlayerProof& proof, ByteView introduction) {
  if (!verify_signature({proof.key}, proven_text(introduction), proof.signature)) return std::nullopt;
  const Digest hash = digest_of(proof.key);
  return hexadecimal(ByteView(hash).first(player_id_bytes));
}

std::string new_player_secret() { return hexadecimal(new_resume_token()); }

std::string seat_player_id(const std::string& id, int slot) {
  return id.empty() || slot == 0 ? id : id + "#" + std::to_string(slot + 1);
}

bool is_player_id(std::string_view id) {
  return !id.empty() && client_player_id(id).size() <= max_player_id_size && id.size() <= max_player_id_size + 2 &&
         is_printable(id) && trim(id) == id;
}

}  // namespace tickhall::detail
