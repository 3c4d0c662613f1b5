// What a hunt's players do. A move names no entity and needs no other move before it, so any part of a list of them,
// shifted in time, is still a match. That is what lets a finding be shrunk.
#pragma once

#include <cstdint>

#include <tickhall/tick.hpp>

namespace tickhall::detail {

inline constexpr int max_hunters = 32;

/// One of the entities that have some component.
struct MoveTarget {
  static constexpr std::uint16_t nearest = 0xFFFF;

  std::uint16_t type = 0;          ///< A place in native_types().
  std::uint16_t number = nearest;  ///< In the order of their slots, going round.
};

struct Move {
  /// Whoever makes one of the first nine takes a seat first, or comes back to theirs.
  enum class Kind : std::uint8_t {
    join,
    steer,     ///< The left stick goes to `x` and `y`.
    look,      ///< So do the right stick and the aim.
    press,     ///< The buttons in `which` are held for `ticks`. Back and Guide stand for the triggers.
    drum,      ///< They are tapped every `ticks` from now on.
    approach,  ///< Steers towards `target` from now on.
    face,      ///< Aims and points at it from now on.
    choose,    ///< Works the widget number `which` of those on offer, as `seed` says.
    command,   ///< Sends the command number `which` about `target`, with values from `seed`.
    leave,
    drop,     ///< The connection is lost.
    restart,  ///< The server is saved and resumed, which drops everyone.
    mark,     ///< Systems rebuild, as they did in the match that went on from a checkpoint here.
    pulse,    ///< Nothing. In a worker's log it says that this tick was begun.
  };

  Tick tick;
  Kind kind = Kind::pulse;
  std::uint8_t player = 0;
  std::int8_t x = 0;
  std::int8_t y = 0;
  std::uint16_t which = 0;
  std::uint16_t ticks = 0;
  MoveTarget target;
  std::uint32_t seed = 0;

  bool is_a_players() const { return kind <= Kind::drop; }
};

}  // namespace tickhall::detail
