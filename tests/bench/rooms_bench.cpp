// A hundred rooms of runway with four bots each over real UDP, and a server with nobody on it.
#include <algorithm>
#include <list>
#include <thread>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <tickhall/client.hpp>
#include <tickhall/random.hpp>

#include "bench/support/report.hpp"
#include "bench/support/usage.hpp"
#include "http/http.hpp"
#include "support/process.hpp"

namespace {

using namespace std::chrono_literals;
using namespace tickhall;
using bench::Bound;
using detail::Clock;
using detail::Seconds;

constexpr int room_count = 100;
constexpr int players_in_a_room = 4;
constexpr int player_count = room_count * players_in_a_room;
constexpr auto window = 3s;

class Server {
 public:
  Server() {
    const std::string line = process.wait_for_line("status page at").value();
    http_.port = static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1)));
  }

  nlohmann::json status() const {
    return nlohmann::json::parse(detail::http_call(http_, {.path = "/status"}, 10s)->body);
  }

 private:
  std::string write_config() const {
    std::string config =
        fmt::format("game = 'runway'\nset = {{ autostart = true, cpu_players = 0 }}\nmax_clients = {}\n", player_count);
    for (int room = 1; room < room_count; ++room) config += fmt::format("[rooms.r{}]\n", room);
    return folder_.write("server.toml", config);
  }

  test::ScratchFolder folder_;
  detail::HostAndPort http_{"127.0.0.1"};

 public:
  test::Process process{"tickhall-server",
                        {"--config", write_config(), "--bind", "127.0.0.1", "--port", "0", "--http", "127.0.0.1:0",
                         "--joins-per-second", "0"}};
};

/// All on one thread, so that the players take as little of the machine as they can. Each decodes every snapshot.
class Crowd {
 public:
  explicit Crowd(const std::string& address) {
    for (int index = 0; index < player_count; ++index) {
      const int room = index / players_in_a_room;
      clients_.push_back(*Client::connect({.server = address,
                                           .room = room == 0 ? "main" : fmt::format("r{}", room),
                                           .predict = false,
                                           .mirror = false,
                                           .known_servers = ""}));
      clients_.back().take_seat();
      if (index % 20 == 0) frame();
    }
    const auto deadline = Clock::now() + test::patience;
    while (!all_playing() && Clock::now() < deadline) frame();
  }

  void play(Clock::duration time) {
    for (const auto end = Clock::now() + time; Clock::now() < end;) frame();
    bench::check(all_playing(), "every player is still in a room and has decoded every snapshot");
  }

 private:
  bool all_playing() const {
    return std::ranges::all_of(clients_, [](const Client& client) {
      return client.state() == ClientState::playing && client.stats().decode_errors == 0;
    });
  }

  void frame() {
    for (Client& client : clients_) {
      if (rng_.chance(0.1F)) {
        client.set_pad(0, {.buttons = rng_.chance(0.5F) ? button_bit(Button::a) : std::uint16_t{0},
                           .left_x = static_cast<std::int8_t>(rng_.between(-40, 40))});
      }
      client.update();
    }
    next_frame_ = std::max(next_frame_ + 16'667us, Clock::now());
    std::this_thread::sleep_until(next_frame_);
  }

  std::list<Client> clients_;
  Rng rng_{1};
  Clock::time_point next_frame_ = Clock::now();
};

double room_cpu_seconds(const nlohmann::json& status) {
  double total = 0;
  for (const nlohmann::json& room : status.at("rooms")) total += room.at("cpu_seconds").get<double>();
  return total;
}

void measure_busy(bench::Report& report) {
  Server server;
  Crowd crowd(server.process.wait_for_address());
  crowd.play(4s);
  bench::Samples rate, late, cpu, tick_cpu;
  nlohmann::json before = server.status();
  for (int run = 0; run < report.runs(); ++run) {
    crowd.play(window);
    const nlohmann::json after = server.status();
    const auto grew = [&](const char* key) { return after.at(key).get<double>() - before.at(key).get<double>(); };
    const double room_seconds = grew("uptime_seconds") * room_count;
    bench::check(after.at("clients") == player_count && after.at("room_failures") == 0, "every room is full and well");
    rate.values.push_back(grew("ticks") / room_seconds);
    late.values.push_back(100 * grew("late_ticks") / grew("ticks"));
    cpu.values.push_back(100 * grew("cpu_seconds") / room_seconds);
    tick_cpu.values.push_back(100 * (room_cpu_seconds(after) - room_cpu_seconds(before)) / room_seconds);
    before = after;
  }
  const std::string name = "100 rooms of runway, 4 players each: ";
  report.target(name + "tick rate", "Hz", report.add(name + "tick rate", "tickhall", "Hz", rate), Bound::at_least,
                59.5);
  report.add(name + "late ticks", "tickhall", "%", late);
  report.add(name + "CPU for each room", "whole process", "% of a core", cpu);
  report.add(name + "CPU for each room", "its ticks alone", "% of a core", tick_cpu);
  report.target(name + "peak memory", "MB", bench::peak_megabytes(server.process), Bound::at_most, 500);
}

void measure_idle(bench::Report& report) {
  const Server server;
  const nlohmann::json before = server.status();
  std::this_thread::sleep_for(5s);
  const nlohmann::json after = server.status();
  const auto grew = [&](const char* key) { return after.at(key).get<double>() - before.at(key).get<double>(); };
  report.target("idle server with 100 rooms: CPU", "% of a core", 100 * grew("cpu_seconds") / grew("uptime_seconds"),
                Bound::at_most, 1);
}

}  // namespace

int main(int argc, char** argv) {
  bench::Report report(argc, argv);
  if (report.wants("100 rooms of runway")) measure_busy(report);
  if (report.wants("idle server")) measure_idle(report);
  return report.finish();
}
