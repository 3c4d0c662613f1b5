#include "http/metrics.hpp"

#include <iterator>

#include <fmt/format.h>

#include <tickhall/version.hpp>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

std::string label(std::string_view name, std::string_view value) {
  std::string text = fmt::format("{}=\"", name);
  for (const char letter : utf8_prefix(value, 200)) {
    if (letter == '"' || letter == '\\' || letter == '\n') text += '\\';
    text += letter == '\n' ? 'n' : letter;
  }
  return text + '"';
}

class MetricsWriter {
 public:
  /// A name that ends in _total is a counter.
  void family(std::string_view name, std::string_view help, std::string_view type = "gauge") {
    name_ = name.starts_with("process_") ? std::string(name) : fmt::format("tickhall_{}", name);
    fmt::format_to(std::back_inserter(text_), "# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help,
                   name.ends_with("_total") ? "counter" : type);
  }

  void sample(const std::string& labels, auto value, std::string_view suffix = "") {
    const std::string braced = labels.empty() ? "" : "{" + labels + "}";
    fmt::format_to(std::back_inserter(text_), "{}{}{} {}\n", name_, suffix, braced, number(value));
  }

  void single(std::string_view name, std::string_view help, auto value) {
    family(name, help);
    sample("", value);
  }

  std::string finish() { return std::move(text_); }

 private:
  static double number(Seconds time) { return time.count(); }
  static double number(double value) { return value; }

  std::string name_;
  std::string text_;
};

void write_server_metrics(MetricsWriter& out, const ServerReport& report) {
  out.family("build_info", "The server's version, as a label.");
  out.sample(label("version", version()), 1);
  out.single("uptime_seconds", "Time since the server started.", report.uptime);
  out.single("process_cpu_seconds_total", "User and system time of the process.", report.cpu);
  out.single("process_resident_memory_bytes", "Resident memory of the process.", report.memory_bytes);
  out.single("draining", "1 while the server takes no new players.", report.draining);
  out.single("clients", "Connections that a room has welcomed.", report.clients.size());
  out.single("max_clients", "The most connections that the server takes.", report.max_clients);
  out.single("room_failures_total", "Rooms that ended because their game threw.", report.room_failures);
  out.single("unwritten_saves", "Rooms, closed ones too, whose save the disk has not taken.", report.unwritten_saves);
  out.single("unwritten_profiles", "Profiles whose changes the database has not taken.", report.unwritten_profiles);
  out.family("rooms", "Rooms by state.");
  for (const RoomState state : {RoomState::starting, RoomState::awake, RoomState::asleep, RoomState::failed}) {
    int count = 0;
    for (const RoomReport& room : report.rooms) count += room.pulse.state == state ? 1 : 0;
    out.sample(label("state", name_of(state)), count);
  }
}

void write_network_metrics(MetricsWriter& out, const ServerReport& report) {
  const ServerCounters& network = report.network;
  out.single("sent_bytes_total", "UDP payload sent.", network.traffic.bytes_sent);
  out.single("received_bytes_total", "UDP payload received.", network.traffic.bytes_received);
  out.single("sent_datagrams_total", "Datagrams sent.", network.traffic.datagrams_sent);
  out.single("received_datagrams_total", "Datagrams received.", network.traffic.datagrams_received);
  out.single("connections_total", "Connections that passed the handshake.", network.connections_accepted);
  out.single("lost_connections_total", "Connections that fell silent.", network.connections_lost);
  out.single("violations_total", "Connections that broke the transport's rules.", network.violations);
  out.single("round_trip_seconds", "Mean round trip of the open connections.", report.links.mean_round_trip);
  out.single("max_round_trip_seconds", "Longest round trip of the open connections.", report.links.max_round_trip);
  out.single("loss_ratio", "Mean share of clients' datagrams that did not arrive.", report.links.mean_loss);
  out.family("refusals_total", "Attempts to join that were turned away.");
  for (const auto& [reason, count] : report.all_refusals()) out.sample(label("reason", reason), count);
  out.family("dropped_datagrams_total", "Datagrams that were thrown away.");
  out.sample(label("reason", "junk"), network.dropped_junk);
  out.sample(label("reason", "forged"), network.dropped_forged);
  out.sample(label("reason", "replayed"), network.dropped_replayed);
  out.sample(label("reason", "rate"), network.dropped_rate);
  out.sample(label("reason", "unsent"), network.dropped_unsent);
}

