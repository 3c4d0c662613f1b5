// A server's folder of recordings: the thread that writes them, their names, and the cap on their size.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <set>

#include "recording/contents.hpp"
#include "storage/disk.hpp"
#include "storage/disk_worker.hpp"

namespace tickhall::detail {

class Recordings {
 public:
  using Path = std::filesystem::path;

  /// `cap` is for all of the server's recordings in the folder together, and 0 keeps them all. It counts and removes
  /// only regular files that have a name of the server's choosing and start like a recording.
  Recordings(Disk& disk, Path folder, std::uint64_t cap, const Log& log)
      : disk_(disk), folder_(std::move(folder)), cap_(cap), log_(log), worker_(1, log) {}

  const Log& log() const { return log_; }
  bool is_capped() const { return cap_ != 0; }
  /// The size at which a file should end. Only ended files can be removed, so the others may take half of the cap.
  std::uint64_t share() const;

  /// Jobs run in order on one thread. `weight` stands for the memory that a job holds until then.
  void post(std::uint64_t weight, std::function<void()> job);
  std::uint64_t backlog() const { return backlog_; }
  /// Waits for the jobs. False if the deadline came first.
  bool drain(Instant deadline) { return worker_.drain(deadline); }
  void drain() { worker_.drain(std::string()); }

  // The rest is for those jobs.

  /// Makes DATE-TIME-ROOM-TICK.tickhall, which appears with all of `bytes` or not at all.
  Result<Path> create(const RecordingHeader& header, Tick tick, ByteView bytes);
  /// Puts them into the folder that recordings share, unless they are there. Under a cap, new ones also clear out
  /// those that no recording needs any more.
  Status keep(std::span<const SharedParcel> parcels);
  Status append(const Path& file, ByteView bytes);
  /// From now on the cap may remove it, after those that ended earlier.
  void end(const Path& file);

 private:
  struct Ended {
    Path file;
    std::uint64_t size = 0;
  };

  Status make_room(std::uint64_t bytes);
  Status scan();
  void remove_unused_parcels(std::span<const SharedParcel> wanted);

  Disk& disk_;
  const Path folder_;
  const std::uint64_t cap_;
  Log log_;
  std::atomic<std::uint64_t> backlog_ = 0;
  std::atomic<std::uint64_t> open_count_ = 0;

  /// The parcels whose files this process has written, or has read and found intact.
  std::set<Digest> kept_;
  std::map<Path, std::uint64_t> open_;  ///< With their sizes.
  std::uint64_t total_ = 0;             ///< Of those, and of all that have ended.
  std::deque<Ended> oldest_;            ///< The first few to go.
  bool knows_all_ = false;              ///< No file has ended but those.
  Instant next_scan_ = Instant::min();
  DiskWorker worker_;
};

/// The recordings in a folder, by when they began.
std::vector<std::filesystem::path> list_recordings(const std::filesystem::path& folder);

}  // namespace tickhall::detail
