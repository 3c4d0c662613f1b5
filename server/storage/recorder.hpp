// Records a room. The tick only hands frames over; another thread encodes and writes them. When that fails or falls
// behind, the match goes on, and a new file starts as soon as it can.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>

#include "room/observer.hpp"
#include "storage/recordings.hpp"

namespace tickhall::detail {

struct RecorderSettings {
  /// A new file, which stands alone, starts when either is passed.
  std::chrono::seconds file_length = std::chrono::hours(1);
  std::uint64_t file_bytes = std::uint64_t{1} << 30;
  /// For a match on simulated time, which outruns any disk: the tick waits, where a live one would leave a gap.
  bool wait_for_disk = false;
};

/// Readable from any thread.
struct RecorderStatus {
  std::atomic<bool> stopped = false;  ///< Until a new file has been started.
  std::atomic<std::uint64_t> failures = 0;
  std::atomic<std::uint64_t> bytes = 0;
};

class Recorder : public RoomObserver {
 public:
  /// The first file starts with the room's next step, and Room::shut_down closes the last. `recordings` must outlive
  /// the recorder.
  static std::shared_ptr<Recorder> create(Recordings& recordings, const RecorderSettings& settings);

  virtual const RecorderStatus& status() const = 0;

  /// Writes out the ticks gathered so far, as it does twice a second by itself.
  virtual void flush() = 0;
  /// For a room that is going to sleep. Under a cap its file ends, so that it can be removed in its turn.
  virtual void rest() = 0;
};

}  // namespace tickhall::detail
