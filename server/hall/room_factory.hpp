// Puts a room together: its game, its save and its recording.
#pragma once

#include <memory>
#include <span>

#include "config/settings.hpp"
#include "game/simulation.hpp"
#include "hall/report.hpp"
#include "players/sanctions.hpp"
#include "room/room.hpp"
#include "storage/crashes.hpp"

namespace tickhall {
struct GameDefinition;
}

namespace tickhall::detail {

class Recorder;
class Saver;

/// Reads the room's level, and draws a seed if it has none.
Result<MatchSettings> match_settings(const HostedRoomSettings& room);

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
  /// For a sleeping room, now and then: writes its save again if that has vanished.
  void audit();

 private:
  std::unique_ptr<Room> room_;
  std::shared_ptr<Recorder> recorder_;
  std::shared_ptr<Saver> saver_;
};

/// Any thread may call it.
class RoomFactory {
 public:
  /// `settings`, `games` and `disk` must outlive it, and it must outlive its rooms.
  RoomFactory(const Settings& settings, std::span<const GameDefinition> games, Disk& disk, const Log& log);
  ~RoomFactory();

  ProfileStore& profiles() const;
  Sanctions& sanctions() const;

  // These wait for the disk.

  /// Why the room must stay shut, if it keeps crashing the server.
  std::optional<Error> review_crashes(const std::string& room, RoomOrigin origin) const;
  /// Sets the room's saves and crashes aside, so that it opens as a new match.
  Status start_afresh(const std::string& room, RoomOrigin origin) const;
  /// Resumes from the room's save, if there is one. It fills in `scene` before any of the game's code runs.
  Result<std::unique_ptr<OpenRoom>> open(const HostedRoomSettings& room, RoomOrigin origin, MessageSink& sink,
                                         CrashScene& scene) const;
  /// The names of the rooms that players made, and that have a save.
  std::vector<std::string> saved_on_demand_rooms() const;
  /// Until what the rooms have handed over is written, or the deadline. Fails if that leaves play unsaved.
  Status finish_writing(Instant deadline) const;

  // These do not.

  void discard_save(const std::string& room, RoomOrigin origin) const;
  /// Call it a few times a second.
  void tidy(Instant now) const;
  /// The server is stopping, so unsaved play goes before all else.
  void hurry() const;
  std::size_t unwritten_saves() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
