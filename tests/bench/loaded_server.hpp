// A real server of swarm with real bots on loopback, and what it does under them.
#pragma once

#include <algorithm>
#include <list>
#include <thread>

#include <fmt/format.h>

#include "base/text.hpp"
#include "bench/bare_sockets.hpp"
#include "bench/support/usage.hpp"
#include "http/http.hpp"
#include "support/process.hpp"

namespace tickhall::bench {

inline constexpr auto window_length = std::chrono::seconds(3);
inline constexpr auto settling_time = std::chrono::seconds(2);
inline constexpr int most_clients = 4000;
/// 60, less the tick by which each edge of a window can be off.
inline constexpr double full_tick_rate = 59;

inline test::Arguments at_mixed_round_trips(test::Arguments flags = {}) {
  flags.insert(flags.end(), {"--latency", "20", "--max-latency", "200"});
  return flags;
}

/// What the server did in one stretch of time.
struct Window {
  double ticks_per_second = 0;
  double late_percent = 0;
  double cpu_percent = 0;
  DatagramLoad load;
  /// Snapshots a second that overload cost its clients.
  double withheld = 0;
  double round_trip_ms = 0;
};

class LoadedServer {
 public:
  /// `options` are swarm's.
  explicit LoadedServer(const test::Arguments& options, int snapshot_rate = 60, const test::Arguments& flags = {})
      : process_("tickhall-server", server_arguments(options, snapshot_rate, flags)) {
    http_ = address_after("status page at");
  }

  /// From the line that it prints with those words.
  detail::HostAndPort address_after(const std::string& words) {
    const std::string line = process_.wait_for_line(words).value();
    return {"127.0.0.1", static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1)))};
  }

  void stop() { process_.stop(); }

  /// Whether they all joined.
  bool add_bots(int count, test::Arguments flags = {}) {
    flags.insert(flags.end(), {process_.wait_for_address(), "--count", std::to_string(count), "--reconnect", "0"});
    const detail::Instant started = detail::Clock::now();
    const std::optional<std::string> line = bots_.emplace_back("tickhall-bots", flags).wait_for_line("bots joined");
    joining_time_ = detail::Clock::now() - started;
    std::this_thread::sleep_for(settling_time);
    return line && std::stoi(*line) == count;
  }

  Window measure() {
    const Reading first = read();
    std::this_thread::sleep_for(window_length);
    const Reading last = read();
    if (first.metrics.empty() || last.metrics.empty()) return {.late_percent = 100};
    const double seconds = detail::Seconds(last.time - first.time).count();
    const auto rate = [&](const char* metric) { return (last.total(metric) - first.total(metric)) / seconds; };
    const double ticks = rate("tickhall_tick_duration_seconds_count");
    return {ticks,
            100 * rate("tickhall_late_ticks_total") / ticks,
            100 * (last.cpu - first.cpu).count() / seconds,
            {static_cast<int>(last.total("tickhall_clients")), rate("tickhall_sent_datagrams_total"),
             rate("tickhall_sent_bytes_total"), rate("tickhall_received_datagrams_total"),
             rate("tickhall_received_bytes_total")},
            rate("tickhall_withheld_snapshots_total"),
            1000 * last.total("tickhall_round_trip_seconds")};
  }

  /// Whether every bot stayed and decoded all that it got.
  bool dismiss_bots() {
    return std::ranges::all_of(bots_, [](test::Process& bots) { return bots.stop() == 0; });
  }

  /// How many that had joined were dropped or failed to decode. Those that were turned away do not count.
  int dismiss_and_count_losses() {
    int losses = 0;
    for (test::Process& bots : bots_) {
      bots.stop();
      const std::string line = bots.wait_for_line("decode errors").value();
      const std::vector<std::string_view> figures = detail::split(line, ',');
      losses += std::stoi(std::string(figures.at(1))) + std::stoi(std::string(figures.at(3)));
    }
    return losses;
  }

  /// Of the bots that were added last.
  detail::Seconds joining_time() const { return joining_time_; }
  double peak_megabytes() const { return bench::peak_megabytes(process_); }

 private:
  struct Reading {
    double total(std::string_view metric) const {
      for (const std::string_view line : detail::split(metrics, '\n')) {
        if (line.substr(0, line.find_first_of(" {")) == metric)
          return std::stod(std::string(line.substr(line.rfind(' '))));
      }
      throw std::runtime_error(fmt::format("the server has no metric {}", metric));
    }

    std::string metrics;
    detail::Instant time;
    detail::Seconds cpu;
  };

  static test::Arguments server_arguments(const test::Arguments& options, int snapshot_rate, test::Arguments all) {
    all.insert(all.end(), {"--game", "swarm", "--bind", "127.0.0.1", "--port", "0", "--http", "127.0.0.1:0"});
    all.insert(all.end(), {"--max-clients", std::to_string(most_clients), "--joins-per-second", "0"});
    all.insert(all.end(), {"--snapshot-rate", std::to_string(snapshot_rate)});
    for (const std::string& option : options) all.insert(all.end(), {"--set", option});
    return all;
  }

  /// Without metrics if the server is too loaded to give them, which counts as holding no ticks at all.
  Reading read() const {
    const Result<detail::HttpResponse> response =
        detail::http_call(http_, {.path = "/metrics"}, std::chrono::seconds(10));
    return {response && response->status == 200 ? response->body : "", detail::Clock::now(), cpu_time(process_)};
  }

  test::Process process_;
  detail::HostAndPort http_{"127.0.0.1"};
  std::list<test::Process> bots_;
  detail::Seconds joining_time_{};
};

}  // namespace tickhall::bench
