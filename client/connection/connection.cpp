#include "connection/connection.hpp"

#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>

#include "base/text.hpp"
#include "connection/session.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {
namespace {

/// Thirty missed heartbeats. The endpoint's own timeout is longer, but by then a new socket may long have worked.
constexpr Seconds silence_before_reconnecting{3};
constexpr Seconds pause_between_attempts{0.5};
/// A server that has only been rebuilt is back by then.
constexpr Seconds pause_after_restart{0.1};
/// An attempt that the old server began to answer is never finished by the new one.
constexpr Seconds patience_after_restart{0.3};
constexpr Seconds usual_restart{1};
/// An attempt from a port that a NAT or a container has spoiled never succeeds, so it does not get long.
constexpr Seconds patience_per_attempt{2};
constexpr Seconds patience_for_an_answer{10};
/// Keeps a pad with a loose plug within the server's rate limit.
constexpr Seconds pause_between_seat_requests{0.125};

Ending ending_of(const ConnectionEvent& event) {
  const std::string cause(text_of(event.data));
  switch (event.reason) {
    case DisconnectReason::closed:
      return {EndReason::restarting};
    case DisconnectReason::lost:
      return {EndReason::timed_out, cause};
    case DisconnectReason::violation:
      return {EndReason::protocol_error, cause};
    case DisconnectReason::unreachable:
      return {EndReason::unreachable, cause};
    case DisconnectReason::full:
      return {EndReason::full, cause};
    case DisconnectReason::banned:
      return {EndReason::banned};
    case DisconnectReason::wrong_version:
      return {EndReason::wrong_version, cause};
    case DisconnectReason::untrusted:
      return {EndReason::key_changed, cause};
  }
  return {EndReason::unknown, cause};
}

/// After an outage, what fills a server may be its clients' own former connections, until they time out.
bool may_pass(EndReason reason) {
  return reason == EndReason::restarting || reason == EndReason::timed_out || reason == EndReason::unreachable ||
         reason == EndReason::full;
}

}  // namespace

Connection::Connection(ClientOptions options, std::unique_ptr<ClientEndpoint> endpoint)
    : options_(std::move(options)), endpoint_(std::move(endpoint)), worlds_(std::make_unique<ClientWorlds>()) {
  if (options_.secret.empty()) options_.secret = new_player_secret();
  world().use<ComponentsSchema>();
  if (options_.prepare_world) options_.prepare_world(world());
  dial();
}

Connection::~Connection() { leave(); }

World& Connection::world() { return worlds_->mirror; }
const World& Connection::effects() const { return worlds_->effects; }

void Connection::receive() {
  while (stage_ != Stage::ended) {
    const auto event = endpoint_->poll();
    if (!event) break;
    if (stage_ != Stage::pausing) handle(*event);
  }
  if (stage_ == Stage::downloading || stage_ == Stage::exchanging) refuse(follow_download());
  check_deadlines();
}

void Connection::send() {
  if (stage_ == Stage::ended) return;
  if (stage_ == Stage::exchanging) {
    const Instant now = endpoint_->now();
    if (!requested_slots_ ||
        (requested_slots_ != wanted_slots_ && now - last_request_ >= pause_between_seat_requests)) {
      tell(SeatRequest{wanted_slots_});
      requested_slots_ = wanted_slots_;
      last_request_ = now;
    }
    while (const SentCommand* command = commands_.next()) tell(*command);
    current_->send(*endpoint_, seating_, pads_, now, endpoint_->stats().loss);
  }
  endpoint_->flush();
}

void Connection::present() {
  if (stage_ != Stage::exchanging) return;
  current_->present(options_.predict ? seating_ : Seating{}, pads_, endpoint_->now(), endpoint_->stats().loss);
}

void Connection::leave() {
  if (stage_ != Stage::ended) end({EndReason::left});
}

bool Connection::wants(int slot) const {
  return slot >= 0 && slot < max_seats_per_connection && (wanted_slots_ >> slot & 1) != 0;
}

std::optional<int> Connection::take_seat() {
  for (int slot = 0; slot < max_seats_per_connection && !options_.spectate; ++slot) {
    if (wants(slot)) continue;
    wanted_slots_ |= static_cast<std::uint8_t>(1U << slot);
    return slot;
  }
  return std::nullopt;
}

void Connection::leave_seat(int slot) {
  if (!wants(slot)) return;
  pads_.set(slot, {});
  aims_[static_cast<std::size_t>(slot)].reset();
  wanted_slots_ &= static_cast<std::uint8_t>(~(1U << slot));
}

