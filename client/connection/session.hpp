// The exchange of snapshots and inputs over one connection, from the end of its download on.
#pragma once

#include <memory>
#include <optional>

#include <tickhall/aim.hpp>
#include <tickhall/client.hpp>
#include <tickhall/ecs.hpp>

#include "connection/clock_sync.hpp"
#include "connection/content.hpp"
#include "connection/pad_log.hpp"
#include "mirror/mirror.hpp"
#include "net/endpoint.hpp"
#include "prediction/foresight.hpp"
#include "protocol/messages.hpp"
#include "replica/replica.hpp"

namespace tickhall::detail {

/// What a client draws: the server's entities, and those that only it has.
struct ClientWorlds {
  World mirror;
  World effects;
};

class Session {
 public:
  /// Without worlds, snapshots are only decoded. `stats` takes the counts, and must outlive the session.
  Session(const Welcome& welcome, std::shared_ptr<const MatchContent> content, ClientWorlds* worlds,
          NetworkStats& stats, Instant now);

  Status receive(ByteView datagram, Instant arrival, PadLog& pads);
  /// Sends an input packet if one is due.
  void send(ClientEndpoint& endpoint, const Seating& seating, PadLog& pads, Instant now, float loss);
  /// Moves the world to the present, with the avatars of `predicted` ahead of the rest.
  void present(const Seating& predicted, const PadLog& pads, Instant now, float loss);
  /// Leaves the world as it stands, for a later session to take over.
  void release_world();

  const MatchInfo& match() const { return match_; }
  const MatchContent& content() const { return *content_; }
  Replica& replica() { return replica_; }
  /// As the server last had it.
  std::optional<Aim> aim_of(Entity avatar) const;
  double shown_tick() const { return shown_; }
  /// Fills in the figures that describe the present.
  void measure(NetworkStats& stats) const;

 private:
  bool packet_due(const PadLog& pads, Instant now) const;
  double next_shown_tick();

  MatchInfo match_;
  std::shared_ptr<const MatchContent> content_;
  NetworkStats& stats_;
  Replica replica_;
  ComponentReader<Aim> aim_;
  ClockSync clock_;
  std::optional<Mirror> mirror_;
  std::optional<Foresight> foresight_;
  const World* world_ = nullptr;

  std::optional<Tick> newest_;
  bool world_resting_ = true;  ///< The last two snapshots lay a heartbeat apart.
  double shown_ = 0;
  double own_ = 0;  ///< The tick at which its avatars are shown.
  std::optional<Instant> last_frame_;

  InputPacket packet_;
  Bytes packet_bytes_;
  std::optional<Instant> last_packet_;
  bool acknowledgement_owed_ = false;
};

}  // namespace tickhall::detail
