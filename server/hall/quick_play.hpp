// Chooses a room for a player who has left that to the server.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "room/settings.hpp"

namespace tickhall::detail {

struct QuickCandidate {
  std::string name;
  std::string game;
  int connected = 0;  ///< Those who have come to play, with a seat or not yet.
  Occupancy occupancy;
};

/// The fullest that has a free seat, and of those the first; or null.
const QuickCandidate* fullest_with_a_seat(std::span<const QuickCandidate> rooms);

/// Rooms that quick play opens are named so, which keeps them listed after a restart.
std::string quick_room_name(int number);
bool is_quick_room_name(std::string_view name);

}  // namespace tickhall::detail
