// Reports to the Agones sidecar: ready, health, the number of players, and the end of an allocated server.
#pragma once

#include <future>
#include <set>
#include <thread>

#include "config/config.hpp"

namespace tickhall::detail {

class ServerControl;

/// Loopback, on the port in AGONES_SDK_HTTP_PORT.
Result<HostAndPort> agones_sidecar(const Environment& environment);

/// Talks to the sidecar from a thread of its own until it is destroyed.
class Agones {
 public:
  /// Is told, on that thread, at which address and UDP port the cluster has put the server.
  using Located = std::function<void(const HostAndPort&)>;

  Agones(HostAndPort sidecar, const Settings& settings, const ServerControl& control, Log log, Located located);
  ~Agones();

 private:
  void exchange();
  void report_players(int players);
  bool allocated();
  /// The body of a successful answer.
  std::optional<std::string> call(const std::string& method, const std::string& path, const std::string& body = "");

  const HostAndPort sidecar_;
  const Settings& settings_;
  const ServerControl& control_;
  Log log_;
  Located located_;

  bool reachable_ = true;
  std::set<std::string> refused_;  ///< The paths whose last refusal has been logged.
  bool ready_ = false;
  bool finished_ = false;
  bool had_players_ = false;
  int reported_players_ = -1;
  std::optional<Instant> allocated_since_;

  std::promise<void> stop_;
  std::thread thread_;
};

}  // namespace tickhall::detail
