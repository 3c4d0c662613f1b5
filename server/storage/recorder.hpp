// Records a room into a folder. The tick only hands frames over; another thread encodes and writes them.
#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory>

#include <tickhall/error.hpp>

#include "storage/disk_worker.hpp"
#include "room/observer.hpp"

namespace tickhall::detail {

struct RecorderSettings {
  std::filesystem::path folder;
  /// A new file, which stands alone, starts when either is passed.
  std::chrono::seconds file_length = std::chrono::hours(1);
  std::uint64_t file_bytes = std::uint64_t{1} << 30;
  /// For all of the server's recordings in the folder together, which go oldest first. 0 keeps them all.
  std::uint64_t folder_bytes = 0;
  /// For a match on simulated time, which outruns any disk: the tick waits, where a live one would leave a gap.
  bool wait_for_disk = false;
};

/// Readable from any thread.
struct RecorderStatus {
  std::atomic<bool> failed = false;  ///< Recording has stopped; the match goes on.
  std::atomic<std::uint64_t> bytes = 0;
  std::atomic<std::uint64_t> files = 0;
};

class Recorder : public RoomObserver {
 public:
  /// Makes the folder, and fails if it cannot be written. The first file starts with the room's next step, and
  /// Room::shut_down closes the last.
  static Result<std::shared_ptr<Recorder>> create(RecorderSettings settings, std::shared_ptr<DiskWorker> worker);

  virtual const RecorderStatus& status() const = 0;

  /// Writes out the ticks gathered so far, as it does twice a second by itself. For a room that is going to sleep.
  virtual void flush() = 0;
};

}  // namespace tickhall::detail
