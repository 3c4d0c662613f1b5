// How a client proves who it is. From its secret and a server's identity comes a key pair for that server alone, so
// servers cannot tell that they have met the same player. With it the client signs the connection's Introduction.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "net/identity.hpp"
#include "protocol/secrets.hpp"

namespace tickhall::detail {

inline constexpr std::size_t max_player_id_size = 64;

struct PlayerProof {
  Digest key{};
  Signature signature{};
};

/// `introduction` is the data of the `connected` event.
PlayerProof prove_player(std::string_view secret, ByteView introduction);

/// 32 hexadecimal digits, or nothing if the proof is not for this connection.
std::optional<std::string> proven_player_id(const PlayerProof& proof, ByteView introduction);

/// 64 random hexadecimal digits.
std::string new_player_secret();

/// The id itself for slot 0, "ID#2" for slot 1, and so on. No id stays none.
std::string seat_player_id(const std::string& id, int slot);

/// Undoes that.
constexpr std::string_view client_player_id(std::string_view id) { return id.substr(0, id.find('#')); }

/// What an operator or a ticket may call a player: printable, without spaces at its ends, and not too long.
bool is_player_id(std::string_view id);

}  // namespace tickhall::detail
