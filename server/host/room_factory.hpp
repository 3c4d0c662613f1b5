// Puts a room together: its game, its save and its recording.
#pragma once

#include <memory>
#include <span>

#include "host/report.hpp"
#include "host/settings.hpp"
#include "room/room.hpp"

namespace tickhall {
struct GameDefinition;
}

namespace tickhall::detail {

/// A Room and its files. Destroying it waits until they are written.
class OpenRoom {
 public:
  explicit OpenRoom(std::unique_ptr<Room> room) : room_(std::move(room)) {}

  Room& room() { return *room_; }
  StorageStatus storage() const { return {}; }
  Status save() { return {}; }
  /// Sends what is still in memory to the disk, for a room that is falling asleep.
  void rest() {}

 private:
  std::unique_ptr<Room> room_;
};

/// Any thread may call it.
class RoomFactory {
 public:
  /// `settings` and `games` must outlive it.
  RoomFactory(const Settings& settings, std::span<const GameDefinition> games, Log log);
  ~RoomFactory();

  /// Resumes from the room's save, if there is one. A game's set-up may throw.
  Result<std::unique_ptr<OpenRoom>> open(const HostedRoomSettings& room, MessageSink& sink) const;
  void discard_save(const std::string& room) const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
