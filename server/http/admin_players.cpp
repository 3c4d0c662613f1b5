#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "http/admin_call.hpp"
#include "storage/state_folder.hpp"

namespace tickhall::detail {
namespace {

std::vector<std::string> as_json_strings(std::vector<std::string> texts) {
  for (std::string& text : texts) text = json_string(text);
  return texts;
}

HttpResponse not_an_id(std::string_view text) {
  return refusal(400, {fmt::format("{} is not a player's id; the list of rooms shows them", quote(text))});
}

/// Any text can be the id of a ticket that is yet to come, so this is the one slip that can be told.
bool is_only_a_name(std::string_view text, const ServerReport& report) {
  bool named = false;
  for (const RoomReport& room : report.rooms) {
    for (const PlayerStatus& player : room.details.players) {
      if (player.id == text) return false;
      named = named || player.name == text;
    }
  }
  return named;
}

/// A client's id stands for all its seats.
std::vector<std::string> seats_of(const std::string& id) {
  std::vector<std::string> ids{id};
  for (int slot = 1; slot < max_seats_per_connection && client_player_id(id) == id; ++slot)
    ids.push_back(seat_player_id(id, slot));
  return ids;
}

}  // namespace

HttpResponse AdminCall::kick() const {
  const Result<Target> target = find_target();
  if (!target) return refusal(404, target.error());
  if (const Status status = remove(*target, EndReason::kicked); !status) return refusal(409, status.error());
  return success(fmt::format("kicked {} from room {}", quote(target->name), target->room));
}

HttpResponse AdminCall::list_bans() const {
  const auto bans = control.on_loop([](Hall&, Gateway& gateway) { return Result(gateway.bans()); });
  if (!bans) return refusal(503, bans.error());
  std::vector<std::string> items;
  for (const IpAddress& address : *bans) items.push_back(json_string(address.to_string()));
  return {200, fmt::format("{{\"bans\":[{}],\"ids\":[{}]}}\n", fmt::join(items, ","),
                           fmt::join(as_json_strings(factory.sanctions().list(Sanction::banned)), ","))};
}

HttpResponse AdminCall::ban() const {
  if (!fields.get("id").empty()) return ban_id(fields.get("id"));
  if (!fields.get("address").empty()) {
    const Result<IpAddress> address = IpAddress::parse(fields.get("address"));
    return address ? change_ban(*address, true) : refusal(400, address.error());
  }
  const Result<Target> target = find_target();
  if (!target) return refusal(404, target.error());
  if (!target->address) return refusal(409, {"that player is absent, so their address is unknown"});
  if (const Status status = remove(*target, EndReason::banned); !status) return refusal(409, status.error());
  return change_ban(*target->address, true);
}

HttpResponse AdminCall::unban() const {
  if (factory.sanctions().holds(Sanction::banned, subject)) return change_sanction(Sanction::banned, subject, false);
  const Result<IpAddress> address = IpAddress::parse(subject);
  return address ? change_ban(*address, false) : refusal(400, {address.error().message + ", nor a banned id"});
}

Result<AdminCall::Target> AdminCall::find_target() const {
  const std::string name = fields.get("player");
  const std::string number = fields.get("client");
  if (name.empty() == number.empty()) return Error{"give either a player's name or a client's number"};
  const Result<ServerReport> report = control.survey();
  if (!report) return report.error();

  std::vector<Target> found;
  const auto consider = [&](Target target) {
    if (target.name != name && std::to_string(static_cast<std::uint32_t>(target.connection)) != number) return;
    const auto link = report->clients.find(target.connection);
    if (link != report->clients.end()) target.address = link->second.address.ip;
    const bool present = target.connection != ConnectionId::none;
    if (present ? std::ranges::count(found, target.connection, &Target::connection) == 0 : number.empty()) {
      found.push_back(std::move(target));
    }
  };
  for (const RoomReport& room : report->rooms) {
    if (!fields.get("room").empty() && !equal_ignoring_case(fields.get("room"), room.name)) continue;
    for (const ClientStatus& client : room.details.clients)
      consider({room.name, client.name, client.id, client.connection});
    for (const PlayerStatus& player : room.details.players)
      consider({room.name, player.name, player.id, player.connection, player.seat});
  }
  if (found.size() == 1) return found.front();
  if (found.empty())
    return Error{fmt::format("there is no {} {}", name.empty() ? "client" : "player", quote(name + number))};
  return Error{fmt::format("{} players are named {}; give a client's number instead", found.size(), quote(name))};
}

Result<Ending> AdminCall::ending_with_reason(EndReason reason) const {
  Ending ending{reason, fields.get("reason")};
  if (!is_printable(ending.detail) || ending.detail.size() > max_goodbye_detail_size) {
    return Error{fmt::format("the reason must be printable and at most {} bytes", max_goodbye_detail_size)};
  }
  return ending;
}

Status AdminCall::remove(const Target& target, EndReason reason) const {
  const Result<Ending> checked = ending_with_reason(reason);
  if (!checked) return checked.error();
  const Ending& ending = *checked;
  const auto room = control.on_loop([name = target.room](Hall& hall, Gateway&) { return hall.find_room(name); });
  if (!room) return room.error();
  const Status removed = control.await((*room)->ask([target, ending](OpenRoom& open) -> Status {
    const bool present = target.connection != ConnectionId::none;
    if (present ? open.room().kick(target.connection, ending) : open.room().kick(target.seat, ending)) return {};
    return Error{"that player has just left"};
  }));
  // By the time that the room answers again it has posted its goodbye, which a ban would otherwise overtake.
  return removed ? control.await((*room)->refresh()) : removed;
}

HttpResponse AdminCall::change_ban(const IpAddress& address, bool banned) const {
  using Bans = Result<std::vector<IpAddress>>;
  const Bans bans = control.on_loop([address, banned](Hall& hall, Gateway& gateway) -> Bans {
    hall.send_mail();
    if (banned) gateway.ban(address);
    if (!banned && !gateway.unban(address)) return Error{fmt::format("{} is not banned", address.to_string())};
    hall.receive();
    return gateway.bans();
  });
  if (!bans) return refusal(banned ? 503 : 404, bans.error());
  std::string lines;
  for (const IpAddress& one : *bans) lines += one.to_string() + "\n";
  const Status kept = state == nullptr ? Status() : state->write(bans_file, lines, Readers::anyone);
  if (!kept) return refusal(500, {"the change holds only until a restart: " + kept.error().message});
  return success(fmt::format("{} {}", banned ? "banned" : "unbanned", address.to_string()));
}

HttpResponse AdminCall::ban_id(const std::string& id) const {
  const Result<Ending> ending = ending_with_reason(EndReason::banned);
  if (!ending) return refusal(400, ending.error());
  HttpResponse response = change_sanction(Sanction::banned, id, true);
  if (!factory.sanctions().holds(Sanction::banned, id)) return response;
  const auto rooms = control.on_loop([](Hall& hall, Gateway&) { return Result(hall.rooms()); });
  if (!rooms) return refusal(503, rooms.error());
  for (const auto& room : *rooms) {
    if (!room->pulse().occupied) continue;
    room->ask([player = std::string(client_player_id(id)), why = *ending](OpenRoom& open) {
      open.room().kick(player, why);
      return Status();
    });
  }
  return response;
}

HttpResponse AdminCall::change_sanction(Sanction sanction, const std::string& id, bool imposed) const {
  if (!is_player_id(client_player_id(id))) return not_an_id(id);
  if (const Result<ServerReport> report = control.survey(); imposed && report && is_only_a_name(id, *report))
    return not_an_id(id);
  if (!factory.sanctions().set(sanction, id, imposed) && !imposed)
    return refusal(404, {fmt::format("no player with the id {} is {}", quote(id), name_of(sanction))});
  const Status kept =
      state == nullptr ? Status() : state->write(sanctions_file, factory.sanctions().to_text(), Readers::owner_only);
  if (!kept) return refusal(500, {"the change holds only until a restart: " + kept.error().message});
  return success(fmt::format("{}{} {}", imposed ? "" : "un", name_of(sanction), client_player_id(id)));
}

HttpResponse AdminCall::list_silences() const {
  return json_list("ids", as_json_strings(factory.sanctions().list(Sanction::silenced)));
}

HttpResponse AdminCall::silence() const {
  if (!fields.get("id").empty()) return change_sanction(Sanction::silenced, fields.get("id"), true);
  const Result<Target> target = find_target();
  if (!target) return refusal(404, target.error());
  if (target->id.empty()) return refusal(409, {"that client has no id; kick it instead"});
  return change_sanction(Sanction::silenced, target->id, true);
}

HttpResponse AdminCall::unsilence() const { return change_sanction(Sanction::silenced, subject, false); }

HttpResponse AdminCall::export_profile() const {
  if (!is_player_id(subject)) return not_an_id(subject);
  std::string own;
  std::vector<std::string> further;
  for (const std::string& id : seats_of(subject)) {
    const Result<std::string> games = factory.profiles().export_json(id);
    if (!games) return refusal(500, games.error());
    if (id == subject) own = *games;
    if (id != subject && *games != "{}") further.push_back(json_string(id) + ":" + *games);
  }
  if (own == "{}" && further.empty()) return refusal(404, {fmt::format("there is no profile of {}", quote(subject))});
  return {200, fmt::format("{{\"id\":{},\"games\":{},\"further_seats\":{{{}}}}}\n", json_string(subject), own,
                           fmt::join(further, ","))};
}

HttpResponse AdminCall::delete_profile() const {
  if (!is_player_id(subject)) return not_an_id(subject);
  int erased = 0;
  for (const std::string& id : seats_of(subject)) {
    const Result<int> games = factory.profiles().erase(id);
    if (!games) return refusal(500, games.error());
    erased += *games;
  }
  if (erased == 0) return refusal(404, {fmt::format("there is no profile of {}", quote(subject))});
  return success(fmt::format("deleted the profile of {}", quote(subject)));
}

}  // namespace tickhall::detail
