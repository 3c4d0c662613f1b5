// Finding servers on the local network. Queries and answers use the game's own port, and are not authenticated.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "base/address.hpp"

namespace tickhall::detail {

struct Advertisement {
  /// Both are cut to 64 bytes.
  std::string name;
  std::string game;
  std::uint16_t players = 0;
  std::uint16_t max_players = 0;
  bool needs_password = false;

  friend bool operator==(const Advertisement&, const Advertisement&) = default;
};

struct FoundServer {
  Address address;
  Advertisement advertisement;
  Duration round_trip{};
};

/// The broadcast address and this machine, each on the default port and the seven after it.
std::vector<Address> lan_search_targets();

/// Asks `targets` once a second for as long as it is polled.
class ServerSearch {
 public:
  explicit ServerSearch(std::vector<Address> targets);
  ~ServerSearch();
  ServerSearch(const ServerSearch&) = delete;
  ServerSearch& operator=(const ServerSearch&) = delete;

  /// Never blocks. The servers that answered in the last few seconds, each once, at most 64, in the order found.
  std::vector<FoundServer> poll();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
