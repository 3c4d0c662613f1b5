#include "room/room.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include <tickhall/identity.hpp>

#include "base/text.hpp"
#include "capture/capture.hpp"
#include "game/name_check.hpp"
#include "game/simulation.hpp"
#include "players/sanctions.hpp"
#include "room/room_client.hpp"
#include "room/welcome.hpp"
#include "schema/descriptor_codec.hpp"

namespace tickhall::detail {
namespace {

constexpr std::chrono::hours max_grace{24};

Status check_settings(const RoomSettings& settings) {
  if (settings.max_clients < 1) return Error{"a room needs a place for at least one client"};
  if (settings.snapshot_rate < 0) return Error{"the snapshot rate cannot be negative"};
  if (const int budget = settings.budget_kilobits.value_or(0); budget != 0 && budget < min_budget_kilobits) {
    return Error{"a budget is at least " + std::to_string(min_budget_kilobits) + " kbit/s, or 0 for no limit"};
  }
  if (settings.grace.count() < 0 || settings.grace > max_grace) return Error{"the grace period is from 0 to 24 hours"};
  if (settings.password.size() > max_password_size) {
    return Error{"a password has at most " + std::to_string(max_password_size) + " bytes"};
  }
  return {};
}

Ending ending_for(const ConnectionEvent& disconnection) {
  switch (disconnection.reason) {
    case DisconnectReason::closed:
      return {EndReason::left};
    case DisconnectReason::violation:
      return {EndReason::protocol_error, std::string(text_of(disconnection.data))};
    case DisconnectReason::banned:
      return {EndReason::banned};
    default:
      return {EndReason::timed_out};
  }
}

bool keeps_seats(EndReason reason) { return reason == EndReason::timed_out || reason == EndReason::replaced; }

/// The only implementation. Room is abstract so that its users need not compile what is in here.
class LiveRoom final : public Room {
 public:
  LiveRoom(std::unique_ptr<Simulation> simulation, RoomSettings settings, MessageSink& sink,
           std::span<const SeatClaim> claims, std::vector<HeldProfile> profiles)
      : simulation_(std::move(simulation)),
        settings_(std::move(settings)),
        sink_(sink),
        capture_(simulation_->world(), *settings_.crew),
        replicator_(capture_.schema(), {.max_payload = max_payload, .overhead = datagram_overhead + ip_udp_overhead},
                    *settings_.crew),
        seats_(*simulation_, settings_.grace, claims),
        profiles_(*simulation_, settings_.profiles, std::move(profiles)) {
    storage_of(simulation_->world()).use_crew(*settings_.crew);
  }

  Status prepare_content();

  void add_observer(std::shared_ptr<RoomObserver> observer) override { observers_.push_back(std::move(observer)); }
  void on_notice(std::function<void(const RoomNotice&)> listener) override { listener_ = std::move(listener); }

  void admit(ConnectionId connection, const Hello& hello, const ClientFacts& facts, Instant now) override;
  void handle(const ConnectionEvent& event) override;
  Status step(Instant due) override;

  bool kick(ConnectionId connection, const Ending& ending) override;
  bool kick(SeatId seat, const Ending& ending) override;
  void kick(std::string_view player_id, const Ending& ending) override;
  Status announce(std::string_view text) override;
  void set_draining(bool draining) override { draining_ = draining; }
  void thin_snapshots(int stride) override { stride_ = stride; }
  void shut_down(EndReason reason) override;

  bool can_sleep() const override {
    return clients_.empty() && seats_.idle() && profiles_.idle() && known_spectators() == 0;
  }
  RoomStatus status() const override;
  Occupancy occupancy() const override;
  ProfileDesk& profiles() override { return profiles_; }
  const RoomSettings& settings() const override { return settings_; }
  Simulation& simulation() override { return *simulation_; }
  Frame frame() override;
  ByteView descriptor_bytes() const override { return replicated_descriptors_; }
  std::vector<SeatClaim> claims() const override;

