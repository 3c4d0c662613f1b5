// Decides when a room is saved: every few seconds of play, when it falls asleep, and when it shuts down.
#pragma once

#include "room/observer.hpp"
#include "storage/resume.hpp"
#include "storage/saves.hpp"

namespace tickhall::detail {

/// Call it between steps, on the room's thread. It never waits for the disk.
class Saver final : public RoomObserver {
 public:
  /// Make it before `match` gives its simulation to the room. `saves` must outlive its use.
  Saver(Saves& saves, const SavePlace& place, std::chrono::seconds interval, const ResumedMatch& match);

  void after_step(Room& room, const TickInput& input) override;
  void on_shut_down(Room& room) override { save(room); }

  /// Writes nothing if the disk has the room as it is.
  void save(Room& room);
  /// Writes in any case. `done` is called on another thread.
  void save_now(Room& room, Saves::Done done) { submit(room, Saves::News::play, std::move(done)); }
  /// For a sleeping room, now and then: writes its save again if that has vanished.
  void audit(Room& room);

  SaveStatus status() const { return saves_.status(*slot_); }

 private:
  void submit(Room& room, Saves::News news, Saves::Done done = {});

  Saves& saves_;
  std::shared_ptr<Saves::Slot> slot_;
  std::string room_;
  std::chrono::seconds interval_;
  bool has_save_;
  Tick saved_tick_;
  std::vector<SeatClaim> saved_claims_;
  std::shared_ptr<const MatchOrigin> origin_;
};

}  // namespace tickhall::detail
