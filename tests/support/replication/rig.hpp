// A Replicator and its Replicas joined by seeded faulty links, at 60 ticks a second, with no room or transport.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <tickhall/ecs.hpp>
#include <tickhall/link.hpp>
#include <tickhall/random.hpp>

#include "capture/capture.hpp"
#include "replica/replica.hpp"
#include "replication/replicator.hpp"

namespace tickhall::test {

/// The schema as a client gets it: through its bytes.
detail::SharedSchema schema_as_received(const detail::FrameSchema& schema);

/// The first way in which a frame differs from the world quantised afresh; empty if none does.
std::string difference(const detail::Frame& frame, World& world);

/// The same for a Mirror's world and its Replica.
std::string difference(World& shown, const detail::Replica& replica);

struct RigClient {
  explicit RigClient(detail::SharedSchema schema) : replica(std::move(schema)) {}

  detail::ClientIndex id{};
  detail::Replica replica;
  LinkConditions link;
  std::vector<Entity> avatars;

  std::vector<std::size_t> wire_bytes;  ///< Sent in each tick since it joined, with every header.
  std::size_t largest_datagram = 0;
  std::function<void(ByteView)> on_sent;

  std::multimap<detail::Instant, Bytes> to_client;
  std::multimap<detail::Instant, Bytes> to_server;
  detail::Instant link_free_at;
};

class Rig {
 public:
  /// Keeps the last `history` frames for `wrong_value`.
  explicit Rig(World& world, std::size_t history = 1024, std::uint64_t seed = 1);

  RigClient& join(const LinkConditions& link = {}, std::uint32_t budget_kbit = 0, std::vector<Entity> avatars = {});

  /// Captures the world as it is now, sends, and delivers what is due. Any decoding error throws.
  void step(int ticks = 1);

  /// The first value that the client holds and the server did not have at that entity's tick, as far back as the
  /// history goes; empty if there is none.
  std::string wrong_value(const RigClient& client) const;

  /// The first way in which the client differs from what it should see now, worked out from the world by the plain
  /// rules of docs/replication.md.
  std::string difference(const RigClient& client) const;

  const detail::Frame& frame() const { return frames_.back(); }
  Tick tick() const { return tick_; }
  detail::Instant now() const { return now_; }
  const detail::SharedSchema& schema() const { return capture_.schema(); }
  detail::Replicator& replicator() { return replicator_; }
  detail::ReplicationStats stats(const RigClient& client) const { return replicator_.stats(client.id); }

 private:
  void transmit(const LinkConditions& link, detail::Instant leaves, ByteView bytes,
                std::multimap<detail::Instant, Bytes>& queue);
  void serve(RigClient& client);

  World& world_;
  detail::FrameCapture capture_;
  detail::Replicator replicator_;
  std::size_t history_;
  Rng rng_;
  Tick tick_;
  detail::Instant now_{std::chrono::hours(1)};
  std::deque<detail::Frame> frames_;
  std::deque<RigClient> clients_;
};

}  // namespace tickhall::test
