#include "http/status_json.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include <tickhall/version.hpp>

#include "hall/report.hpp"

namespace tickhall::detail {
namespace {

using StatusJson = nlohmann::ordered_json;

std::string dump_status(const StatusJson& json, int indent = -1) {
  return json.dump(indent, ' ', false, StatusJson::error_handler_t::replace);
}

double milliseconds(Seconds time) { return std::round(time.count() * 1e6) / 1e3; }

void put_ticks(StatusJson& out, const TickCounters& ticks) {
  out["ticks"] = ticks.times.count();
  out["late_ticks"] = ticks.late;
  out["skipped_ticks"] = ticks.skipped;
  out["tick_seconds"] = ticks.times.total().count();
  StatusJson& times = out["tick_ms"];
  times["p50"] = milliseconds(ticks.times.percentile(0.5));
  times["p99"] = milliseconds(ticks.times.percentile(0.99));
  times["max"] = milliseconds(ticks.times.longest());
}

StatusJson server_summary(const ServerReport& report) {
  StatusJson out;
  out["name"] = report.name;
  out["version"] = version();
  out["uptime_seconds"] = report.uptime.count();
  put_ticks(out, report.all_ticks());
  out["peak_clients"] = report.peak_clients;
  out["cpu_seconds"] = report.cpu.count();
  out["peak_memory_bytes"] = report.peak_memory_bytes;
  out["bytes_sent"] = report.network.traffic.bytes_sent;
  out["bytes_received"] = report.network.traffic.bytes_received;
  out["datagrams_sent"] = report.network.traffic.datagrams_sent;
  out["datagrams_received"] = report.network.traffic.datagrams_received;
  out["room_failures"] = report.room_failures;
  out["unwritten_saves"] = report.unwritten_saves;
  for (const auto& [reason, count] : report.all_refusals()) out["refusals"][reason] = count;
  return out;
}

StatusJson room_summary(const RoomReport& room) {
  StatusJson out;
  out["name"] = room.name;
  out["game"] = room.game;
  out["state"] = name_of(room.pulse.state);
  put_ticks(out, room.ticks);
  out["cpu_seconds"] = Seconds(room.ticks.cpu).count();
  return out;
}

void put_link(StatusJson& out, const ServerReport& report, ConnectionId connection, StatusReader reader) {
  const auto found = report.clients.find(connection);
  if (found == report.clients.end()) return;
  out["client"] = static_cast<std::uint32_t>(connection);
  out["transport"] = name_of(found->second.address.carrier);
  out["round_trip_ms"] = milliseconds(found->second.round_trip);
  out["loss"] = std::round(found->second.loss * 1e4) / 1e4;
  if (reader == StatusReader::admin) out["address"] = found->second.address.to_string();
}

StatusJson room_status(const ServerReport& report, const RoomReport& room, StatusReader reader) {
  StatusJson out = room_summary(room);
  if (reader == StatusReader::admin && !room.failure.empty()) out["failure"] = room.failure;
  out["origin"] = name_of(room.origin);
  out["tick"] = room.details.tick.value;
  out["tick_rate"] = room.tick_rate;
  out["entities"] = room.details.entities;
  out["max_clients"] = room.max_clients;
  out["password"] = room.has_password;
  out["recording"] = name_of(room.storage.recording);
  out["recording_failures"] = room.storage.recording_failures;
  out["saves"] = room.storage.saves;
  out["failed_saves"] = room.storage.failed_saves;
  out["save_failing"] = room.storage.save_failing;
  if (const auto saved = room.storage.last_good_save) out["save_age_seconds"] = Seconds(report.time - *saved).count();
  out["set_aside"] = room.pulse.set_aside;
  out["clients"] = out["players"] = out["systems"] = StatusJson::array();
  for (const ClientStatus& client : room.details.clients) {
    StatusJson& entry = out["clients"].emplace_back();
    entry["name"] = client.name;
    entry["spectator"] = client.spectator;
    if (reader == StatusReader::admin && !client.id.empty()) entry["id"] = client.id;
    put_link(entry, report, client.connection, reader);
  }
  for (const PlayerStatus& player : room.details.players) {
    StatusJson& entry = out["players"].emplace_back();
    entry["name"] = player.name;
    entry["seat"] = static_cast<std::uint32_t>(player.seat);
    entry["score"] = player.score;
    if (reader == StatusReader::admin && !player.id.empty()) entry["id"] = player.id;
    entry["present"] = player.connection != ConnectionId::none;
    put_link(entry, report, player.connection, reader);
  }
  for (const SystemStatus& system : room.details.systems) {
    StatusJson& entry = out["systems"].emplace_back();
    entry["name"] = system.name;
    entry["seconds"] = Seconds(system.total).count();
  }
  return out;
}

}  // namespace

std::string status_json(const ServerReport& report, StatusReader reader) {
  StatusJson out = server_summary(report);
  out["address"] = report.address;
  out["key"] = report.key;
  out["draining"] = report.draining;
  out["clients"] = report.clients.size();
  out["max_clients"] = report.max_clients;
  out["memory_bytes"] = report.memory_bytes;
  out["round_trip_ms"] = milliseconds(report.links.mean_round_trip);
  out["loss"] = std::round(report.links.mean_loss * 1e4) / 1e4;
  StatusJson& rooms = out["rooms"] = StatusJson::array();
  for (const RoomReport& room : report.rooms) rooms.push_back(room_status(report, room, reader));
  return dump_status(out) + "\n";
}

std::string report_json(const ServerReport& report) {
  StatusJson out = server_summary(report);
  StatusJson& rooms = out["rooms"] = StatusJson::array();
  for (const RoomReport& room : report.rooms) rooms.push_back(room_summary(room));
  return dump_status(out, 2) + "\n";
}

}  // namespace tickhall::detail
