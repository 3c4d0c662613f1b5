// Puts a room together: its game, its save and its recording.
#pragma once

#include <memory>
#include <span>

#include "config/settings.hpp"
#include "hall/report.hpp"
#include "room/room.hpp"

namespace tickhall {
struct GameDefinition;
}

namespace tickhall::detail {

class Recorder;
class Saver;

/// A Room with the observers that write its files.
class OpenRoom {
 public:
  /// Either observer may be absent.
  OpenRoom(std::unique_ptr<Room> room, std::shared_ptr<Recorder> recorder, std::shared_ptr<Saver> saver);

  Room& room() { return *room_; }
  StorageStatus storage() const;
  /// Returns at once. `done` is called, on any thread, when the save is on the disk.
  void save(std::function<void(const Status&)> done);
  /// Sends what is still in memory to the disk, for a room that is falling asleep.
  void rest();

 private:
  std::unique_ptr<Room> room_;
  std::shared_ptr<Recorder> recorder_;
  std::shared_ptr<Saver> saver_;
};

/// Any thread may call it.
class RoomFactory {
 public:
  /// `settings` and `games` must outlive it.
  RoomFactory(const Settings& settings, std::span<const GameDefinition> games, const Log& log);
  ~RoomFactory();

  /// Resumes from the room's save, if there is one.
  Result<std::unique_ptr<OpenRoom>> open(const HostedRoomSettings& room, RoomOrigin origin, MessageSink& sink) const;
  void discard_save(const std::string& room, RoomOrigin origin) const;

  /// The names of the rooms that players made, and that have a save.
  std::vector<std::string> saved_on_demand_rooms() const;
  /// Waits until what the rooms have handed over is on the disk.
  void finish_writing() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
