// What stands behind a Client: joining, seats, and coming back after a connection is lost.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <tickhall/aim.hpp>
#include <tickhall/client.hpp>

#include "connection/command_outbox.hpp"
#include "connection/content.hpp"
#include "connection/download.hpp"
#include "connection/pad_log.hpp"
#include "net/endpoint.hpp"
#include "protocol/messages.hpp"
#include "replica/replica.hpp"

namespace tickhall::detail {

struct ClientWorlds;
class Session;

class Connection {
 public:
  Connection(ClientOptions options, std::unique_ptr<ClientEndpoint> endpoint);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// The three parts of Client::update(), in its order.
  void receive();
  void send();
  void present();
  void leave();
  /// Claims the seats of an earlier connection with that token. Call it before the first receive().
  void resume_as(const ResumeToken& token) { resume_token_ = token; }
  /// For a client that draws and plays the game. Call it before the first receive(). `cache` may be null.
  void fetch_all_art(std::shared_ptr<ParcelCache> cache) {
    art_wanted_ = ArtWanted::all;
    cache_ = std::move(cache);
  }

  /// Acknowledges snapshots without decoding them. Call it before the first receive().
  void skim_snapshots() { skims_ = true; }

  std::optional<int> take_seat();
  void leave_seat(int slot);
  void set_pad(int slot, const PadState& pad);
  void set_aim(int slot, float yaw, float pitch);
  std::vector<LocalSeat> seats() const;
  /// The newest that has arrived for a seat's avatar.
  std::optional<Aim> aim_of(int slot) const;

  /// It checks what the room would end the connection for.
  Status send_command(int slot, std::string_view name, std::string_view json);
  std::size_t commands_waiting() const { return commands_.size(); }

  const Welcome& welcome() const { return welcome_; }

  ClientState state() const;
  const Ending& ending() const { return ending_; }
  int joins() const { return joins_; }
  World& world();
  const World& effects() const;
  NetworkStats stats() const;

  /// The newest session that has had a snapshot, and its Replica. Both are null before joining.
  Session* session() const { return shown_.get(); }
  Replica* replica() const;

 private:
  enum class Stage : std::uint8_t { pausing, dialling, greeting, downloading, exchanging, ended };

  void enter(Stage stage);
  void dial();
  void check_deadlines();
  void handle(const ConnectionEvent& event);
  Status read_reliable(ByteView bytes);
  Status read(const Welcome& welcome);
  Status read(const Seating& seating);
  Status read(const Ending& ending);
  Status read(const CommandReceipt& receipt) { return commands_.acknowledge(receipt.taken); }
  Status read_snapshot(const ConnectionEvent& event);
  Status read_segment(const ConnectionEvent& event);
  Status follow_download();
  void refuse(const Status& fault);
  void start_session();
  /// Retries if the reason and the options allow it, and ends otherwise.
  void lose(Ending ending);
  void end(Ending ending);
  void tell(const ClientMessage& message);
  bool wants(int slot) const;

  ClientOptions options_;
  std::unique_ptr<ClientEndpoint> endpoint_;
  ResumeToken resume_token_ = new_resume_token();
  std::unique_ptr<ClientWorlds> worlds_;
  NetworkStats stats_;

  Stage stage_ = Stage::dialling;
  Instant last_news_;  ///< When the stage began, or the server last spoke.
  std::optional<Instant> lost_since_;
  Ending ending_;
  int joins_ = 0;

  Welcome welcome_;
  std::optional<Download> download_;
  bool skims_ = false;
  ArtWanted art_wanted_ = options_.mirror ? ArtWanted::shapes : ArtWanted::none;
  std::shared_ptr<ParcelCache> cache_;
  /// Of the newest welcome.
  std::shared_ptr<MatchContent> content_;
  std::shared_ptr<Session> current_;
  std::shared_ptr<Session> shown_;

  std::uint8_t wanted_slots_ = 0;
  std::optional<std::uint8_t> requested_slots_;
  Instant last_request_;
  Seating seating_;
  PadLog pads_;
  /// From set_aim.
  std::array<std::optional<PadState::Angles>, max_seats_per_connection> aims_;
  CommandOutbox commands_;
};

}  // namespace tickhall::detail
