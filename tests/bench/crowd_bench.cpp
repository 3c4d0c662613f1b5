// Crowds in one room of swarm with 200 sprites, where all steer and all see all: the most, too many, and a peer.
#include <sstream>

#include "bench/loaded_server.hpp"
#include "bench/stand_in_browser.hpp"
#include "bench/support/report.hpp"
#include "bench/witnesses.hpp"
#include "support/files.hpp"

namespace tickhall::bench {
namespace {

/// These decode everything, and the rest are light.
constexpr int full_bots = 16;

test::Arguments small_swarm() { return {"entities=200"}; }
test::Arguments light(test::Arguments flags) {
  flags.insert(flags.end(), {"--steer-only", "--light", "--threads", "1"});
  return flags;
}

void measure_thousand(Report& report) {
  const std::string name = "crowd of 1,000 at 30 snapshots a second";
  if (!report.wants(name)) return;
  const test::ScratchFolder folder;
  LoadedServer server(small_swarm(), 30, {"--record", folder.path().string()});
  Witnesses witnesses(full_bots, {.server = server.address_after("listening on")}, std::chrono::milliseconds(20),
                      std::chrono::milliseconds(200));
  server.add_bots(1000 - full_bots, light(at_mixed_round_trips()));
  const Window window = server.measure();
  const double clients = window.load.clients;
  check(witnesses.dismiss(), "the full bots stay");
  report.target(name + ": lost", "bots", server.dismiss_and_count_losses(), Bound::at_most, 0);
  server.stop();
  detail::RecordingReader recording =
      *detail::RecordingReader::open(*std::filesystem::directory_iterator(folder.path()));
  report.add(name + ": checked by the full bots", "Tickhall", "million values",
             {{static_cast<double>(witnesses.check_against(recording)) / 1e6}});
  report.target(name + ": let in", "bots", clients, Bound::at_least, 1000);
  if (clients == 1000) report.target(name + ": joining", "s", server.joining_time().count(), Bound::at_most, 8);
  report.target(name + ": snapshots", "a second", 30 - window.withheld / clients, Bound::at_least, 30);
  report.target(name + ": keeps time", "% late", window.late_percent, Bound::at_most, 1);
  const double used = report.add(name + ": server CPU", "Tickhall", "% of a core", {{window.cpu_percent}});
  const double floor = 100 * bare_socket_cpu(window.load, window_length);
  report.add(name + ": server CPU", "bare sockets", "% of a core", {{floor}});
  report.target(name + ": CPU against bare sockets", "times", used / floor, Bound::at_most, 2);
}

void find_largest_crowd(Report& report, int snapshot_rate, double target) {
  const std::string name = fmt::format("largest crowd at {} snapshots a second", snapshot_rate);
  if (!report.wants(name)) return;
  constexpr int step = 64;
  const auto serves_all = [](const Window& window) {
    return window.ticks_per_second >= full_tick_rate && window.late_percent < 1 && window.withheld == 0;
  };
  LoadedServer server(small_swarm(), snapshot_rate);
  check(server.add_bots(full_bots, at_mixed_round_trips({"--steer-only"})), "the full bots join");
  Window best;
  for (int more = 4 * step - full_bots; server.add_bots(more, light(at_mixed_round_trips())); more = step) {
    Window window = server.measure();
    // One hiccup of the machine is not the limit.
    if (!serves_all(window)) window = server.measure();
    if (!serves_all(window)) break;
    best = window;
  }
  report.target(name, "players", best.load.clients, Bound::at_least, target);
  report.add(name + ": server CPU", "Tickhall", "% of a core", {{best.cpu_percent}});
}

void measure_overload(Report& report, int trying) {
  const std::string name = fmt::format("overload, {} try to join", trying);
  if (!report.wants(name)) return;
  LoadedServer server(small_swarm());
  check(server.add_bots(full_bots, {"--steer-only", "--latency", "100"}), "the full bots join");
  const Window before = server.measure();
  server.add_bots(trying - full_bots, light({"--latency", "100"}));
  const Window window = server.measure();
  const double clients =
      report.add(name + ": let in", "Tickhall", "bots", {{static_cast<double>(window.load.clients)}});
  report.add(name + ": snapshots", "Tickhall", "a second", {{60 - window.withheld / clients}});
  report.add(name + ": late ticks", "Tickhall", "%", {{window.late_percent}});
  report.target(name + ": tick rate", "ticks/s", window.ticks_per_second, Bound::at_least, full_tick_rate);
  report.target(name + ": rise of the round trip", "ms", window.round_trip_ms - before.round_trip_ms, Bound::at_most,
                100);
  report.target(name + ": lost", "bots", server.dismiss_and_count_losses(), Bound::at_most, 0);
}

void measure_browsers(Report& report) {
  const std::string name = "100 players in browsers and on desktops";
  if (!report.wants(name)) return;
  constexpr int players = 100;
  const auto cost = [](bool in_browsers) {
    LoadedServer server(small_swarm(), 60, {"--web", "127.0.0.1:0"});
    detail::RemoteOptions remote{.server = server.address_after("listening on")};
    if (in_browsers) {
      remote.dial = [web = server.address_after("play at")](const detail::Address& address) {
        // Within the rate at which one address may make offers.
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        return std::unique_ptr<detail::Transport>(std::make_unique<StandInBrowser>(web, address));
      };
    }
    Witnesses witnesses(players, remote);
    std::this_thread::sleep_for(2 * settling_time);
    const Window window = server.measure();
    check(window.load.clients == players && witnesses.dismiss(), "every player joins and stays");
    return 1e4 * window.cpu_percent / players;
  };
  std::array<Samples, 2> costs;
  for (int run = 0; run < 2 * std::min(report.runs(), 3); ++run) costs[run % 2].values.push_back(cost(run % 2 == 1));
  const double desktop = report.add(name + ": CPU for a player", "UDP", "us a second", costs[0]);
  const double browser = report.add(name + ": CPU for a player", "WebRTC", "us a second", costs[1]);
  report.target(name, "times a desktop player's CPU", browser / desktop, Bound::at_most, 2);
}

/// Empty unless `./dev bench` has fetched it.
std::optional<Window> run_colyseus(int players) {
  const std::filesystem::path node = test::source_path("build/peers/node/bin/node");
  if (!exists(node) || !exists(test::source_path("build/peers/node_modules/@colyseus/core"))) return std::nullopt;
  const std::filesystem::path script = test::source_path("tests/bench/colyseus_server.cjs");
  test::Process server(node, {script, "serve", std::to_string(players)});
  const std::string address = server.wait_for_address();
  test::Process clients(node, {script, "join", std::to_string(players), address});
  const std::optional<std::string> line = server.wait_for_line("measured");
  check(line && clients.wait_for_line("decoded"), "Colyseus runs: " + server.errors() + clients.errors());
  Window window;
  std::istringstream(*line) >> window.ticks_per_second >> window.cpu_percent >> window.load.sent_bytes;
  return window;
}

void measure_beside_colyseus(Report& report, int players) {
  const std::string name = fmt::format("whole server, {} players", players);
  if (!report.wants(name)) return;
  struct Figures {
    Samples cpu;
    Samples bytes;
  };
  std::map<std::string, Figures> results;
  const auto take = [&](const std::string& contender, const Window& window) {
    check(window.ticks_per_second > 55, contender + " keeps its tick rate");
    results[contender].cpu.values.push_back(1e4 * window.cpu_percent / players);
    results[contender].bytes.values.push_back(window.load.sent_bytes / 1000 / players);
  };
  for (int run = 0; run < std::min(report.runs(), 3); ++run) {
    if (const std::optional<Window> peer = run_colyseus(players)) take("Colyseus", *peer);
    LoadedServer server(small_swarm(), 30);
    check(server.add_bots(players, {"--steer-only"}), "every bot joins");
    take("Tickhall", server.measure());
    check(server.dismiss_bots(), "every bot stays and decodes");
  }
  for (const auto& [contender, figures] : results) {
    report.add(name + ": CPU for a player", contender, "us a second", figures.cpu);
    report.add(name + ": payload to a player", contender, "kB/s", figures.bytes);
  }
  if (!results.contains("Colyseus")) return;
  const Figures& ours = results["Tickhall"];
  const Figures& theirs = results["Colyseus"];
  report.target(name + ": CPU", "of Colyseus's", ours.cpu.median() / theirs.cpu.median(), Bound::at_most, 0.5);
  report.target(name + ": bytes", "of Colyseus's", ours.bytes.median() / theirs.bytes.median(), Bound::at_most, 0.2);
}

}  // namespace
}  // namespace tickhall::bench

int main(int argc, char** argv) {
  using namespace tickhall::bench;
  Report report(argc, argv);
  measure_beside_colyseus(report, 100);
  measure_beside_colyseus(report, 300);
  measure_thousand(report);
  measure_browsers(report);
  measure_overload(report, 1280);
  measure_overload(report, 2000);
  find_largest_crowd(report, 60, 640);
  find_largest_crowd(report, 30, 1000);
  return report.finish();
}
