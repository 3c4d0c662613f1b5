// The ways in which a connection can end.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tickhall {

/// The numbers travel on the wire: append only.
enum class EndReason : std::uint8_t {
  unknown,  ///< A newer server gave a reason that this build does not know.
  left,     ///< The client chose to.
  wrong_version,
  no_such_room,
  wrong_password,
  bad_name,
  full,
  banned,
  draining,  ///< The server takes no new players.
  kicked,
  replaced,    ///< A newer connection resumed these seats.
  restarting,  ///< The server is going down, and the client should keep retrying.
  room_closed,
  game_failed,
  protocol_error,  ///< The other side sent something malformed or out of range.
  too_many_messages,
  timed_out,    ///< The other side fell silent.
  unreachable,  ///< The server never answered, or its name is unknown.
  key_changed,  ///< The server's identity key is not the expected one.
  bad_ticket,   ///< The server admits only holders of a ticket, and `detail` says what is wrong with this one.
};

/// The enumerator's own spelling, for logs and metrics.
std::string_view name_of(EndReason reason);

struct Ending {
  EndReason reason = EndReason::unknown;
  std::string detail;  ///< Printable, and may be empty: a host's words for a kick, the versions that differ.

  /// One line for a player: the cause, the detail and, where known, the fix.
  std::string message() const;
};

}  // namespace tickhall
