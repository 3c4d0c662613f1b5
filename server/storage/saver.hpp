// Saves a room every few seconds and when it shuts down, and brings it back at the next start.
#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory>
#include <vector>

#include "game/simulation.hpp"
#include "storage/disk_worker.hpp"
#include "room/observer.hpp"
#include "room/settings.hpp"

namespace tickhall::detail {

struct SaveSettings {
  std::filesystem::path folder;
  std::string room = "main";
  std::chrono::seconds interval{5};
};

struct ResumedMatch {
  std::unique_ptr<Simulation> simulation;
  std::vector<SeatClaim> claims;  ///< For Room::create.
  bool from_save = false;
};

/// Use in place of Simulation::create. It loads the room's newest intact save, if there is one. A damaged save is
/// renamed and kept, and so is one of another game, level or options; the log says so. Fails if the folder cannot be
/// written, or a save cannot be opened or is of a later format.
Result<ResumedMatch> resume_match(const GameDefinition& game, const MatchSettings& match, const SaveSettings& settings,
                                  const DiskWorker::Log& log);

/// Deletes a room's saves, but none that was set aside: for a room that is closed for good. Post it to the worker.
void remove_saves(const SaveSettings& settings);

/// Readable from any thread.
struct SaverStatus {
  std::atomic<std::uint64_t> saves = 0;
  std::atomic<std::uint64_t> failures = 0;
};

class Saver : public RoomObserver {
 public:
  static std::shared_ptr<Saver> create(SaveSettings settings, std::shared_ptr<DiskWorker> worker);

  virtual const SaverStatus& status() const = 0;

  /// Between steps, on the room's thread: for the admin API, and for a room that is going to sleep.
  /// `done`, if given, is called on the worker's thread.
  virtual void save_now(Room& room, std::function<void(const Status&)> done = {}) = 0;
};

}  // namespace tickhall::detail
