#include "http/agones.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "hall/control.hpp"
#include "http/http.hpp"

namespace tickhall::detail {
namespace {

/// Agones expects a sign of health every 5 s by default.
constexpr std::chrono::milliseconds agones_period{500};
constexpr std::chrono::milliseconds agones_timeout{1000};

struct HallCensus {
  int players = 0;
  bool vacant = true;
  bool draining = false;
};

/// The game's port is the one named "game", or else the first.
std::optional<HostAndPort> location_in(const nlohmann::json& server) {
  const nlohmann::json::json_pointer address("/status/address");
  const nlohmann::json::json_pointer ports("/status/ports");
  if (!server.contains(address) || !server.at(address).is_string() || !server.contains(ports)) return std::nullopt;
  std::optional<HostAndPort> found;
  for (const nlohmann::json& port : server.at(ports)) {
    if (!port.contains("port") || !port["port"].is_number_unsigned()) continue;
    if (found && !(port.contains("name") && port["name"] == "game")) continue;
    const Result<HostAndPort> parsed =
        HostAndPort::parse(server.at(address).get<std::string>(), port["port"].get<std::uint16_t>());
    if (parsed) found = *parsed;
  }
  return found;
}

}  // namespace

Result<HostAndPort> agones_sidecar(const Environment& environment) {
  const auto variable = environment.find("AGONES_SDK_HTTP_PORT");
  const std::string port = variable == environment.end() ? "9358" : variable->second;
  Result<HostAndPort> sidecar = HostAndPort::parse("localhost:" + port);
  if (!sidecar) return Error{fmt::format("AGONES_SDK_HTTP_PORT: {} is not a port", quote(port))};
  return sidecar;
}

Agones::Agones(HostAndPort sidecar, const Settings& settings, const ServerControl& control, Log log, Located located)
    : sidecar_(std::move(sidecar)),
      settings_(settings),
      control_(control),
      log_(std::move(log)),
      located_(std::move(located)),
      thread_([this, stop = stop_.get_future()] {
        do {
          exchange();
        } while (stop.wait_for(agones_period) != std::future_status::ready);
      }) {}

Agones::~Agones() {
  stop_.set_value();
  thread_.join();
}

void Agones::exchange() {
  // Silence is how a stalled server gets replaced.
  if (!control_.healthy()) return;
  if (!ready_) {
    ready_ = call("POST", "/ready", "{}").has_value();
    if (!ready_) return;
    log_.info("told Agones that the server is ready");
  }
  if (!call("POST", "/health", "{}") || finished_) return;

  const bool is_allocated = allocated();
  const Result<HallCensus> now = control_.on_loop([](Hall& hall, Gateway&) -> Result<HallCensus> {
    return HallCensus{hall.players(), hall.vacant(), hall.draining()};
  });
  if (!now) return;
  report_players(now->players);
  had_players_ = had_players_ || (is_allocated && now->players > 0);
  const bool nobody_came = is_allocated && Clock::now() - *allocated_since_ > settings_.room_timeout;
  if (now->vacant && (now->draining || (is_allocated && had_players_) || nobody_came)) {
    finished_ = call("POST", "/shutdown", "{}").has_value();
    if (finished_) log_.info("the server is empty, so Agones was asked to shut it down");
  }
}

void Agones::report_players(int players) {
  if (players == reported_players_) return;
  // A refusal, as of a count above the capacity, is not tried again until the number changes.
  call("PATCH", "/v1beta1/counters/players", fmt::format(R"({{"count":"{}"}})", players));
  if (reachable_) reported_players_ = players;
}

bool Agones::allocated() {
  const nlohmann::json server = nlohmann::json::parse(call("GET", "/gameserver").value_or(""), nullptr, false);
  const nlohmann::json::json_pointer state("/status/state");
  if (!server.is_object() || !server.contains(state)) return allocated_since_.has_value();
  if (const std::optional<HostAndPort> location = location_in(server)) located_(*location);
  if (server.at(state) != "Allocated") {
    allocated_since_.reset();
  } else if (!allocated_since_) {
    allocated_since_ = Clock::now();
    log_.info("Agones allocated the server");
  }
  return allocated_since_.has_value();
}

std::optional<std::string> Agones::call(const std::string& method, const std::string& path, const std::string& body) {
  const Result<HttpResponse> response = http_call(sidecar_, {method, path, body}, agones_timeout);
  if (!response && reachable_) log_.warning("waiting for the Agones sidecar", {{"cause", response.error().message}});
  reachable_ = static_cast<bool>(response);
  if (!response) return std::nullopt;
  if (response->status == 200) {
    refused_.erase(path);
    return response->body;
  }
  // A fleet need not declare the counter.
  if (response->status != 404 && refused_.insert(path).second) {
    log_.warning("Agones refused a call", {{"path", path},
                                           {"sent", body},
                                           {"status", response->status},
                                           {"answer", utf8_prefix(trim(response->body), 300)}});
  }
  return std::nullopt;
}

}  // namespace tickhall::detail
