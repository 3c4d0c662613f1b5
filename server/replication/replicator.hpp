// Turns frames into datagrams for each client of a room. It does no I/O and reads no clock.
//
// Each tick:            replicator.publish(capture.capture(tick));
// Each snapshot tick:   for (ByteView datagram : replicator.send(client, now, note)) transport.send(datagram);
// Each client packet:   replicator.acknowledge(client, bytes, now);
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

#include "base/clock.hpp"
#include "base/crew.hpp"
#include "frame/frame.hpp"

namespace tickhall::detail {

/// A client of one Replicator. Numbers are reused after `remove_client`.
enum class ClientIndex : std::uint32_t {};

inline constexpr std::size_t max_note_bytes = 128;
inline constexpr std::uint32_t min_budget_kbit = 16;

struct ReplicatorSettings {
  /// The largest datagram that `send` may return. At least 400.
  std::size_t max_payload = 1152;
  /// What each datagram grows by on its way to the wire: transport, encryption, UDP and IP. Budgets count it.
  std::size_t overhead = 54;
};

struct ReplicationStats {
  std::uint64_t datagrams = 0;
  std::uint64_t bytes = 0;           ///< Without the overhead.
  std::uint64_t lost = 0;            ///< Datagrams that were never acknowledged.
  std::uint64_t events_dropped = 0;  ///< Because too many were waiting for this client.
  Duration round_trip{};             ///< Smoothed; includes the wait for the client's next packet.
  std::uint32_t rate_kbit = 0;       ///< The budget after backing off; 0 without one.
  std::size_t listed = 0;            ///< Entities in this client's own list.
  bool sharing = false;              ///< Whether it is sent the shared blocks.
  Duration deviation{};              ///< Of the round trip.
  bool rationed = false;             ///< Its budget has held entities back within the last two seconds.
  Duration queueing{};               ///< The part of the round trip that is spent in queues.
};

struct ClientNote {
  ClientIndex client;
  ByteView note;
};

class Replicator {
 public:
  explicit Replicator(SharedSchema schema, ReplicatorSettings settings = {}, Crew& crew = Crew::alone());
  ~Replicator();
  Replicator(const Replicator&) = delete;
  Replicator& operator=(const Replicator&) = delete;

  /// `budget_kbit` is the most that it is sent in any second, headers included. 0 means no limit and no backing off;
  /// other values are raised to `min_budget_kbit`. `payload` lowers that of the settings for this client. Pair each
  /// new client with a new Replica.
  ClientIndex add_client(std::uint32_t budget_kbit = 0, std::size_t payload = SIZE_MAX);
  void remove_client(ClientIndex client);

  /// The avatars of its seats, which decide what it owns, its teams and its view. None makes it a spectator. Set
  /// them before `send`, or it is sent what a spectator sees.
  void set_avatars(ClientIndex client, std::span<const Entity> avatars);

  /// Takes every tick's frame, also when no snapshot goes out, so that no event is missed.
  void publish(Frame frame);

  /// This client's datagrams for the newest frame, valid until the next `send`. There are none if nothing changed
  /// and no heartbeat (10 Hz) is due. Each carries `note`, of at most `max_note_bytes`, to the client's Receipt.
  std::span<const ByteView> send(ClientIndex client, Instant now, ByteView note = {});

  /// The same for several, whose own lists the crew may write at once. `deliver` is called for each, with its position
  /// among them, in order and on this thread.
  using Deliver = std::function<void(std::size_t position, std::span<const ByteView> datagrams)>;
  void send(std::span<const ClientNote> clients, Instant now, const Deliver& deliver);

  /// Takes the bytes of `Replica::acknowledgement`. Safe on any bytes; an error means that the client is faulty.
  Status acknowledge(ClientIndex client, ByteView acknowledgement, Instant now);

  /// Counts other traffic to this client, such as a reliable message, against its budget.
  void charge(ClientIndex client, std::size_t bytes);

  ReplicationStats stats(ClientIndex index) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