 private:
  using Clients = std::map<ConnectionId, RoomClient>;

  int tick_rate() const { return simulation_->settings().tick_rate; }
  int snapshot_rate() const {
    return std::min(settings_.snapshot_rate == 0 ? simulation_->preferred_snapshot_rate() : settings_.snapshot_rate,
                    tick_rate());
  }
  std::uint32_t known_spectators() const { return simulation_->world().singleton<Attendance>().spectators; }
  DownloadRate& downloads() { return settings_.downloads != nullptr ? *settings_.downloads : own_downloads_; }
  ConnectionId connection_of(SeatId seat) const;

  std::optional<SeatClaim> take_over(const std::function<bool(const SeatClaim&)>& fits);
  void refuse(ConnectionId connection, const Hello& hello, const Ending& ending, bool for_overload = false);
  void remove(Clients::iterator client, const Ending& ending);
  void notify(const RoomNotice& notice) const;
  void gather_input();
  void send_updates(Instant due);
  Status fail(std::string cause);
  void close(const Ending& ending);

  std::unique_ptr<Simulation> simulation_;
  NameCheck names_{simulation_->world(), simulation_->assets()};
  RoomSettings settings_;
  MessageSink& sink_;
  FrameCapture capture_;
  Replicator replicator_;
  Bytes replicated_descriptors_;
  Shipment shipment_;
  DownloadRate own_downloads_;
  Welcome welcome_;
  SeatBook seats_;
  ProfileDesk profiles_;
  Clients clients_;
  /// The same, since walking the tree for each packet misses the cache at every level.
  std::unordered_map<ConnectionId, Clients::iterator> client_index_;
  std::vector<std::shared_ptr<RoomObserver>> observers_;
  std::function<void(const RoomNotice&)> listener_;