void Connection::set_pad(int slot, const PadState& pad) {
  if (!wants(slot)) return;
  PadState aimed = pad;
  if (!aimed.aim) aimed.aim = aims_[static_cast<std::size_t>(slot)];
  pads_.set(slot, aimed);
}

std::optional<Aim> Connection::aim_of(int slot) const {
  return shown_ && wants(slot) ? shown_->aim_of(seating_.slots[static_cast<std::size_t>(slot)].avatar) : std::nullopt;
}

void Connection::set_aim(int slot, float yaw, float pitch) {
  if (!wants(slot)) return;
  PadState pad = pads_.current(slot);
  pad.aim = aims_[static_cast<std::size_t>(slot)] = angles_from(yaw, pitch, aim_of(slot).value_or(Aim{}).count);
  pads_.set(slot, pad);
}

Status Connection::send_command(int slot, std::string_view name, std::string_view json) {
  if (stage_ == Stage::ended || !wants(slot) || seating_.slots[static_cast<std::size_t>(slot)].seat == SeatId::none)
    return Error{"only a client that has a seat can send a command"};
  const std::vector<Descriptor>& known = current_->content().commands;
  auto command = std::ranges::find(known, name, &Descriptor::name);
  if (command == known.end())
    command = std::ranges::find(known, name, [](const Descriptor& one) { return bare_name(one.name); });
  if (command == known.end()) return Error{"the game has no command " + quote(name)};
  if (json.size() > max_command_size)
    return Error{"a command has at most " + std::to_string(max_command_size) + " bytes of JSON"};
  std::vector<std::byte> value(command->size);
  if (Status read = read_command_json(json, *command, value.data()); !read) return read;
  return commands_.add({static_cast<std::uint8_t>(slot), command->name, std::string(json)});
}

std::vector<LocalSeat> Connection::seats() const {
  std::vector<LocalSeat> seats;
  for (int slot = 0; slot < max_seats_per_connection; ++slot) {
    const SeatGrant& grant = seating_.slots[static_cast<std::size_t>(slot)];
    if (wants(slot)) seats.push_back({slot, grant.seat, grant.avatar});
  }
  return seats;
}

ClientState Connection::state() const {
  if (stage_ == Stage::ended) return ClientState::ended;
  if (lost_since_) return ClientState::reconnecting;
  if (joins_ > 0) return ClientState::playing;
  return stage_ == Stage::dialling || stage_ == Stage::greeting ? ClientState::connecting : ClientState::loading;
}

NetworkStats Connection::stats() const {
  const ConnectionStats link = endpoint_->stats();
  NetworkStats stats = stats_;
  stats.round_trip = link.round_trip;
  stats.loss = link.loss;
  stats.bytes_received = link.traffic.bytes_received;
  stats.bytes_sent = link.traffic.bytes_sent;
  stats.datagrams_received = link.traffic.datagrams_received;
  if (shown_) shown_->measure(stats);
  return stats;
}

Replica* Connection::replica() const { return shown_ ? &shown_->replica() : nullptr; }

void Connection::enter(Stage stage) {
  stage_ = stage;
  last_news_ = endpoint_->now();
}

void Connection::dial() {
  endpoint_->connect();
  enter(Stage::dialling);
}

void Connection::check_deadlines() {
  if (stage_ == Stage::ended) return;
  const Instant now = endpoint_->now();
  const Seconds quiet = now - last_news_;
  const auto round_trips = [&](int count) { return Seconds(stats().round_trip) * count; };

  if (stage_ == Stage::pausing || stage_ == Stage::dialling) {
    if (!lost_since_) return;
    if (now - *lost_since_ > options_.reconnect_for) return end(ending_);
    const bool restarts = ending_.reason == EndReason::restarting && now - *lost_since_ < usual_restart;
    const Seconds pause = restarts ? pause_after_restart : pause_between_attempts;
    const Seconds patience = restarts ? patience_after_restart : patience_per_attempt;
    if (quiet > (stage_ == Stage::pausing ? pause : patience + round_trips(8))) dial();
  } else if (state() == ClientState::playing && options_.reconnect_for.count() > 0) {
    if (quiet > silence_before_reconnecting + Seconds(2.0 / welcome_.snapshot_rate)) lose({EndReason::timed_out});
  } else if (quiet > patience_for_an_answer && quiet > round_trips(20)) {
    lose({EndReason::timed_out, "the server stopped answering"});
  }
}

