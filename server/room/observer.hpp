// The hook by which recording and saving follow a room.
#pragma once

#include <string_view>

namespace tickhall::detail {

class Room;
struct TickInput;

/// Called on the room's thread, inside the tick, so slow work belongs elsewhere.
class RoomObserver {
 public:
  virtual ~RoomObserver() = default;

  /// The world is still that of the previous tick. The observer may add events, such as a physics rebuild.
  virtual void before_step(Room& /*room*/, TickInput& /*input*/) {}
  /// `input` has been applied. Room::frame() is the result.
  virtual void after_step(Room& /*room*/, const TickInput& /*input*/) {}
  /// The game threw while `input` was applied, so the world is half stepped. No call follows.
  virtual void on_failure(Room& /*room*/, const TickInput& /*input*/, std::string_view /*cause*/) {}
  /// The room is shutting down in good order. No call follows.
  virtual void on_shut_down(Room& /*room*/) {}
};

}  // namespace tickhall::detail
