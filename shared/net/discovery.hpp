// What servers tell those who search the local network. Queries and answers use the game's own port, and are not
// authenticated.
#pragma once

#include <string>

#include "base/address.hpp"
#include "base/clock.hpp"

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

}  // namespace tickhall::detail
