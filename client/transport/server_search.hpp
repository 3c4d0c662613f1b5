// Finds servers on the local network.
#pragma once

#include <memory>
#include <vector>

#include "net/discovery.hpp"

namespace tickhall::detail {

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
