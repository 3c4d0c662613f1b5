// One match and the clients in it. A room does no I/O, reads no clock and belongs to one thread at a time.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tickhall/end_reason.hpp>
#include <tickhall/error.hpp>

#include "frame/frame.hpp"
#include "net/endpoint.hpp"
#include "players/profile_store.hpp"
#include "protocol/messages.hpp"
#include "room/observer.hpp"
#include "room/settings.hpp"

namespace tickhall::detail {

class ProfileDesk;
class Simulation;

/// Tells a client why, and ends its connection. For refusals that come before any room, too.
void send_goodbye(MessageSink& sink, ConnectionId connection, const Ending& ending);

/// Something that happened to a connection, for logs and metrics. It never holds a secret.
struct RoomNotice {
  enum class Kind : std::uint8_t { joined, resumed, refused, ended };

  Kind kind = Kind::joined;
  ConnectionId connection = ConnectionId::none;
  std::string name;
  Ending ending;  ///< For `refused` and `ended`, after which the room no longer knows the connection.
  bool for_overload = false;
};

/// What a room needs to know of a client, beyond its own word.
struct ClientFacts {
  bool loopback = false;
  std::size_t payload = max_payload;
  /// Proven by a key or a ticket; empty for a client that gave neither.
  std::string player_id;
  /// Then only a player who has a place gets in, whose old connection may not have timed out yet.
  bool server_full = false;
  /// Likewise.
  bool overloaded = false;
  /// Then only the very client that it once let in gets back in.
  bool ticket_expired = false;
};

inline Ending overload_refusal() { return {EndReason::full, "it is overloaded"}; }
inline Ending expired_ticket() { return {EndReason::bad_ticket, "it has expired"}; }

class Room {
 public:
  /// `sink` must outlive the room. If `simulation` was loaded from a save, its seats become absent, and `claims` from
  /// that save let their players return. Fails on settings out of range, or descriptors over the limit.
  static Result<std::unique_ptr<Room>> create(std::unique_ptr<Simulation> simulation, RoomSettings settings,
                                              MessageSink& sink, std::span<const SeatClaim> claims = {},
                                              std::vector<HeldProfile> profiles = {});
  virtual ~Room() = default;

  virtual void add_observer(std::shared_ptr<RoomObserver> observer) = 0;
  virtual void on_notice(std::function<void(const RoomNotice&)> listener) = 0;

  /// Welcomes or refuses a connection whose first message passed read_hello().
  virtual void admit(ConnectionId connection, const Hello& hello, const ClientFacts& facts, Instant now) = 0;
  /// A later message, or a disconnection. Events of connections that the room does not know are ignored.
  virtual void handle(const ConnectionEvent& event) = 0;
  /// Runs one tick and sends its snapshots. `due` is when it should have begun, on the clock of the events.
  /// If the game throws, the clients are told, the room is over, and the error gives the cause.
  virtual Status step(Instant due) = 0;

  /// Ends the connection and frees its seats at once. False if there is no such connection.
  virtual bool kick(ConnectionId connection, const Ending& ending) = 0;
  /// The same by seat, which also reaches an absent player.
  virtual bool kick(SeatId seat, const Ending& ending) = 0;
  /// The same for every seat and connection of a player.
  virtual void kick(std::string_view player_id, const Ending& ending) = 0;

  /// Fails unless `text` is printable and at most 200 bytes.
  virtual Status announce(std::string_view text) = 0;
  /// While draining, only returning players are admitted.
  virtual void set_draining(bool draining) = 0;
  /// Sends each client only one snapshot in `stride`, down to ten a second.
  virtual void thin_snapshots(int stride) = 0;
  /// Ends every connection and tells the observers. Seats stay in the world. With `restarting`, clients keep retrying.
  virtual void shut_down(EndReason reason) = 0;

  /// No connection, no held seat or profile, and nothing waiting for a tick.
  virtual bool can_sleep() const = 0;
  virtual RoomStatus status() const = 0;
  virtual Occupancy occupancy() const = 0;
  virtual ProfileDesk& profiles() = 0;
  virtual const RoomSettings& settings() const = 0;
  virtual Simulation& simulation() = 0;
  /// The replicated world at the simulation's tick, captured once however often it is asked for.
  virtual Frame frame() = 0;
  /// The replicated components' descriptors as encode_descriptors() gives them.
  virtual ByteView descriptor_bytes() const = 0;
  virtual std::vector<SeatClaim> claims() const = 0;
};

}  // namespace tickhall::detail