  Instant now_;  ///< The latest time heard of, which is past a tick's due time while the host catches up.
  TickInput input_;
  std::vector<ClientNote> notes_;
  std::vector<ConnectionId> addressed_;  ///< Beside `notes_`.
  Frame frame_;
  int stride_ = 1;
  WithheldSnapshots withheld_;
  bool draining_ = false;
  std::optional<EndReason> closed_;
};

Status LiveRoom::prepare_content() {
  const auto& replicated = capture_.schema()->descriptors();
  replicated_descriptors_ = encode_descriptors(replicated);
  std::vector<const Descriptor*> offered(replicated.begin(), replicated.end());
  for (const NativeType& command : simulation_->commands()) offered.push_back(command.descriptor);
  Result<Shipment> shipment = shipment_for(*simulation_, encode_descriptors(offered));
  if (!shipment) return shipment.error();
  shipment_ = *std::move(shipment);
  welcome_ = describe_game(*simulation_, shipment_);
  welcome_.epoch = random_number();
  welcome_.snapshot_rate = static_cast<std::uint16_t>(snapshot_rate());
  welcome_.grace_seconds = static_cast<std::uint32_t>(settings_.grace.count());
  welcome_.room = settings_.name;
  return {};
}

void LiveRoom::admit(ConnectionId connection, const Hello& hello, const ClientFacts& facts, Instant now) {
  now_ = std::max(now_, now);
  const std::string& id = facts.player_id;
  if (closed_) return refuse(connection, hello, {*closed_});
  if (settings_.sanctions != nullptr && settings_.sanctions->holds(Sanction::banned, id))
    return refuse(connection, hello, {EndReason::banned});
  if (!settings_.password.empty() && !same_secret(hello.password, settings_.password))
    return refuse(connection, hello, {EndReason::wrong_password});

  const Digest token_hash = digest_of(hello.resume_token);
  std::optional<SeatClaim> claim = take_over([&](const SeatClaim& other) {
    return other.token_hash == token_hash && (other.player_id.empty() || other.player_id == id);
  });
  const bool same_client = claim.has_value();
  if (!claim && facts.ticket_expired) return refuse(connection, hello, expired_ticket());
  if (!claim && !id.empty() && !hello.spectate)
    claim = take_over([&](const SeatClaim& other) { return other.player_id == id && !other.watches; });
  if (!claim && draining_) return refuse(connection, hello, {EndReason::draining});
  if (!claim &&
      (facts.server_full || clients_.size() + seats_.holds() >= static_cast<std::size_t>(settings_.max_clients)))
    return refuse(connection, hello, {EndReason::full});
  if (!claim && facts.overloaded) return refuse(connection, hello, overload_refusal(), true);

  const SeatClaim own{token_hash, claim.value_or(SeatClaim{}).seats, id, same_client ? claim->commands_taken : 0,
                      hello.spectate};
  clients_.try_emplace(connection,
                       RoomParts{*simulation_, sink_, replicator_, seats_, profiles_, shipment_, downloads(),
                                 settings_.sanctions, tick_rate(), snapshot_rate()},
                       connection, hello, own,
                       settings_.budget_kilobits.value_or(facts.loopback ? 0 : default_budget_kilobits), facts.payload);
  client_index_[connection] = clients_.find(connection);
  Welcome welcome = welcome_;
  for (std::size_t slot = 0; slot < own.seats.size(); ++slot)
    welcome.held_slots |= static_cast<std::uint8_t>(own.seats[slot] != SeatId::none ? 1U << slot : 0);
  if (same_client) welcome.commands_taken = own.commands_taken;
  sink_.send(connection, Channel::reliable, encode_server_message(welcome));
  notify({claim ? RoomNotice::Kind::resumed : RoomNotice::Kind::joined, connection, hello.name});
}

/// What the room has for a client, be it held or with a connection whose loss has not been noticed yet.
std::optional<SeatClaim> LiveRoom::take_over(const std::function<bool(const SeatClaim&)>& fits) {
  const auto earlier = std::ranges::find_if(clients_, [&](const auto& client) { return fits(client.second.claim()); });
  if (earlier == clients_.end()) return seats_.reclaim(fits);
  const SeatClaim seatless = earlier->second.claim();
  kick(earlier->first, {EndReason::replaced});
  return seats_.reclaim(fits).value_or(seatless);
}

void LiveRoom::refuse(ConnectionId connection, const Hello& hello, const Ending& ending, bool for_overload) {
  send_goodbye(sink_, connection, ending);
  notify({RoomNotice::Kind::refused, connection, hello.name, ending, for_overload});
}

void LiveRoom::handle(const ConnectionEvent& event) {
  const auto found = client_index_.find(event.connection);
  if (found == client_index_.end()) return;
  const Clients::iterator client = found->second;
  now_ = std::max(now_, event.time);
  if (event.kind == ConnectionEvent::Kind::disconnected) {
    remove(client, ending_for(event));
  } else if (event.kind == ConnectionEvent::Kind::message) {
    if (const auto ending = client->second.receive(event)) kick(event.connection, *ending);
  }
}

void LiveRoom::remove(Clients::iterator client, const Ending& ending) {
  const RoomNotice notice{RoomNotice::Kind::ended, client->first, client->second.name(), ending};
  if (closed_ || keeps_seats(ending.reason)) {
    seats_.hold(client->second.claim(), client->second.playing());
  } else {
    for (const SeatId seat : client->second.claim().seats) seats_.leave(seat);
  }
  client_index_.erase(client->first);
  clients_.erase(client);
  notify(notice);
}

void LiveRoom::notify(const RoomNotice& notice) const {
  if (listener_) listener_(notice);
}

void LiveRoom::gather_input() {
  input_.inputs.clear();
  for (const auto& [seat, why] : profiles_.begin_tick()) {
    kick(connection_of(seat), why);
    seats_.evict(seat);
  }
  std::uint32_t spectators = 0;
  std::vector<std::pair<ConnectionId, Error>> failures;
  for (auto& [connection, client] : clients_) {
    if (const Status given = client.contribute(now_, input_.inputs); !given)
      failures.emplace_back(connection, given.error());
    if (client.playing() && !client.seated()) ++spectators;
  }
  for (const auto& [connection, cause] : failures) kick(connection, {EndReason::game_failed, cause.message});
  seats_.expire();
  profiles_.end_tick(seats_.events());
  input_.events.clear();
  input_.events.swap(seats_.events());
  if (spectators != known_spectators()) {
    input_.events.push_back({.kind = OutsideEvent::Kind::spectators, .count = spectators});
  }
}

void LiveRoom::send_updates(Instant due) {
  notes_.clear();
  addressed_.clear();
  const auto snapshots_by = [&](std::int64_t tick) { return tick * snapshot_rate() / tick_rate(); };
  const std::int64_t snapshot = snapshots_by(simulation_->tick().value);
  const bool snapshot_due = snapshot != snapshots_by(std::int64_t{simulation_->tick().value} - 1);
  for (auto& [connection, client] : clients_) {
    if (!client.playing()) continue;
    client.update();
    if (!snapshot_due) continue;
    if (const std::optional<ClientNote> note = client.turn_at(snapshot, stride_, due)) {
      notes_.push_back(*note);
      addressed_.push_back(connection);
    } else {
      ++(client.slow() ? withheld_.slow_client : withheld_.overload);
    }
  }
  if (!snapshot_due) return;
  replicator_.send(notes_, now_, [this](std::size_t position, std::span<const ByteView> datagrams) {
    for (const ByteView datagram : datagrams) sink_.send(addressed_[position], Channel::unreliable, datagram);
  });
}

Status LiveRoom::step(Instant due) {
  if (closed_) return Error{"the room is closed"};
  now_ = std::max(now_, due);
  gather_input();
  for (const auto& observer : observers_) observer->before_step(*this, input_);
  try {
    simulation_->step(input_);
    names_.look();
    replicator_.publish(frame());
    send_updates(due);
    if (downloads().busy > 0) {
      for (auto& [connection, client] : clients_) client.upload(now_);
    }
  } catch (const std::exception& failure) {
    return fail(failure.what());
  } catch (...) {
    return fail("the game threw something that is not a std::exception");
  }

  for (const auto& observer : observers_) observer->after_step(*this, input_);
  return {};
}

Frame LiveRoom::frame() {
  if (!frame_ || frame_.tick() != simulation_->tick()) frame_ = capture_.capture(simulation_->tick());
  return frame_;
}

Status LiveRoom::fail(std::string cause) {
  const EndReason reason = settings_.failure_reason;
  const bool watched = reason == EndReason::restarting;
  if (const std::string_view system = schedule_of(simulation_->world()).thrower(); watched && !system.empty())
    cause = "system " + quote(system) + " threw: " + cause;
  close({reason, watched ? one_line(utf8_prefix(cause, max_announcement_size / 2)) : ""});
  for (const auto& observer : observers_) observer->on_failure(*this, input_, cause);
  return Error{cause};
}

void LiveRoom::close(const Ending& ending) {
  closed_ = ending.reason;
  while (!clients_.empty()) kick(clients_.begin()->first, ending);
}

void LiveRoom::shut_down(EndReason reason) {
  // Seats that were left would otherwise be saved, and held for nobody after the next start.
  if (closed_ || (seats_.has_leavers() && !step(now_))) return;
  close({reason});
  for (const auto& observer : observers_) observer->on_shut_down(*this);
}

bool LiveRoom::kick(ConnectionId connection, const Ending& ending) {
  const auto client = clients_.find(connection);
  if (client == clients_.end()) return false;
  send_goodbye(sink_, connection, ending);
  remove(client, ending);
  return true;
}

bool LiveRoom::kick(SeatId seat, const Ending& ending) {
  return seat != SeatId::none && (kick(connection_of(seat), ending) || seats_.evict(seat));
}

void LiveRoom::kick(std::string_view player_id, const Ending& ending) {
  const auto is_theirs = [&](const auto& client) { return client.second.claim().player_id == player_id; };
  for (auto found = std::ranges::find_if(clients_, is_theirs); found != clients_.end();
       found = std::ranges::find_if(clients_, is_theirs))
    kick(found->first, ending);
  for (const SeatClaim& held : seats_.claims()) {
    if (held.player_id == player_id) seats_.evict(std::ranges::max(held.seats));
  }
}

Status LiveRoom::announce(std::string_view text) {
  if (trim(text).empty() || text.size() > max_announcement_size || !is_printable(text)) {
    return Error{"an announcement is one line of 1 to " + std::to_string(max_announcement_size) + " bytes of UTF-8"};
  }
  seats_.events().push_back({.kind = OutsideEvent::Kind::announce, .text = std::string(text)});
  return {};
}

ConnectionId LiveRoom::connection_of(SeatId seat) const {
  for (const auto& [connection, client] : clients_) {
    if (std::ranges::count(client.claim().seats, seat) > 0) return connection;
  }
  return ConnectionId::none;
}

RoomStatus LiveRoom::status() const {
  const World& world = simulation_->world();
  RoomStatus status{.tick = world.tick(), .entities = world.size(), .withheld = withheld_};
  std::map<SeatId, ConnectionId> holders;
  for (const auto& [connection, client] : clients_) {
    status.clients.push_back({connection, client.name(), !client.seated(), client.claim().player_id});
    status.slow_clients += client.slow() ? 1 : 0;
    for (const SeatId seat : client.claim().seats) holders[seat] = connection;
  }
  world.each<const Seat, const Player, Optional<const PlayerId>>(
      [&](const Seat& seat, const Player& player, const PlayerId* known) {
        const SeatId id{seat.id};
        status.players.push_back({id, std::string(std::string_view(player.name)), player.score, holders[id],
                                  std::string(known != nullptr ? known->id.view() : "")});
      });
  std::sort(status.players.begin(), status.players.end(),
            [](const PlayerStatus& a, const PlayerStatus& b) { return a.seat < b.seat; });
  for (const SystemInfo& system : world.systems()) {
    status.systems.push_back({system.name, system.total_time});
  }
  return status;
}

Occupancy LiveRoom::occupancy() const {
  const auto seated = std::ranges::count_if(clients_, [](const auto& client) { return client.second.seated(); });
  Occupancy occupancy{seats_.taken() - static_cast<int>(seated),
                      std::min(simulation_->seat_limit(), settings_.max_clients), static_cast<int>(clients_.size())};
  for (SeatClaim& held : seats_.claims()) {
    if (!held.player_id.empty()) occupancy.awaited.push_back(std::move(held.player_id));
  }
  return occupancy;
}

std::vector<SeatClaim> LiveRoom::claims() const {
  std::vector<SeatClaim> claims = seats_.claims();
  for (const auto& [connection, client] : clients_) {
    if (client.seated()) claims.push_back(client.claim());
  }
  return claims;
}

}  // namespace

void send_goodbye(MessageSink& sink, ConnectionId connection, const Ending& ending) {
  sink.send(connection, Channel::reliable, encode_server_message(ending));
  sink.disconnect(connection, name_of(ending.reason));
}

Result<std::unique_ptr<Room>> Room::create(std::unique_ptr<Simulation> simulation, RoomSettings settings,
                                           MessageSink& sink, std::span<const SeatClaim> claims,
                                           std::vector<HeldProfile> profiles) {
  if (const Status checked = check_settings(settings); !checked) return checked.error();
  try {
    auto room =
        std::make_unique<LiveRoom>(std::move(simulation), std::move(settings), sink, claims, std::move(profiles));
    if (const Status prepared = room->prepare_content(); !prepared) return prepared.error();
    return std::unique_ptr<Room>(std::move(room));
  } catch (const UsageError& mistake) {
    return Error{mistake.what()};
  }
}

}  // namespace tickhall::detail
