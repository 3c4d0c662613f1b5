// Writes the saves of all of a server's rooms. A room has at most one save waiting, which a newer one replaces and
// which is tried again until it is on the disk. So neither a slow disk nor a broken one makes anything pile up.
#pragma once

#include <memory>

#include "recording/save_file.hpp"
#include "storage/disk.hpp"
#include "storage/disk_worker.hpp"
#include "storage/save_place.hpp"

namespace tickhall::detail {

struct SaveStatus {
  std::uint64_t saves = 0;
  std::uint64_t failures = 0;
  /// The last try failed, the file has vanished, or a save has waited too long.
  bool failing = false;
  /// When the world was as the last good save has it. Without one, when the room opened.
  Instant last_good;
};

/// Any thread may call it. Only what says so waits for the disk.
class Saves {
 public:
  /// One room's part. It lasts while the room holds it, or has a save waiting.
  struct Slot;
  using Done = std::function<void(const Status&)>;
  /// What must not happen before a save is on the disk. A newer save's takes the place of a waiting one's.
  using Sequel = std::function<void()>;

  /// What the disk would lack without this save.
  enum class News : std::uint8_t {
    none,   ///< Written only if the file has vanished.
    start,  ///< A match that nobody has played yet.
    play,
  };

  /// A save that waits for longer than `patience` counts as failing.
  Saves(Disk& disk, Duration patience, const Log& log);

  /// Waits until an earlier room of that name is done with the disk. Fails if its last save cannot be written, since a
  /// new room would then resume from an older one.
  Status settle(const SavePlace& place);
  std::shared_ptr<Slot> open(SavePlace place, Duration age, bool on_disk);

  /// `done`, if given, is called on another thread after the next try.
  void submit(const std::shared_ptr<Slot>& slot, SaveFile save, News news, Done done = {}, Sequel sequel = {});
  /// Looks whether the file is still there. If not, wants_save() turns true.
  void audit(const std::shared_ptr<Slot>& slot);
  bool wants_save(const Slot& slot) const;
  /// A save is waiting for its first try, or being written.
  bool is_busy(const Slot& slot) const;
  SaveStatus status(const Slot& slot) const;

  /// Deletes a room's saves, but none that was set aside. The sequel of one that was waiting still follows.
  void discard(const SavePlace& place);
  /// Drops the save that is waiting, if its try fails. Waits for the disk.
  void give_up(const SavePlace& place);

  /// Call it a few times a second. It tries failed saves again, and notices slow ones.
  void tidy(Instant now);
  /// Rooms whose play is not on the disk, and whose saving is failing. Closed rooms count too.
  std::size_t unwritten() const;

  /// For stopping: from now on, saves are made to outlast a power cut only when all of them have been written.
  void hurry();
  /// Waits for the disk until the deadline. The error names the rooms whose play is not on it.
  Status finish(Instant deadline);

 private:
  void queue(const std::shared_ptr<Slot>& slot);
  void write_waiting(const std::shared_ptr<Slot>& slot);
  Status write(const std::shared_ptr<Slot>& slot, SaveFile& save);
  void set_trouble(Slot& slot, const std::string& cause);

  Disk& disk_;
  const Duration patience_;
  Log log_;
  mutable std::mutex mutex_;                            ///< Guards every slot too.
  std::map<std::string, std::shared_ptr<Slot>> owing_;  ///< By lane: those with a save that is not on the disk.
  bool hurried_ = false;
  std::vector<SavePlace> unsynced_;
  DiskWorker worker_;
};

}  // namespace tickhall::detail
