// The --state folder itself: its lock, and the small files that are written only when they change, such as the identity
// key and the bans. If the folder vanishes under a running server, they are put back.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

#include "base/files.hpp"
#include "platform/platform.hpp"
#include "storage/disk_worker.hpp"

namespace tickhall::detail {

inline constexpr std::string_view identity_file = "identity.key";

/// Names count from the folder. All but audit() wait for the disk.
class StateFolder {
 public:
  using Path = std::filesystem::path;

  StateFolder(Path folder, const Log& log) : folder_(std::move(folder)), log_(log), worker_(1, log) {}

  /// Makes the folder and those in it.
  static Status prepare(const Path& folder);
  /// Fails if another server has it.
  Status claim();

  /// Reads a text file, and remembers it.
  Result<std::string> read(const Path& name, Readers readers);
  Status write(const Path& name, std::string text, Readers readers);
  void remove(const Path& name);

  /// Call it a few times a second, on one thread. It looks, now and then and on another, whether the key is still
  /// there.
  void audit(Instant now);
  /// A last look. Fails if something has vanished and cannot be put back.
  Status finish(Instant deadline);

 private:
  struct Kept {
    std::string text;
    Readers readers = Readers::owner_only;
  };

  void look();
  Status put_back();

  const Path folder_;
  Log log_;
  Instant next_look_;
  std::atomic<bool> looking_ = false;
  std::atomic<bool> incomplete_ = false;

  std::mutex mutex_;
  std::optional<FolderLock> lock_;
  std::map<Path, Kept> kept_;
  DiskWorker worker_;
};

}  // namespace tickhall::detail
