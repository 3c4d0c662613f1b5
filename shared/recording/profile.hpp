// A player's profile components at one moment, as saves and the database hold them.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <tickhall/pad.hpp>

namespace tickhall::detail {

struct Profile {
  std::string player_id;
  std::string name;
  /// Grows with each change, so that an older copy never replaces a newer one. 0 if it has never been stored.
  std::int64_t revision = 0;
  /// Random for each change, which tells apart two that came to the same revision.
  std::int64_t stamp = 0;
  std::map<std::string, std::string, std::less<>> parts;  ///< JSON, by component.
  SeatId seat = SeatId::none;                             ///< In the room that holds it.
};

}  // namespace tickhall::detail
