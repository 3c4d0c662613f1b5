// Many bots on one thread. Each is a whole client.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <tickhall/client.hpp>

#include "bots/pilot.hpp"
#include "bots/whims.hpp"

namespace tickhall::detail {

struct CrowdOptions {
  /// Bots are called after `client.name`: "bot 1", "bot 2" and so on.
  ClientOptions client{.name = "bot", .predict = false, .mirror = false, .known_servers = std::filesystem::path()};
  int count = 1;
  bool steer_only = false;
  /// They acknowledge snapshots without decoding them.
  bool light = false;
  /// Added round trips are spread evenly from `client.link.latency` up to this, if it is longer.
  std::chrono::milliseconds longest_latency{0};
  /// Below the rate at which a server, by default, shakes hands with one address.
  int joins_per_second = 200;
  std::uint64_t seed = 1;
  /// This crowd runs every `parts`th of the `count` bots, starting with `part`. Other threads run the rest.
  int part = 0;
  int parts = 1;
};

struct CrowdReport {
  int bots = 0;
  /// Bots that joined.
  int connected = 0;
  /// Bots that joined, and are not in the match now.
  int dropped = 0;
  /// Summed over the bots, but for round_trip, which is the mean.
  NetworkStats totals;
  /// From when the last bot joined or gave up.
  Seconds time_playing{};
  /// What went wrong for the first bot that had trouble.
  std::string first_failure;

  void add(const CrowdReport& other);
  /// The error is one line that sums up what went wrong.
  Status verdict() const;
  std::string to_json() const;
};

class Crowd {
 public:
  using Connector = std::function<Result<Client>(ClientOptions)>;

  /// Bots take turns in this many groups, so that their packets are spread over a frame as those of players are.
  static constexpr int groups = 8;
  /// How often to call step(), for 60 frames a second.
  static constexpr Duration step_interval = Duration(std::chrono::seconds(1)) / (60 * groups);

  Crowd(CrowdOptions options, Connector connect, Instant start);

  /// Starts the bots that are due, and gives the next group its frame. Fails only on a bad option.
  Status step(Instant now);
  /// Since when each bot has either joined or given up.
  std::optional<Instant> assembled() const { return assembled_; }
  bool all_ended() const;
  CrowdReport report(Instant now) const;
  void leave();

 private:
  struct Bot {
    Client client;
    Pilot pilot;
    Whims whims;
    std::optional<int> slot;
  };

  Status add_bot();

  CrowdOptions options_;
  Connector connect_;
  Instant start_;
  int count_;
  std::vector<Bot> bots_;
  std::size_t next_group_ = 0;
  std::optional<Instant> assembled_;
};

}  // namespace tickhall::detail
