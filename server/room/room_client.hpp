// One admitted connection: its download, its seats, its pads and its snapshots.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "net/rate_limit.hpp"
#include "protocol/input_buffer.hpp"
#include "replication/replicator.hpp"
#include "room/command_inbox.hpp"
#include "room/profile_desk.hpp"
#include "room/seat_book.hpp"
#include "room/snapshot_pace.hpp"
#include "room/upload.hpp"

namespace tickhall::detail {

/// The parts of a room that its clients use.
struct RoomParts {
  const Simulation& simulation;
  MessageSink& sink;
  Replicator& replicator;
  SeatBook& seats;
  ProfileDesk& profiles;
  const Shipment& shipment;
  DownloadRate& downloads;
  const Sanctions* sanctions = nullptr;
  int tick_rate = 0;
  int snapshot_rate = 0;
};

class RoomClient {
 public:
  /// `claim` has the connection's token, and any absent seats that it came back to.
  RoomClient(const RoomParts& room, ConnectionId connection, const Hello& hello, const SeatClaim& claim,
             int budget_kilobits, std::size_t payload);
  ~RoomClient();
  RoomClient(const RoomClient&) = delete;
  RoomClient& operator=(const RoomClient&) = delete;

  /// Returns the ending that a bad message earns.
  std::optional<Ending> receive(const ConnectionEvent& event);
  /// Before a tick: makes the seats match the newest request, and adds one input for each, and its commands.
  /// Fails if a profile cannot be read.
  Status contribute(Instant now, std::vector<SeatInput>& inputs);
  /// After a tick, if it is playing: sends seats and receipts.
  void update();
  /// Then, for the room's snapshot of that number: where it goes, unless this client is to do without. The note lasts
  /// until the next call.
  std::optional<ClientNote> turn_at(std::int64_t snapshot, int room_stride, Instant due);
  /// After every snapshot of the tick, so that it delays none.
  void upload(Instant now) { upload_.send(room_.sink, connection_, now); }

  const std::string& name() const { return name_; }
  const SeatClaim& claim() const { return claim_; }
  /// Whether snapshots have started, and the seats count as present.
  bool playing() const { return replica_.has_value(); }
  bool slow() const { return pace_.slow(); }
  bool seated() const { return claim_.seats != SeatClaim{}.seats; }

 private:
  std::optional<Ending> read_reliable(const ConnectionEvent& event);
  Status read_request(const ClientMessage& message);
  Status read_packet(ByteView bytes, Instant arrival);
  void start_playing();
  Status match_seats();
  void take_commands();
  Glance believed(const std::optional<Glance>& claim, Tick view_tick, Tick tick) const;
  void send_reliable(const ServerMessage& message);
  void update_seating();
  InputReceipt receipt_at(Instant due) const;

  RoomParts room_;
  ConnectionId connection_;
  std::string name_;
  bool spectator_;
  int budget_kilobits_;
  std::size_t payload_;
  Upload upload_;
  std::optional<ClientIndex> replica_;
  SnapshotPace pace_;

  SeatClaim claim_;
  std::uint8_t wanted_slots_ = 0;
  std::uint8_t profiled_slots_ = 0;
  bool answer_due_ = false;
  Seating seating_;
  RateLimit seat_requests_;

  RateLimit packets_;
  CommandInbox commands_;
  bool receipt_due_ = false;
  InputPacket packet_;
  InputReceipt newest_;
  ReceiptBytes receipt_{};
  std::optional<Instant> newest_arrival_;
  std::uint8_t view_age_ = 0;
  /// Last, since they are large and mostly unused.
  std::array<InputBuffer, max_seats_per_connection> pads_;
};

}  // namespace tickhall::detail
