// The real server with real bots over loopback UDP, encryption included. The bots share the machine with it.
#include <algorithm>
#include <array>

#include "bench/loaded_server.hpp"
#include "bench/support/report.hpp"

namespace tickhall::bench {
namespace {

struct Workload {
  std::string name;
  test::Arguments options;
  int bots = 0;
  test::Arguments bot_flags;
  bool beside_bare_sockets = false;
  std::optional<double> megabyte_limit;
};

void measure_workload(Report& report, const Workload& workload) {
  if (!report.wants(workload.name)) return;
  Samples ticks, late, cpu, bare_cpu, memory, kilobits, inputs;
  for (int run = 0; run < std::min(report.runs(), 3); ++run) {
    Window window;
    {
      LoadedServer server(workload.options);
      const bool joined = server.add_bots(workload.bots, workload.bot_flags);
      window = server.measure();
      memory.values.push_back(server.peak_megabytes());
      if (!server.dismiss_bots() || !joined) {
        report.target(workload.name + ": every bot joins, stays and decodes", "", 0, Bound::at_least, 1);
        return;
      }
    }
    inputs.values.push_back(window.load.received / workload.bots);
    ticks.values.push_back(window.ticks_per_second);
    late.values.push_back(window.late_percent);
    cpu.values.push_back(window.cpu_percent);
    kilobits.values.push_back(window.load.sent_bytes * 8 / 1000 / workload.bots);
    if (workload.beside_bare_sockets) bare_cpu.values.push_back(100 * bare_socket_cpu(window.load, window_length));
  }
  const auto add = [&](const char* what, const char* unit, const Samples& samples) {
    return report.add(workload.name + ": " + what, "Tickhall", unit, samples);
  };
  const auto target = [&](const char* what, const char* unit, double value, Bound bound, double limit) {
    report.target(workload.name + ": " + what, unit, value, bound, limit);
  };
  add("UDP payload to a bot", "kbit/s", kilobits);
  // Bots that are short of CPU themselves are not the intended load, whatever the other rows say.
  target("the bots keep up", "a second", add("datagrams from a bot", "a second", inputs), Bound::at_least, 57);
  target("holds the tick rate", "ticks/s", add("tick rate", "ticks/s", ticks), Bound::at_least, full_tick_rate);
  target("keeps time", "% late", add("late ticks", "%", late), Bound::at_most, 1);
  const double megabytes = add("peak memory", "MB", memory);
  if (workload.megabyte_limit) target("fits", "MB", megabytes, Bound::at_most, *workload.megabyte_limit);
  const double used = add("server CPU", "% of a core", cpu);
  if (!workload.beside_bare_sockets) return;
  const double floor = report.add(workload.name + ": server CPU", "bare sockets", "% of a core", bare_cpu);
  target("CPU against bare sockets", "times", used / floor, Bound::at_most, 2.5);
}

/// The CPU for a tick and the peak memory, under a load and under ten times as much of something.
void measure_scaling(Report& report, const std::string& name, const std::array<Workload, 2>& loads) {
  if (!report.wants(name)) return;
  std::array<Samples, 2> times;
  std::array<Samples, 2> memory;
  for (int run = 0; run < std::min(report.runs(), 3); ++run) {
    for (std::size_t size = 0; size < loads.size(); ++size) {
      LoadedServer server(loads[size].options);
      check(server.add_bots(loads[size].bots, loads[size].bot_flags), "every bot joins");
      const Window window = server.measure();
      times[size].values.push_back(10 * window.cpu_percent / window.ticks_per_second);
      memory[size].values.push_back(server.peak_megabytes());
      check(server.dismiss_bots(), "every bot stays and decodes");
    }
  }
  const auto compare = [&](const char* what, const char* unit, const std::array<Samples, 2>& samples) {
    const double small = report.add(name + what, loads[0].name, unit, samples[0]);
    const double large = report.add(name + what, loads[1].name, unit, samples[1]);
    report.target(name + what, "times", large / small, Bound::at_most, 12);
  };
  compare(": CPU for a tick", "ms", times);
  compare(": peak memory", "MB", memory);
}

/// Whether the server kept time and served every client each tick, and the bots kept up their part of the load.
bool holds(const Window& window) {
  const double each_tick = 0.95 * 60 * window.load.clients;
  return window.ticks_per_second >= full_tick_rate && window.late_percent < 1 && window.load.sent >= each_tick &&
         window.load.received >= each_tick;
}

/// Adds `workload.bots` at a time. The bots need more CPU than the server, so the figure is a lower bound.
void find_most_clients(Report& report, const Workload& workload) {
  const std::string& name = workload.name;
  const int step = workload.bots;
  if (!report.wants(name)) return;
  LoadedServer server(workload.options);
  Window best;
  while (best.load.clients + step <= most_clients && server.add_bots(step, at_mixed_round_trips(workload.bot_flags))) {
    Window window = server.measure();
    // One hiccup of the machine is not the limit.
    if (!holds(window)) window = server.measure();
    if (!holds(window)) break;
    best = window;
  }
  report.add(name, "Tickhall", "clients", {{static_cast<double>(best.load.clients)}});
  report.add(name + ": server CPU", "Tickhall", "% of a core", {{best.cpu_percent}});
}

}  // namespace
}  // namespace tickhall::bench

int main(int argc, char** argv) {
  using namespace tickhall::bench;
  Report report(argc, argv);
  measure_workload(report, {"1 bot, 75,000 sprites", {"entities=75000"}, 1});
  measure_workload(report, {"64 bots, 1,000 sprites", {"entities=1000"}, 64});
  // Bots that press A keep every sprite stirred, which costs several times the bytes of the swarm left alone.
  measure_workload(report, {"256 pushing bots, 20-200 ms", {"entities=1000"}, 256, at_mixed_round_trips(), true});
  measure_workload(
      report, {"256 steering bots, 20-200 ms", {"entities=1000"}, 256, at_mixed_round_trips({"--steer-only"}), true});
  measure_workload(
      report, {"256 watching bots, 20-200 ms", {"entities=1000"}, 256, at_mixed_round_trips({"--spectate"}), true});
  measure_workload(report, {.name = "16 bots, 1,000,000 sprites",
                            .options = {"entities=1000000", "size=2048", "view=50"},
                            .bots = 16,
                            .megabyte_limit = 400});
  measure_scaling(report, "scaling: entities, all sent",
                  {{{"20,000", {"entities=20000"}, 1}, {"200,000", {"entities=200000"}, 1}}});
  measure_scaling(report, "scaling: entities, 16 views",
                  {{{"100,000", {"entities=100000", "size=2048", "view=50"}, 16},
                    {"1,000,000", {"entities=1000000", "size=2048", "view=50"}, 16}}});
  measure_scaling(report, "scaling: steering bots",
                  {{{"25", {"entities=1000"}, 25, at_mixed_round_trips({"--steer-only"})},
                    {"250", {"entities=1000"}, 250, at_mixed_round_trips({"--steer-only"})}}});
  find_most_clients(report, {"most steering players, 1,000 sprites", {"entities=1000"}, 64, {"--steer-only"}});
  find_most_clients(report, {"most spectators, 1,000 sprites", {"entities=1000"}, 128, {"--spectate"}});
  find_most_clients(report, {"most spectators, 50 sprites", {"entities=50"}, 128, {"--spectate"}});
  return report.finish();
}
