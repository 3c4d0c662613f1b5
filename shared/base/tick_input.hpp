// Everything that enters a simulation from outside. A recording of these, from a checkpoint on, re-runs the match.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <tickhall/pad.hpp>
#include <tickhall/tick.hpp>

#include "base/glance.hpp"

namespace tickhall::detail {

struct OutsideEvent {
  /// The numbers are stored in recordings: append only.
  enum class Kind : std::uint8_t {
    join,        ///< `seat`, which is new, is taken by the player named `text`, whose id is `data`.
    leave,       ///< `seat` is given up for good, and its avatar destroyed.
    absent,      ///< `seat` has lost its connection. The room decides when that becomes a leave.
    resume,      ///< `seat` is present again. `data` is its player's id.
    spectators,  ///< `count` connections now hold no seat.
    announce,    ///< The host says `text`.
    rebuild,     ///< Systems rebuild what a checkpoint cannot hold, as they would after loading one.
    command,     ///< `seat` sends the command named `text`, with the JSON `data`.
    profile,     ///< `seat` gets its profile's component named `text`, with the JSON `data`.
    ranking,     ///< The Ranking of the entity with the id `text` gets the fields in the JSON `data`.
    last = ranking,
  };

  Kind kind = Kind::rebuild;
  SeatId seat = SeatId::none;
  std::string text;
  std::uint32_t count = 0;
  std::string data;

  friend bool operator==(const OutsideEvent&, const OutsideEvent&) = default;
};

struct SeatInput {
  SeatId seat = SeatId::none;
  PadState pad;
  Tick view_tick;
  /// Only for a game that rewinds.
  std::optional<Glance> glance;

  friend bool operator==(const SeatInput&, const SeatInput&) = default;
};

/// Events apply in order, then inputs. A seat without an input is neutral; whatever names an unknown seat is ignored.
struct TickInput {
  std::vector<OutsideEvent> events;
  std::vector<SeatInput> inputs;

  friend bool operator==(const TickInput&, const TickInput&) = default;
};

}  // namespace tickhall::detail
