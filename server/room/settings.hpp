// How a host sets up a room, and what the room reports back.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <tickhall/pad.hpp>
#include <tickhall/tick.hpp>

#include "base/clock.hpp"
#include "base/crew.hpp"
#include "net/endpoint.hpp"
#include "protocol/messages.hpp"

namespace tickhall::detail {

class ProfileStore;
class Sanctions;

inline constexpr int default_budget_kilobits = 4000;
inline constexpr int min_budget_kilobits = 32;
inline constexpr std::size_t max_announcement_size = 200;

/// What all downloads of a server may take together. Each that is under way gets an even share.
struct DownloadRate {
  int megabits = 200;  ///< A second.
  std::atomic<int> busy = 0;
};

struct RoomSettings {
  std::string name = "main";
  std::string password;  ///< Empty lets everyone in.
  /// Players and spectators. A player whose seats are held as absent keeps a place.
  int max_clients = 256;
  /// Snapshots a second. 0 leaves it to the game.
  int snapshot_rate = 0;
  /// Kilobits a second for each client; 0 is no limit. If unset: the default, and no limit on loopback.
  std::optional<int> budget_kilobits;
  /// How long the seats of a lost connection are held.
  std::chrono::seconds grace{60};
  /// Helps with large worlds and long lists. It must outlive the room.
  Crew* crew = &Crew::alone();
  /// Each may be null, and must otherwise outlive the room.
  ProfileStore* profiles = nullptr;
  const Sanctions* sanctions = nullptr;
  DownloadRate* downloads = nullptr;
  /// What clients are told if the game throws. With `restarting` they learn the cause too.
  EndReason failure_reason = EndReason::game_failed;
};

/// What a save needs to give a returning client its seats back. Never for a recording or a log.
struct SeatClaim {
  Digest token_hash{};
  std::array<SeatId, max_seats_per_connection> seats{};  ///< By slot.
  std::string player_id;
  std::uint32_t commands_taken = 0;
  /// A spectator's, which a player of the same id leaves alone.
  bool watches = false;

  friend bool operator==(const SeatClaim&, const SeatClaim&) = default;
};

struct ClientStatus {
  ConnectionId connection = ConnectionId::none;
  std::string name;
  bool spectator = false;
  std::string id;
};

struct PlayerStatus {
  SeatId seat = SeatId::none;
  std::string name;
  int score = 0;
  /// None while the player is absent. ServerEndpoint::stats() has the address and the ping.
  ConnectionId connection = ConnectionId::none;
  std::string id;
};

/// For choosing a room for quick play.
struct Occupancy {
  /// Seats beyond one for each connected player: a client's further ones, and those that are held.
  int further_seats = 0;
  int capacity = 0;  ///< 0 until the room has opened.
  int connections = 0;
  std::vector<std::string> awaited;  ///< The ids for which seats are held.
};

struct SystemStatus {
  std::string name;
  Duration total{};
};

/// Snapshots that clients were not sent, by the cause.
struct WithheldSnapshots {
  std::uint64_t overload = 0;
  std::uint64_t slow_client = 0;
};

struct RoomStatus {
  Tick tick;
  std::size_t entities = 0;
  std::vector<ClientStatus> clients;
  std::vector<PlayerStatus> players;
  std::vector<SystemStatus> systems;
  WithheldSnapshots withheld;
  int slow_clients = 0;
};

}  // namespace tickhall::detail
