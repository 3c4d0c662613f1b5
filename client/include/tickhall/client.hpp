// A connection to a server: pads go in, a render-only world comes out. It needs no window and no SDL.
//
//   auto client = Client::connect({.server = "example.org", .name = "ann"});
//   const int slot = *client->take_seat();
//   while (client->state() != ClientState::ended) {
//     client->set_pad(slot, read_my_pad());
//     client->update();
//     draw(client->world());
//   }
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tickhall/bytes.hpp>
#include <tickhall/ecs/entity.hpp>
#include <tickhall/end_reason.hpp>
#include <tickhall/error.hpp>
#include <tickhall/link.hpp>
#include <tickhall/pad.hpp>
#include <tickhall/tick.hpp>

namespace tickhall {

class Client;
struct ClientOptions;
class World;

namespace detail {
class ClientEndpoint;
class Connection;
Result<Client> connect_over(ClientOptions options, std::unique_ptr<ClientEndpoint> endpoint);
}  // namespace detail

struct ClientOptions {
  std::string server = "127.0.0.1";  ///< HOST[:PORT].
  std::string room = "main";
  std::string name = "player";
  std::string password;
  bool spectate = false;
  /// Shows the client's own avatars ahead of the server.
  bool predict = true;
  /// Without it, snapshots are decoded but world() stays empty, which is all that a bot needs.
  bool mirror = true;
  /// How long to keep trying after a connection is lost. 0 never reconnects.
  std::chrono::seconds reconnect_for{60};
  /// The server's identity key as 64 hexadecimal digits. If empty, the key of the first visit is trusted.
  std::string server_key;
  /// Where those keys are remembered. If unset, the user's own file; if empty, nowhere.
  std::optional<std::filesystem::path> known_servers;
  /// Faults to add to the real link.
  LinkConditions link;
  /// Names the components to mirror, as in `world.use<MySchema>()`. Those of <tickhall/components.hpp> always are.
  std::function<void(World&)> prepare_world;
  /// What makes this client the same player on each visit: at least 16 bytes that nobody can guess. If empty, it is a
  /// new player.
  std::string secret;
  std::string ticket;  ///< For a server with --ticket-key.
  /// Leaves the choice of a room to the server.
  bool quick = false;
};

enum class ClientState : std::uint8_t {
  connecting,
  loading,       ///< Admitted, and waiting for assets or the first snapshot.
  playing,       ///< Or watching.
  reconnecting,  ///< The world stands still until the server is found again.
  ended,
};

/// What the server said in its welcome.
struct MatchInfo {
  std::string game;
  int tick_rate = 60;
  int snapshot_rate = 60;
  /// Differs for each start of the room. After a change, ticks and entity ids may have gone back.
  std::uint64_t epoch = 0;
  std::string room;
};

struct LocalSeat {
  int slot = 0;
  /// Both are none until the server has granted the seat.
  SeatId id = SeatId::none;
  Entity avatar;
};

/// For a network graph or a report. Counts add up over reconnects.
struct NetworkStats {
  using Milliseconds = std::chrono::duration<float, std::milli>;

  Milliseconds round_trip{};
  Milliseconds jitter{};               ///< The spread of snapshots' travel times.
  Milliseconds interpolation_delay{};  ///< How far the shown world lies behind the newest snapshot.
  Milliseconds input_buffer{};         ///< How long a typical input waits on the server for its tick.
  float loss = 0;                      ///< The recent share of the server's datagrams that did not arrive.
  float correction = 0;                ///< Metres of prediction error that are still being blended away.
  std::uint64_t bytes_received = 0;    ///< UDP payload.
  std::uint64_t bytes_sent = 0;
  std::uint64_t datagrams_received = 0;
  std::uint64_t snapshots = 0;  ///< Ticks received.
  std::uint64_t decode_errors = 0;
  std::uint64_t starved_updates = 0;  ///< Updates that had to show a time past the newest snapshot.
  std::uint64_t reconnects = 0;
  std::uint64_t asset_bytes = 0;  ///< Of those received, the ones of downloads.
  float loaded = 0;               ///< The share that has come of the assets that play waits for.
};

/// Belongs to one thread. No call blocks. Destroying it leaves the match.
class Client {
 public:
  /// Fails only on a bad option. How the attempt goes shows in state() and ending().
  static Result<Client> connect(ClientOptions options);

  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  /// Receives, sends the pads, and moves world() to the present. Call it once a frame.
  void update();
  /// Gives up the seats at once, without a grace period.
  void leave();

  ClientState state() const;
  /// Why the connection ended or, while reconnecting, why it was lost.
  const Ending& ending() const;

  /// Asks for a seat in the lowest free slot, in any state. Nothing if all four are taken, or for a spectator.
  std::optional<int> take_seat();
  void leave_seat(int slot);
  /// The pad keeps this state until the next call. Each change of buttons reaches the game, however brief.
  void set_pad(int slot, const PadState& pad);
  /// Turns an avatar that has Aim, in degrees. Once the game sets the aim, that holds until the next call.
  void set_aim(int slot, float yaw, float pitch);

  /// Sends a `(command)` of the game's schema from a seat that has been granted. The game gets each once and in order,
  /// at most 60 a second; the rest wait here.
  template <class Command>
  Status send(const Command& command, int slot = 0) {
    return send_value(slot, Command::tickhall_schema, std::as_bytes(std::span(&command, 1)));
  }
  /// The same without the schema, as in `send_json("Buy", R"({"item": 2})")`.
  Status send_json(std::string_view command, std::string_view json, int slot = 0);
  /// Those that the room has yet to take. They are lost if the client ends first.
  std::size_t commands_waiting() const;

  /// In order of slot. They include any that the server has kept for this player from an earlier run.
  std::vector<LocalSeat> seats() const;

  /// Interpolated, with the client's own avatars predicted. Entities have the server's ids, and events
  /// come through World::listen. The same world lasts as long as the client, and is filled afresh after a reconnect.
  World& world();
  const World& world() const;
  /// What only this client has, to be drawn along with world(): actions' flashes and beams, and predicted projectiles.
  /// Its ids have nothing to do with the server's.
  const World& effects() const;
  /// How often a first snapshot has been applied: 1 after joining, and one more for each reconnect.
  int joins() const;
  /// The time that world() shows, in ticks.
  double shown_tick() const;
  Tick newest_tick() const;
  /// The exact replicated values, neither interpolated nor predicted, as world JSON.
  std::string world_json() const;

  /// Both are known once joins() is above 0, and may change when it grows.
  const MatchInfo& match() const;
  /// As Assets::pack gives them, which is without what the game has loaded from files.
  ByteView assets() const;

  NetworkStats stats() const;

 private:
  friend Result<Client> detail::connect_over(ClientOptions, std::unique_ptr<detail::ClientEndpoint>);
  friend detail::Connection& connection_of(const Client& client) { return *client.connection_; }

  explicit Client(std::unique_ptr<detail::Connection> connection);

  Status send_value(int slot, std::string_view schema, std::span<const std::byte> value);

  std::unique_ptr<detail::Connection> connection_;
};

}  // namespace tickhall
