// Names recordings, and keeps a folder of them under a cap.
#pragma once

#include <filesystem>
#include <vector>

#include "recording/contents.hpp"

namespace tickhall::detail {

/// The name of a file that is being written. While it lasts, no room of this process prunes that file.
class OpenRecording {
 public:
  /// Chooses DATE-TIME-ROOM-TICK.tickhall, or a variant if that exists.
  OpenRecording(const std::filesystem::path& folder, const RecordingHeader& header, Tick tick);
  ~OpenRecording();
  OpenRecording(const OpenRecording&) = delete;
  OpenRecording& operator=(const OpenRecording&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// The recordings in a folder, oldest first.
std::vector<std::filesystem::path> list_recordings(const std::filesystem::path& folder);

/// Removes the oldest recordings until the rest take at most `bytes`, and returns those removed. It counts and
/// removes only regular files that have a name of the server's choosing and start like a recording.
std::vector<std::filesystem::path> prune_recordings(const std::filesystem::path& folder, std::uint64_t bytes);

}  // namespace tickhall::detail
