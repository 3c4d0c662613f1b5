// The reliable messages between a client and a room (schemas/protocol.fbs), as plain values.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <tickhall/bytes.hpp>
#include <tickhall/ecs/entity.hpp>
#include <tickhall/end_reason.hpp>
#include <tickhall/error.hpp>
#include <tickhall/pad.hpp>

#include "base/pad_names.hpp"
#include "parcels/catalogue.hpp"
#include "protocol/player_key.hpp"
#include "protocol/secrets.hpp"

namespace tickhall::detail {

inline constexpr std::uint32_t protocol_version = 5;

// Sizes are in bytes.
inline constexpr std::size_t max_name_size = 32;
inline constexpr std::size_t max_room_name_size = 64;
inline constexpr std::size_t max_password_size = 256;
inline constexpr std::size_t max_goodbye_detail_size = 200;
inline constexpr std::size_t max_client_message_size = 4608;
inline constexpr std::size_t max_ticket_size = 2048;
inline constexpr std::size_t max_command_size = 4096;  ///< Of its JSON.
inline constexpr std::size_t max_descriptors_size = std::size_t{1} << 20;
inline constexpr int max_ticks_per_second = 1000;

/// A client leaves at most this many commands unanswered, and a room takes at most so many a second from it.
inline constexpr std::size_t command_window = 64;
inline constexpr int commands_per_second = 60;

/// Refuses a name that is blank, too long, not UTF-8, or holds control characters.
Status check_player_name(std::string_view name);

/// "ann" for slot 0, "ann 2" for slot 1, and so on, shortened to fit.
std::string seat_name(std::string_view player, int slot);

struct Hello {
  std::uint32_t version = protocol_version;
  std::string room = "main";
  std::string name;
  std::string password;
  bool spectate = false;
  ResumeToken resume_token{};
  std::optional<PlayerProof> proof;
  std::string ticket;
  bool quick = false;
};

struct SeatRequest {
  std::uint8_t slots = 0;  ///< One bit each.
};

struct SentCommand {
  std::uint8_t slot = 0;
  std::string name;
  std::string json;
};

using ClientMessage = std::variant<Hello, SeatRequest, SentCommand>;

struct Welcome {
  std::uint64_t epoch = 0;
  std::string game;
  std::uint16_t tick_rate = 0;
  std::uint16_t snapshot_rate = 0;
  std::uint32_t grace_seconds = 0;
  /// The descriptors come first.
  Catalogue catalogue;
  std::string room;
  std::uint8_t held_slots = 0;
  std::optional<std::uint32_t> commands_taken;
  std::vector<NamedAction> actions;
  bool uses_mouse = false;
};

struct CommandReceipt {
  std::uint32_t taken = 0;
};

struct SeatGrant {
  SeatId seat = SeatId::none;
  Entity avatar;  ///< None if the game has destroyed it.

  friend bool operator==(const SeatGrant&, const SeatGrant&) = default;
};

struct Seating {
  std::array<SeatGrant, max_seats_per_connection> slots{};

  friend bool operator==(const Seating&, const Seating&) = default;
};

/// An Ending is the goodbye: a refusal, a kick or a shutdown.
using ServerMessage = std::variant<Welcome, Seating, Ending, CommandReceipt>;

Bytes encode_client_message(const ClientMessage& message);
Bytes encode_server_message(const ServerMessage& message);

/// Both are safe on any bytes at any alignment. Of a Hello from another version, only `version` is read.
Result<ClientMessage> decode_client_message(ByteView bytes);
Result<ServerMessage> decode_server_message(ByteView bytes);

/// Reads a connection's first message: a Hello of this version with a valid name, or else the goodbye that it earns.
std::variant<Hello, Ending> read_hello(ByteView bytes);

}  // namespace tickhall::detail
