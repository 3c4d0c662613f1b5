// A client's exact copy of what it has been sent, built from snapshots or from a recording's frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

#include "frame/frame.hpp"

namespace tickhall::detail {

namespace codec {
class Store;
}

inline constexpr std::size_t max_acknowledgement_bytes = 64;

/// What one datagram turned out to be.
struct Receipt {
  Tick tick;
  /// False for a duplicate, a datagram too late to use, or a part of a large entity that is not yet whole.
  bool applied = false;
  /// The first datagram applied for a tick later than any before.
  bool advanced = false;
  /// What the server passed to `Replicator::send`. Empty unless `applied`; lasts until the next `receive`.
  ByteView note;
};

struct ReplicaStats {
  std::uint64_t datagrams = 0;  ///< Applied.
  std::uint64_t discarded = 0;  ///< Duplicates and latecomers.
  std::uint64_t missing = 0;    ///< Sent before the newest, and not applied so far.
};

/// One Replica serves one connection: make a new one after reconnecting.
class Replica {
 public:
  /// A server that would make it hold more than `memory_limit` bytes gets an error instead.
  explicit Replica(SharedSchema schema, std::size_t memory_limit = std::size_t{512} << 20);
  ~Replica();
  Replica(const Replica&) = delete;
  Replica& operator=(const Replica&) = delete;

  /// Takes one datagram from `Replicator::send`, in any order. Safe on any bytes at any alignment. An error means
  /// that the server is faulty: end the connection.
  Result<Receipt> receive(ByteView datagram);

  /// From now on `receive` acknowledges without decoding, so the world stays as it is. For load tests.
  void skim();

  /// For `Replicator::acknowledge`. Put it in every packet to the server, and send one soon after receiving: its
  /// delay makes snapshots larger. Loss and reordering do no harm. Empty before the first datagram.
  ByteView acknowledgement();

  /// Playback: becomes exactly this frame, and passes on its events. A tick that is not later than `tick()` clears
  /// first. The frame's schema must have the same types as the Replica's.
  void apply(const Frame& frame);

  /// Forgets the world, as before a seek. A Mirror then snaps to whatever comes next.
  void clear();

  const SharedSchema& schema() const;

  /// Whether anything has been applied.
  bool started() const;
  /// Whether the whole of the world, as far as this client may see it, has arrived.
  bool complete() const;
  /// The newest tick applied. Entities can be older.
  Tick tick() const;

  std::size_t entity_count() const;
  std::optional<EntityView> find(Entity entity) const;
  /// In order of index.
  void each(const std::function<void(const EntityView&)>& visit) const;
  /// The replicated singletons, as the components of one entity.
  std::optional<EntityView> singletons() const;

  /// Called from `receive` and `apply` for each event: once, in the server's order.
  void on_event(std::function<void(const EventView&)> handler);

  /// Called from `receive` and `apply` when an entity goes. `destroyed` is false if it only left this client's view.
  void on_departure(std::function<void(Entity entity, bool destroyed)> handler);

  ReplicaStats stats() const;

 private:
  friend class Mirror;
  codec::Store& store();

  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
