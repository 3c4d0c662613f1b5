// A server's rooms, and the way from each connection to its room.
#pragma once

#include <map>
#include <memory>
#include <unordered_map>

#include "hall/hosted_room.hpp"

namespace tickhall::detail {

/// Belongs to the network thread. It only moves bytes and never waits for a room.
class Hall final : private MessageSink {
 public:
  using Rooms = std::vector<std::shared_ptr<HostedRoom>>;

  /// How long a failed room stays shut before a player can open it again.
  static constexpr std::chrono::seconds reopen_pause{10};
  static constexpr std::chrono::seconds hello_timeout{10};

  /// `wake` is called from other threads to ask for a call of send_mail().
  Hall(const Settings& settings, const RoomFactory& factory, ServerEndpoint& endpoint, Log log,
       std::function<void()> wake);
  ~Hall() override;

  /// The game is set up on another thread, when the room is first asked or joined. It may take the place of a failed
  /// room.
  Result<std::shared_ptr<HostedRoom>> open_room(HostedRoomSettings settings, RoomOrigin origin);
  /// Brings back the rooms that players had made, so that those which stay vacant expire as they would have. It is for
  /// the start, and waits for them. One that cannot come back is logged, and keeps its save.
  void reopen_on_demand_rooms();

  /// Removes the room's save too, unless the config has a room of that name.
  void close_room(const std::shared_ptr<HostedRoom>& room);
  /// The error suggests the nearest name.
  Result<std::shared_ptr<HostedRoom>> find_room(std::string_view name) const;
  Rooms rooms() const;
  /// With those that were closed and have yet to finish.
  Rooms working_rooms() const;

  /// Passes the endpoint's events to the rooms.
  void receive();
  /// Passes the rooms' output to the endpoint.
  void send_mail();
  /// Call it a few times a second. It drops silent connections and the rooms that are done.
  void tidy(Instant now);

  void set_draining(bool draining);
  bool draining() const { return draining_; }
  /// No room has a connection or holds a seat.
  bool vacant() const;
  /// Connections that are not spectators.
  int players() const;

  /// Closes every room, keeping the saves. Those that sleep have no play to lose, and wait for the others.
  void shut_down(EndReason reason);
  bool shutting_down() const { return shut_down_reason_.has_value(); }
  /// Every room has ended, and posted its last words. One that is still opening has none.
  bool all_ended() const;
  /// For when waiting is over. Fails if a room with unsaved play has not ended.
  Status check_ended() const;

  /// Fills in the clients, the refusals and the former rooms.
  void describe(ServerReport& report) const;

 private:
  struct HallClient {
    Instant arrived;
    Address address;
    std::size_t payload = max_payload;
    Introduction introduction{};
    std::string player_id;
    std::shared_ptr<HostedRoom> room;  ///< None until the hello.
    bool spectator = false;
    bool welcomed = false;
  };

  struct Overloaded {};
  using Door = std::variant<std::shared_ptr<HostedRoom>, Ending, Overloaded>;

  void send(ConnectionId connection, Channel channel, ByteView message) override;
  void disconnect(ConnectionId connection, std::string_view cause) override;

  bool full() const { return routed_ >= settings_.room.max_clients; }
  /// Half of the rooms that are awake turn newcomers away, so no more are opened.
  bool overloaded() const;
  /// Such a name stays the config's even while its room is closed, since its save is kept under it.
  bool is_configured(std::string_view name) const;
  void route(const ConnectionEvent& event, HallClient& client);
  HostedRoomSettings on_demand_settings(const std::string& name) const;

  // hall_door.cpp: from a client's hello to its room.
  void greet(const ConnectionEvent& event, HallClient& client);
  std::variant<std::string, Ending> quick_choice(const Hello& hello, const std::string& player_id) const;
  Door room_for(const Hello& hello, const ClientFacts& facts, const IpAddress& from);
  bool may_open_another(const IpAddress& subscriber) const;
  void refuse(ConnectionId connection, const Ending& ending, bool for_overload = false);

  void note(const Mail::Notice& mail);
  void close_room(const std::shared_ptr<HostedRoom>& room, bool discard_save);
  void close_sleepers(Instant now);
  void audit_sleepers(Instant now);
  void forget(ConnectionId connection);
  void retire(const std::shared_ptr<HostedRoom>& room);

  const Settings& settings_;
  ServerEndpoint& endpoint_;
  Log log_;
  Mailbox mailbox_;
  Workers workers_;
  DiskWorker openers_;
  RoomServices services_;
  Mail collected_;

  std::map<std::string, std::shared_ptr<HostedRoom>, std::less<>> rooms_;
  Rooms closing_;
  std::map<std::string, IpAddress> opened_by_;  ///< Of the rooms that players made.
  std::string last_audited_;
  Instant next_audit_round_;
  std::unordered_map<ConnectionId, HallClient> clients_;
  const Instant started_ = Clock::now();
  bool draining_ = false;
  std::optional<EndReason> shut_down_reason_;
  Rooms closed_first_;
  std::optional<Instant> sleepers_close_at_;

  int routed_ = 0;
  int welcomed_ = 0;
  int peak_clients_ = 0;
  std::uint64_t rooms_opened_ = 0;
  std::uint64_t former_failures_ = 0;
  std::map<std::string, std::uint64_t> refusals_;
  TickCounters former_rooms_;
};

}  // namespace tickhall::detail