void write_tick_times(MetricsWriter& out, const ServerReport& report) {
  out.family("tick_duration_seconds", "Time that a tick takes, from inputs to snapshots.", "histogram");
  for (const RoomReport& room : report.rooms) {
    const std::string name = label("room", room.name);
    const TickTimes& times = room.ticks.times;
    for (const double bound : {0.000125, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.064, 0.256}) {
      out.sample(fmt::format("{},le=\"{}\"", name, bound), times.count_within(Seconds(bound)), "_bucket");
    }
    out.sample(name + ",le=\"+Inf\"", times.count(), "_bucket");
    out.sample(name, times.total(), "_sum");
    out.sample(name, times.count(), "_count");
  }
  out.family("system_seconds_total", "Time spent in each of a game's systems.");
  for (const RoomReport& room : report.rooms) {
    for (const SystemStatus& system : room.details.systems) {
      out.sample(label("room", room.name) + "," + label("system", system.name), system.total);
    }
  }
}

void write_room_metrics(MetricsWriter& out, const ServerReport& report) {
  out.family("room_info", "Each room's game, as a label.");
  for (const RoomReport& room : report.rooms) out.sample(label("room", room.name) + "," + label("game", room.game), 1);
  const auto each = [&](std::string_view name, std::string_view help, auto value_of) {
    out.family(name, help);
    for (const RoomReport& room : report.rooms) out.sample(label("room", room.name), value_of(room));
  };
  using R = const RoomReport&;
  each("late_ticks_total", "Ticks that ended after the next was due.", [](R room) { return room.ticks.late; });
  each("skipped_ticks_total", "Ticks given up after a stall.", [](R room) { return room.ticks.skipped; });
  each("room_strain", "From 0 to 5. Overload has a room send one snapshot in this many and one.",
       [](R room) { return room.pulse.strain; });
  each("room_overloaded", "1 while overload has a room turn newcomers away.",
       [](R room) { return room.pulse.overloaded(); });
  each("room_slow_clients", "Clients that get fewer snapshots because they answer late.",
       [](R room) { return room.details.slow_clients; });
  out.family("withheld_snapshots_total", "Snapshots that clients were not sent.");
  for (const RoomReport& room : report.rooms) {
    out.sample(label("room", room.name) + "," + label("cause", "overload"), room.details.withheld.overload);
    out.sample(label("room", room.name) + "," + label("cause", "slow_client"), room.details.withheld.slow_client);
  }
  each("room_cpu_seconds_total", "Processor time of a room's ticks.", [](R room) { return room.ticks.cpu; });
  each("room_entities", "Entities in a room's world.", [](R room) { return room.details.entities; });
  each("room_clients", "Connections to a room.", [](R room) { return room.details.clients.size(); });
  each("room_players", "Seats in a room, absent ones included.", [](R room) { return room.details.players.size(); });
  each("recording", "1 while a room is recorded.", [](R room) { return room.storage.recording == RecordingState::on; });
  each("recording_stopped", "1 while the disk keeps a room from being recorded.",
       [](R room) { return room.storage.recording == RecordingState::stopped; });
  each("recording_failures_total", "Times that a recording broke off or could not start.",
       [](R room) { return room.storage.recording_failures; });
  each("recorded_bytes_total", "Bytes written to recordings.", [](R room) { return room.storage.recorded_bytes; });
  each("saves_total", "Saves written.", [](R room) { return room.storage.saves; });
  each("failed_saves_total", "Saves that could not be written, or vanished.",
       [](R room) { return room.storage.failed_saves; });
  each("save_failing", "1 while a room's saves fail, vanish or wait too long.",
       [](R room) { return room.storage.save_failing; });
  each("room_set_aside", "1 if a room is kept shut because it crashes the server.",
       [](R room) { return room.pulse.set_aside; });
  out.family("save_age_seconds", "Age of a room's last good save. It grows harmlessly while the room sleeps.");
  for (const RoomReport& room : report.rooms) {
    if (const auto saved = room.storage.last_good_save) out.sample(label("room", room.name), report.time - *saved);
  }
}

}  // namespace

std::string metrics_text(const ServerReport& report) {
  MetricsWriter out;
  write_server_metrics(out, report);
  write_network_metrics(out, report);
  write_tick_times(out, report);
  write_room_metrics(out, report);
  return out.finish();
}

}  // namespace tickhall::detail
