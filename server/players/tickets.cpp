#include "players/tickets.hpp"

#include <algorithm>
#include <memory>

#include <nlohmann/json.hpp>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <sodium.h>

#include "base/text.hpp"
#include "net/cipher.hpp"
#include "protocol/messages.hpp"

namespace tickhall::detail {
namespace {

using Claims = nlohmann::json;

/// Empty if it is malformed.
Bytes from_base64url(std::string_view text) {
  Bytes bytes(text.size() + 1);
  std::size_t size = 0;
  const int failed = sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size, nullptr,
                                       sodium_base64_VARIANT_URLSAFE_NO_PADDING);
  bytes.resize(failed == 0 ? size : 0);
  return bytes;
}

Claims claims_in(std::string_view part) { return Claims::parse(text_of(from_base64url(part)), nullptr, false); }

Result<Ticket> ticket_from(Claims claims, std::int64_t now) {
  if (!claims.is_object()) return Error{"its claims are not a JSON object"};
  const Claims& player = claims["sub"];
  const std::string id = player.is_string() ? player.get<std::string>() : "";
  if (!is_player_id(id) || client_player_id(id) != id)
    return Error{R"(its "sub" must name the player, in up to 64 bytes of text without a #)"};
  if (!claims["room"].is_string()) return Error{R"(it names no "room")"};
  if (!claims["exp"].is_number()) return Error{R"(it has no "exp", the time at which it expires)"};
  const auto seconds = static_cast<double>(now);
  // The clock of whoever made it may be a little ahead.
  constexpr double leeway = 30;
  if (claims["nbf"].is_number() && claims["nbf"].get<double>() > seconds + leeway) return Error{"it is not valid yet"};
  return Ticket{id, claims["room"].get<std::string>(), claims["exp"].get<double>() <= seconds};
}

}  // namespace

Result<ServerKey> parse_ticket_key(std::string_view pem) {
  if (pem.find("PRIVATE KEY") != std::string_view::npos)
    return Error{"that is a private key; give the public one, which `openssl pkey -pubout` makes of it"};
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                                                       &BIO_free);
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> read(
      text ? PEM_read_bio_PUBKEY(text.get(), nullptr, nullptr, nullptr) : nullptr, &EVP_PKEY_free);
  ERR_clear_error();
  if (!read) return Error{"it holds no public key in PEM"};
  ServerKey key;
  std::size_t size = key.bytes.size();
  if (EVP_PKEY_is_a(read.get(), "ED25519") != 1 ||
      EVP_PKEY_get_raw_public_key(read.get(), key.bytes.data(), &size) != 1)
    return Error{"its key is not an Ed25519 one, as `openssl genpkey -algorithm ed25519` makes"};
  return key;
}

Result<Ticket> read_ticket(std::string_view token, const ServerKey& key, std::int64_t now) {
  token = trim(token);
  if (token.empty()) return Error{"this server needs one, and none was given"};
  if (token.size() > max_ticket_size) return Error{"it is longer than " + std::to_string(max_ticket_size) + " bytes"};
  const std::vector<std::string_view> parts = split(token, '.');
  Claims header = parts.size() == 3 ? claims_in(parts[0]) : Claims();
  if (!header.is_object()) return Error{"it is not a JWT"};
  if (header["alg"] == "none") return Error{R"(it is not signed: its "alg" is "none", and must be "EdDSA")"};
  // RFC 9864 gives the same signature the second name.
  if (header["alg"] != "EdDSA" && header["alg"] != "Ed25519") return Error{R"(its "alg" must be "EdDSA")"};
  if (header.contains("crit")) return Error{"its header has extensions that this server does not know"};
  const Bytes given = from_base64url(parts[2]);
  Signature signature{};
  if (given.size() == signature.size()) std::ranges::copy(given, signature.begin());
  if (!verify_signature(key, bytes_of(token.substr(0, token.rfind('.'))), signature))
    return Error{"its signature is not by this server's ticket key"};
  return ticket_from(claims_in(parts[1]), now);
}

}  // namespace tickhall::detail
