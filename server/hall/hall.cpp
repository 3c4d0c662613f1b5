#include "hall/hall.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "hall/quick_play.hpp"
#include "storage/crashes.hpp"

namespace tickhall::detail {
namespace {

/// Rooms take turns in this many parts of a tick. Those that share a part share their wake-ups, and no part has them
/// all.
constexpr int tick_phases = 4;
constexpr std::size_t opening_threads = 8;
/// On stopping, the longest that sleeping rooms wait for the others.
constexpr std::chrono::seconds head_start{1};
/// Sleeping rooms take turns to look whether their saves are still there.
constexpr int audits_per_tidy = 16;
constexpr std::chrono::seconds between_audit_rounds{2};

bool is_done(const std::shared_ptr<HostedRoom>& room) {
  const RoomPulse pulse = room->pulse();
  return pulse.ended() || pulse.state == RoomState::starting;
}

std::uint32_t number_of(ConnectionId connection) { return static_cast<std::uint32_t>(connection); }

}  // namespace

Hall::Hall(const Settings& settings, const RoomFactory& factory, ServerEndpoint& endpoint, Log log,
           std::function<void()> wake)
    : settings_(settings),
      endpoint_(endpoint),
      log_(std::move(log)),
      mailbox_(std::move(wake)),
      workers_(settings.workers),
      openers_(opening_threads, log_),
      services_{factory, workers_, openers_, mailbox_, log_} {}

Hall::~Hall() { workers_.join(); }

Result<std::shared_ptr<HostedRoom>> Hall::open_room(HostedRoomSettings settings, RoomOrigin origin) {
  const std::string name = settings.name;
  if (shutting_down()) return Error{"the server is shutting down"};
  const auto is_closing = [&](const auto& room) { return room->settings().name == name && room->pulse().busy; };
  if (std::ranges::any_of(closing_, is_closing)) return Error{fmt::format("room {} is still closing; try again", name)};
  if (const auto existing = rooms_.find(name); existing != rooms_.end()) {
    if (!existing->second->pulse().ended()) return Error{fmt::format("there is already a room named {}", name)};
    retire(existing->second);
    rooms_.erase(existing);
  }
  if (std::ssize(rooms_) >= settings_.max_rooms) {
    return Error{fmt::format("the server has {} rooms, which is its --max-rooms", rooms_.size())};
  }

  const Duration period = TickSchedule(settings.tick_rate, started_).period();
  const Instant tick_origin = started_ - period * static_cast<int>(rooms_opened_++ % tick_phases) / tick_phases;
  auto room = std::make_shared<HostedRoom>(services_, std::move(settings), origin, tick_origin);
  room->set_draining(draining_);
  rooms_.emplace(name, room);
  return room;
}

HostedRoomSettings Hall::on_demand_settings(const std::string& name) const {
  HostedRoomSettings wanted = settings_.room;
  wanted.name = name;
  if (is_quick_room_name(name)) wanted.listed = true;
  return wanted;
}

void Hall::reopen_on_demand_rooms() {
  const auto keep_save = [&](const std::string& name, const Error& cause) {
    log_.warning("an on-demand room stays closed, and keeps its save", {{"room", name}, {"cause", cause.message}});
  };
  std::map<std::string, std::future<Status>> openings;
  for (const std::string& name : services_.factory.saved_on_demand_rooms()) {
    const HostedRoomSettings wanted = on_demand_settings(name);
    const auto room = !settings_.on_demand ? Error{"--on-demand is off"}
                      : !wanted.saved      ? Error{"--saved is off"}
                                           : open_room(wanted, RoomOrigin::on_demand);
    if (room) {
      openings[name] = (*room)->refresh();
    } else {
      keep_save(name, room.error());
    }
  }
  for (auto& [name, opening] : openings) {
    if (const Status opened = opening.get(); !opened) keep_save(name, opened.error());
  }
}

void Hall::close_room(const std::shared_ptr<HostedRoom>& room) {
  close_room(room, !is_configured(room->settings().name));
}

void Hall::close_room(const std::shared_ptr<HostedRoom>& room, bool discard_save) {
  const auto found = rooms_.find(room->settings().name);
  if (found == rooms_.end() || found->second != room) return;
  room->close(EndReason::room_closed, discard_save);
  closing_.push_back(room);
  const bool has_save = room->settings().saved && !settings_.state.empty();
  log_.info("room closed", {{"room", found->first}, {"save", !has_save ? "none" : discard_save ? "removed" : "kept"}});
  opened_by_.erase(found->first);
  rooms_.erase(found);
}

bool Hall::is_configured(std::string_view name) const {
  return std::ranges::count(settings_.rooms, name, &HostedRoomSettings::name) > 0;
}

Result<std::shared_ptr<HostedRoom>> Hall::find_room(std::string_view name) const {
  if (const auto found = rooms_.find(to_lower(trim(name))); found != rooms_.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(rooms_.size());
  for (const auto& entry : rooms_) names.push_back(entry.first);
  return Error{fmt::format("there is no room {}{}", quote(name), suggest(name, names))};
}

Hall::Rooms Hall::rooms() const {
  Rooms all;
  for (const auto& [name, room] : rooms_) all.insert(name == "main" ? all.begin() : all.end(), room);
  return all;
}

Hall::Rooms Hall::working_rooms() const {
  Rooms all = rooms();
  all.insert(all.end(), closing_.begin(), closing_.end());
  return all;
}

void Hall::receive() {
  bool answered = false;
  while (const std::optional<ConnectionEvent> event = endpoint_.poll()) {
    if (event->kind == ConnectionEvent::Kind::connected) {
      const ConnectionStats stats = endpoint_.stats(event->connection).value_or(ConnectionStats{});
      HallClient& client = clients_[event->connection] = {Clock::now(), stats.address, stats.payload};
      std::copy_n(event->data.begin(), std::min(event->data.size(), client.introduction.size()),
                  client.introduction.begin());
    } else if (const auto client = clients_.find(event->connection); client != clients_.end()) {
      answered = answered || event->channel == Channel::reliable;
      route(*event, client->second);
    }
  }
  if (answered) endpoint_.flush();
}

void Hall::route(const ConnectionEvent& event, HallClient& client) {
  if (event.kind == ConnectionEvent::Kind::disconnected) {
    if (client.room) client.room->deliver(event);
    forget(event.connection);
  } else if (!client.room) {
    if (event.channel == Channel::reliable) greet(event, client);
  } else if (!client.room->deliver(event) && event.channel == Channel::reliable) {
    // Inputs are repeated and may be dropped, but a reliable message cannot be.
    client.room->deliver({.kind = ConnectionEvent::Kind::disconnected,
                          .connection = event.connection,
                          .reason = DisconnectReason::lost,
                          .time = event.time});
    send_goodbye(*this, event.connection, {EndReason::timed_out, "the room is not responding"});
  }
}

void Hall::send_mail() {
  mailbox_.collect(collected_);
  for (const Mail::Notice& notice : collected_.notices) note(notice);
  collected_.notices.clear();
  collected_.messages.drain_into(*this);
  endpoint_.flush();
  const Duration delay =
      std::max(endpoint_.backlog(), collected_.posted ? Clock::now() - *collected_.posted : Duration());
  mailbox_.set_load({routed_ >= Strain::fewest_clients, delay > Strain::tolerated_delay});
  if (sleepers_close_at_) close_sleepers(Clock::now());
}

void Hall::send(ConnectionId connection, Channel channel, ByteView message) {
  endpoint_.send(connection, channel, message);
}

void Hall::disconnect(ConnectionId connection, std::string_view cause) {
  endpoint_.disconnect(connection, cause);
  forget(connection);
}

void Hall::note(const Mail::Notice& mail) {
  const RoomNotice& notice = mail.notice;
  const auto client = clients_.find(notice.connection);
  const std::string address = client == clients_.end() ? "" : client->second.address.to_string();
  const LogField room("room", mail.room);
  const LogField number("client", number_of(notice.connection));
  const LogField reason("reason", name_of(notice.ending.reason));
  if (notice.kind == RoomNotice::Kind::ended) {
    log_.info("client left", {room, number, {"name", notice.name}, reason});
  } else if (notice.kind == RoomNotice::Kind::refused) {
    ++refusals_[notice.for_overload ? "overloaded" : reason.value];
    log_.info("client refused", {number, {"address", address}, reason, {"detail", notice.ending.detail}});
  } else {
    if (client != clients_.end() && !std::exchange(client->second.welcomed, true)) ++welcomed_;
    peak_clients_ = std::max({peak_clients_, welcomed_, 1});
    log_.info(notice.kind == RoomNotice::Kind::resumed ? "client returned" : "client joined",
              {room, number, {"name", notice.name}, {"address", address}});
  }
}

void Hall::forget(ConnectionId connection) {
  const auto client = clients_.find(connection);
  if (client == clients_.end()) return;
  routed_ -= client->second.room ? 1 : 0;
  welcomed_ -= client->second.welcomed ? 1 : 0;
  clients_.erase(client);
}

void Hall::tidy(Instant now) {
  std::vector<std::pair<ConnectionId, Ending>> stranded;
  for (const auto& [connection, client] : clients_) {
    if (!client.room && now - client.arrived > hello_timeout)
      stranded.emplace_back(connection, Ending{EndReason::timed_out});
    if (client.room && client.room->pulse().state == RoomState::failed)
      stranded.emplace_back(connection, Ending{client.room->settings().failure_reason()});
  }
  // What the rooms said before they ended goes first.
  if (!stranded.empty()) send_mail();
  for (const auto& [connection, ending] : stranded) send_goodbye(*this, connection, ending);
  if (!stranded.empty()) endpoint_.flush();

  Rooms expired;
  for (const auto& [name, room] : rooms_) {
    if (room->origin() != RoomOrigin::on_demand || shutting_down()) continue;
    const RoomPulse pulse = room->pulse();
    if (pulse.occupied || now - pulse.vacant_since <= settings_.room_timeout) continue;
    // It stays where an admin can see and reset it.
    if (pulse.set_aside && now - pulse.vacant_since <= crash_loop_span) continue;
    const auto is_inside = [inside = room.get()](const auto& client) { return client.second.room.get() == inside; };
    if (std::ranges::none_of(clients_, is_inside)) expired.push_back(room);
  }
  // The players of a failed room did not choose to leave, and its save may only need another build.
  for (const auto& room : expired) close_room(room, room->pulse().state != RoomState::failed && room->settings().saved);

  std::erase_if(closing_, [this](const auto& room) {
    if (room->pulse().busy) return false;
    retire(room);
    return true;
  });

  services_.factory.tidy(now);
  if (sleepers_close_at_) close_sleepers(now);
  if (!shutting_down() && !settings_.state.empty()) audit_sleepers(now);
}

void Hall::audit_sleepers(Instant now) {
  if (now < next_audit_round_) return;
  auto next = rooms_.upper_bound(last_audited_);
  for (int left = audits_per_tidy; left > 0 && next != rooms_.end(); --left, ++next) {
    last_audited_ = next->first;
    if (const RoomPulse pulse = next->second->pulse(); pulse.state != RoomState::asleep || pulse.busy) continue;
    next->second->ask([](OpenRoom& open) {
      open.audit();
      return Status();
    });
  }
  if (next != rooms_.end()) return;
  last_audited_.clear();
  next_audit_round_ = now + between_audit_rounds;
}

void Hall::retire(const std::shared_ptr<HostedRoom>& room) {
  const RoomReport report = room->report();
  former_rooms_.merge(report.ticks);
  former_failures_ += report.failures;
}

void Hall::set_draining(bool draining) {
  draining_ = draining;
  for (const auto& entry : rooms_) entry.second->set_draining(draining);
}

bool Hall::vacant() const {
  return routed_ == 0 && std::ranges::none_of(rooms_, [](const auto& entry) { return entry.second->pulse().occupied; });
}

int Hall::players() const {
  const auto is_player = [](const auto& entry) { return entry.second.welcomed && !entry.second.spectator; };
  return static_cast<int>(std::ranges::count_if(clients_, is_player));
}

void Hall::shut_down(EndReason reason) {
  if (shutting_down()) return;
  shut_down_reason_ = reason;
  services_.factory.hurry();
  workers_.add_thread();
  for (const auto& [name, room] : rooms_) {
    if (!room->pulse().busy) continue;
    room->close(reason, false);
    closed_first_.push_back(room);
  }
  sleepers_close_at_ = Clock::now() + head_start;
  close_sleepers(Clock::now());
}

void Hall::close_sleepers(Instant now) {
  if (now < *sleepers_close_at_ && !std::ranges::all_of(closed_first_, is_done)) return;
  sleepers_close_at_.reset();
  closed_first_.clear();
  for (const auto& entry : rooms_) entry.second->close(*shut_down_reason_, false);
}

bool Hall::all_ended() const {
  return std::ranges::all_of(closing_, is_done) &&
         std::ranges::all_of(rooms_, [](const auto& entry) { return is_done(entry.second); });
}

Status Hall::check_ended() const {
  Status status;
  for (const auto& room : working_rooms()) {
    if (room->pulse().state != RoomState::awake) continue;
    log_.error("a room is stuck, so its last save is not made", {{"room", room->settings().name}});
    status = Error{fmt::format("room {} is stuck", room->settings().name)};
  }
  return status;
}

void Hall::describe(ServerReport& report) const {
  report.draining = draining_;
  report.max_clients = settings_.room.max_clients;
  report.peak_clients = peak_clients_;
  report.refusals = refusals_;
  report.former_rooms = former_rooms_;
  for (const auto& room : closing_) report.former_rooms.merge(room->report().ticks);
  report.room_failures = former_failures_;
  for (const auto& room : working_rooms()) report.room_failures += room->failures();
  report.unwritten_saves = services_.factory.unwritten_saves();
  report.unwritten_profiles = services_.factory.profiles().unwritten();
  for (const auto& [connection, client] : clients_) {
    const std::optional<ConnectionStats> stats = endpoint_.stats(connection);
    if (stats && client.welcomed) report.clients.emplace(connection, *stats);
  }
}

}  // namespace tickhall::detail