void Connection::handle(const ConnectionEvent& event) {
  if (event.kind == ConnectionEvent::Kind::disconnected) return lose(ending_of(event));
  if (event.kind == ConnectionEvent::Kind::connected) {
    tell(Hello{.room = options_.room,
               .name = options_.name,
               .password = options_.password,
               .spectate = options_.spectate,
               .resume_token = resume_token_,
               .proof = prove_player(options_.secret, event.data),
               .ticket = options_.ticket,
               .quick = options_.quick});
    return enter(Stage::greeting);
  }
  last_news_ = endpoint_->now();
  refuse(event.channel == Channel::reliable ? read_reliable(event.data)
         : event.channel == Channel::bulk   ? read_segment(event)
                                            : read_snapshot(event));
}

void Connection::refuse(const Status& fault) {
  if (fault) return;
  ++stats_.decode_errors;
  end({EndReason::protocol_error, fault.error().message});
}

Status Connection::read_reliable(ByteView bytes) {
  const auto message = decode_server_message(bytes);
  if (!message) return message.error();
  return std::visit([this](const auto& body) { return read(body); }, *message);
}

Status Connection::read(const Welcome& welcome) {
  if (stage_ != Stage::greeting) return Error{"a second welcome came"};
  welcome_ = welcome;
  // Coming back must lead to the same room.
  if (std::exchange(options_.quick, false)) options_.room = welcome.room;
  if (joins_ == 0 && !options_.spectate) wanted_slots_ |= welcome.held_slots;
  commands_.resume(welcome.commands_taken);
  if (!content_ || content_->catalogue() != welcome.catalogue)
    content_ = std::make_shared<MatchContent>(welcome.catalogue, art_wanted_, content_.get());
  download_.emplace(welcome.catalogue, content_->lacking(), cache_);
  enter(Stage::downloading);
  if (Status taken = content_->take({}); !taken) return taken;
  return follow_download();
}

Status Connection::read_segment(const ConnectionEvent& event) {
  if (stage_ == Stage::greeting) return Error{"a piece of an asset came out of turn"};
  stats_.asset_bytes += event.data.size();
  return download_ ? download_->receive(event.data, endpoint_->stats().payload, event.time) : Status();
}

Status Connection::follow_download() {
  if (!download_) return {};
  download_->advance(*endpoint_);
  if (const std::vector<SharedParcel> whole = download_->take(); !whole.empty()) {
    if (Status taken = content_->take(whole); !taken) return taken;
    last_news_ = endpoint_->now();
  }
  stats_.loaded = content_->share_held(download_->bytes_arrived());
  if (download_->done()) download_.reset();
  if (stage_ == Stage::downloading && content_->ready()) start_session();
  return {};
}

Status Connection::read(const Seating& seating) {
  if (stage_ != Stage::exchanging) return Error{"seats came out of turn"};
  seating_ = seating;
  return {};
}

Status Connection::read(const Ending& ending) {
  lose(ending);
  return {};
}

Status Connection::read_snapshot(const ConnectionEvent& event) {
  if (stage_ != Stage::exchanging) return Error{"a snapshot came out of turn"};
  if (Status received = current_->receive(event.data, event.time, pads_); !received) return received;
  if (shown_ != current_ && current_->replica().started()) {
    shown_ = current_;
    if (++joins_ > 1) ++stats_.reconnects;
    lost_since_.reset();
    ending_ = {};
  }
  return {};
}

void Connection::start_session() {
  if (current_) current_->release_world();
  // In another epoch the same ids may name other entities.
  if (current_ && current_->match().epoch != welcome_.epoch) seating_ = {};
  current_ = std::make_shared<Session>(welcome_, content_, options_.mirror ? worlds_.get() : nullptr, stats_,
                                       endpoint_->now());
  if (skims_) current_->replica().skim();
  requested_slots_.reset();
  // Presses from before the first session are the player's first inputs; those from an outage are stale.
  if (joins_ > 0) pads_.restart();
  enter(Stage::exchanging);
}

void Connection::lose(Ending ending) {
  if (joins_ == 0 || options_.reconnect_for.count() == 0 || !may_pass(ending.reason)) return end(std::move(ending));
  if (!lost_since_ || ending.reason == EndReason::full) ending_ = std::move(ending);
  if (!lost_since_) lost_since_ = endpoint_->now();
  // No goodbye: the server would take it for a leave, and free the seats.
  enter(Stage::pausing);
}

void Connection::end(Ending ending) {
  ending_ = std::move(ending);
  endpoint_->disconnect();
  enter(Stage::ended);
}

void Connection::tell(const ClientMessage& message) {
  endpoint_->send(Channel::reliable, encode_client_message(message));
}

}  // namespace tickhall::detail
