#include <algorithm>

#include "base/text.hpp"
#include "hall/credentials.hpp"
#include "hall/hall.hpp"
#include "hall/quick_play.hpp"
#include "protocol/secrets.hpp"

namespace tickhall::detail {
namespace {

/// Unless told otherwise, one address may hold this many rooms for each one that it leaves to others.
constexpr std::ptrdiff_t rooms_held_per_room_left = 4;

}  // namespace

void Hall::greet(const ConnectionEvent& event, HallClient& client) {
  std::variant<Hello, Ending> first = read_hello(event.data);
  if (const auto* ending = std::get_if<Ending>(&first)) return refuse(event.connection, *ending);
  auto& hello = std::get<Hello>(first);
  ClientFacts facts{.loopback = client.address.ip.is_loopback(), .payload = client.payload, .server_full = full()};
  if (const std::optional<Ending> refusal = check_credentials(settings_, client.introduction, hello, facts))
    return refuse(event.connection, *refusal);
  if (hello.quick) {
    const std::variant<std::string, Ending> choice = quick_choice(hello, facts.player_id);
    if (const auto* ending = std::get_if<Ending>(&choice)) return refuse(event.connection, *ending);
    hello.room = std::get<std::string>(choice);
  }
  const Door room = room_for(hello, facts, client.address.ip);
  if (const auto* ending = std::get_if<Ending>(&room)) return refuse(event.connection, *ending);
  if (std::holds_alternative<Overloaded>(room)) return refuse(event.connection, overload_refusal(), true);
  client.room = std::get<0>(room);
  client.spectator = hello.spectate;
  client.player_id = facts.player_id;
  client.room->admit(event.connection, {std::move(hello), std::move(facts)}, event.time);
  ++routed_;
}

std::variant<std::string, Ending> Hall::quick_choice(const Hello& hello, const std::string& player_id) const {
  std::map<const HostedRoom*, int> connected;
  for (const auto& [connection, client] : clients_) {
    if (!client.room || client.spectator) continue;
    if (!player_id.empty() && client.player_id == player_id) return client.room->settings().name;
    ++connected[client.room.get()];
  }

  std::vector<QuickCandidate> candidates;
  bool locked_out = false;
  for (const auto& room : rooms()) {
    const HostedRoomSettings& offered = room->settings();
    const RoomPulse pulse = room->pulse();
    if (std::ranges::count(pulse.occupancy.awaited, player_id) > 0) return offered.name;
    if (!offered.is_listed() || pulse.ended() || pulse.overloaded()) continue;
    const bool opens = offered.password.empty() || same_secret(hello.password, offered.password);
    if (opens) candidates.push_back({offered.name, offered.game, connected[room.get()], pulse.occupancy});
    locked_out = locked_out || !opens;
  }
  if (const QuickCandidate* fullest = fullest_with_a_seat(candidates)) return fullest->name;
  if (!settings_.on_demand) {
    return candidates.empty() && locked_out ? Ending{EndReason::wrong_password}
                                            : Ending{EndReason::full, "no listed room has a free seat"};
  }
  int number = 1;
  while (
      rooms_.contains(quick_room_name(number)) || is_configured(quick_room_name(number)) ||
      std::ranges::any_of(closing_, [&](const auto& room) { return room->settings().name == quick_room_name(number); }))
    ++number;
  return quick_room_name(number);
}

Hall::Door Hall::room_for(const Hello& hello, const ClientFacts& facts, const IpAddress& from) {
  if (shut_down_reason_) return Ending{*shut_down_reason_};
  const Result<std::string> name = parse_room_name(hello.room.empty() ? "main" : hello.room);
  if (!name) return Ending{EndReason::no_such_room, "a room's name has only letters, digits, - and _"};

  HostedRoomSettings wanted = on_demand_settings(*name);
  RoomOrigin origin = RoomOrigin::on_demand;
  if (const auto found = rooms_.find(*name); found != rooms_.end()) {
    const RoomPulse pulse = found->second->pulse();
    // After a restart, a room counts for whoever comes back to it first.
    if (found->second->origin() == RoomOrigin::on_demand) opened_by_.try_emplace(*name, from.subscriber());
    if (!pulse.ended()) return found->second;
    if (Clock::now() - pulse.vacant_since < reopen_pause) return Ending{wanted.failure_reason()};
    wanted = found->second->settings();
    origin = found->second->origin();
  } else if (!settings_.on_demand || is_configured(*name)) {
    return Ending{EndReason::no_such_room, *name};
  }
  // These come before the room is made, so that only those who could play can make rooms.
  if (facts.ticket_expired) return expired_ticket();
  if (services_.factory.sanctions().holds(Sanction::banned, facts.player_id)) return Ending{EndReason::banned};
  if (draining_) return Ending{EndReason::draining};
  if (full()) return Ending{EndReason::full};
  if (overloaded()) return Overloaded{};
  if (!wanted.password.empty() && !same_secret(hello.password, wanted.password)) {
    return Ending{EndReason::wrong_password};
  }
  const bool is_new = !rooms_.contains(*name);
  if (is_new && !may_open_another(from.subscriber())) {
    return Ending{EndReason::full, "your address has opened as many rooms as it may"};
  }
  Result<std::shared_ptr<HostedRoom>> room = open_room(std::move(wanted), origin);
  if (!room) return Ending{EndReason::full, room.error().message};
  if (is_new) opened_by_[*name] = from.subscriber();
  log_.info("room opened", {{"room", *name}, {"game", (*room)->settings().game}, {"origin", name_of(origin)}});
  return *room;
}

bool Hall::overloaded() const {
  int awake = 0;
  int refusing = 0;
  for (const auto& [name, room] : rooms_) {
    const RoomPulse pulse = room->pulse();
    awake += pulse.state == RoomState::awake ? 1 : 0;
    refusing += pulse.state == RoomState::awake && pulse.overloaded() ? 1 : 0;
  }
  return refusing > 0 && 2 * refusing >= awake;
}

bool Hall::may_open_another(const IpAddress& subscriber) const {
  const auto held = std::ranges::count_if(opened_by_, [&](const auto& entry) { return entry.second == subscriber; });
  if (const std::optional<int> limit = settings_.rooms_per_address) return *limit == 0 || held < *limit;
  const std::ptrdiff_t left = settings_.max_rooms - std::ssize(rooms_) - 1;
  return held == 0 || held < rooms_held_per_room_left * left;
}

void Hall::refuse(ConnectionId connection, const Ending& ending, bool for_overload) {
  note({"",
        {.kind = RoomNotice::Kind::refused, .connection = connection, .ending = ending, .for_overload = for_overload}});
  send_goodbye(*this, connection, ending);
}

}  // namespace tickhall::detail
