// A copy of what a server knows about itself, from which status, metrics and --report are written.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hall/strain.hpp"
#include "hall/tick_times.hpp"
#include "net/server_limits.hpp"
#include "room/settings.hpp"

namespace tickhall::detail {

enum class RoomState : std::uint8_t { starting, awake, asleep, failed, closed };
enum class RoomOrigin : std::uint8_t { config, admin, on_demand };
enum class RecordingState : std::uint8_t { off, on, stopped };

std::string_view name_of(RoomState state);
std::string_view name_of(RoomOrigin origin);
std::string_view name_of(RecordingState state);

struct TickCounters {
  TickTimes times;
  std::uint64_t late = 0;
  std::uint64_t skipped = 0;
  Duration cpu{};

  void merge(const TickCounters& other);
};

struct StorageStatus {
  RecordingState recording = RecordingState::off;
  std::uint64_t recorded_bytes = 0;
  std::uint64_t recording_failures = 0;
  std::uint64_t saves = 0;
  std::uint64_t failed_saves = 0;
  bool save_failing = false;
  /// When the world was as its last good save has it. None if the room is not saved.
  std::optional<Instant> last_good_save;
};

/// The part of a room's report that is cheap to copy.
struct RoomPulse {
  RoomState state = RoomState::starting;
  /// It has a connection or holds a seat.
  bool occupied = false;
  /// It owes work: it is awake, or has been asked to wake.
  bool busy = false;
  /// It has failed to open, because it crashes the server.
  bool set_aside = false;
  /// Strain::level().
  int strain = 0;
  /// When it last finished a piece of work or was woken.
  Instant progress;
  /// When it fell vacant, or failed.
  Instant vacant_since;
  Occupancy occupancy;

  bool overloaded() const { return strain >= Strain::closing_level; }
  bool ended() const { return state == RoomState::failed || state == RoomState::closed; }
};

struct RoomReport {
  std::string name;
  std::string game;
  RoomOrigin origin = RoomOrigin::config;
  int tick_rate = 0;
  int max_clients = 0;
  bool has_password = false;
  RoomPulse pulse;
  std::string failure;
  std::uint64_t failures = 0;  ///< More than one if it has been reset.
  TickCounters ticks;
  RoomStatus details;
  StorageStatus storage;
};

struct ServerReport {
  std::string name;
  std::string address;
  std::string key;
  Instant time;
  Seconds uptime{};
  Seconds cpu{};
  std::size_t memory_bytes = 0;
  std::size_t peak_memory_bytes = 0;
  bool draining = false;
  int max_clients = 0;
  int peak_clients = 0;
  std::map<ConnectionId, ConnectionStats> clients;
  std::map<std::string, std::uint64_t> refusals;  ///< By reason, of those that got past the handshake.
  std::uint64_t room_failures = 0;
  std::size_t unwritten_saves = 0;
  std::size_t unwritten_profiles = 0;
  ServerCounters network;
  LinkSummary links;
  std::vector<RoomReport> rooms;
  TickCounters former_rooms;

  TickCounters all_ticks() const;
  /// `refusals` together with the handshakes that were turned away.
  std::map<std::string, std::uint64_t> all_refusals() const;
};

}  // namespace tickhall::detail
