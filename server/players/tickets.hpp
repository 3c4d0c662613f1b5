// Tickets: JSON Web Tokens (RFC 7519), signed with Ed25519 (RFC 8037), by which a studio says who may play where.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <tickhall/error.hpp>

#include "net/identity.hpp"

namespace tickhall::detail {

struct Ticket {
  std::string player;  ///< The claim "sub".
  std::string room;
  bool expired = false;
};

/// From the text of a PEM file with an Ed25519 public key.
Result<ServerKey> parse_ticket_key(std::string_view pem);

/// Safe on any bytes. `now` is in seconds since 1970. An error is for the player, and repeats nothing of the token.
Result<Ticket> read_ticket(std::string_view token, const ServerKey& key, std::int64_t now);

}  // namespace tickhall::detail
