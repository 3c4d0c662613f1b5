#include "replay/recording_folder.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include <fmt/core.h>
#include <fnmatch.h>

#include "base/files.hpp"
#include "recording/chunk_file.hpp"
#include "replay/match_files.hpp"
#include "replay/recorder.hpp"

namespace tickhall::detail {
namespace {

namespace fs = std::filesystem;

std::mutex open_recordings_mutex;
std::set<fs::path> open_recordings;

bool is_own_recording(const fs::path& path) {
  const auto digits = [](int count) {
    std::string pattern;
    while (count-- > 0) pattern += "[0-9]";
    return pattern;
  };
  static const std::string pattern = digits(8) + "-" + digits(6) + "-*-" + digits(10) + ".tickhall";
  if (fnmatch(pattern.c_str(), path.filename().c_str(), 0) != 0) return false;
  Result<ChunkFile> file = ChunkFile::open(path);
  return file && file->at(0).has_value();
}

}  // namespace

OpenRecording::OpenRecording(const fs::path& folder, const RecordingHeader& header, Tick tick) {
  const std::scoped_lock lock(open_recordings_mutex);
  std::error_code ignored;
  // A restart within the same second takes the next second's name, which keeps the names in order.
  for (std::int64_t time = header.started;
       path_.empty() || fs::exists(path_, ignored) || open_recordings.contains(path_); ++time) {
    path_ = folder /
            fmt::format("{}-{}-{:010}.tickhall", time_for_file_name(time), file_name_part(header.room), tick.value);
  }
  open_recordings.insert(path_);
}

OpenRecording::~OpenRecording() {
  const std::scoped_lock lock(open_recordings_mutex);
  open_recordings.erase(path_);
}

std::vector<fs::path> list_recordings(const fs::path& folder) { return list_files(folder, ".tickhall"); }

std::vector<fs::path> prune_recordings(const fs::path& folder, std::uint64_t bytes) {
  std::vector<fs::path> removed;
  std::uint64_t newer_bytes = 0;
  const std::vector<fs::path> paths = list_recordings(folder);
  for (auto path = paths.rbegin(); path != paths.rend(); ++path) {
    std::error_code code;
    const std::uint64_t size = fs::file_size(*path, code);
    if (code || !is_own_recording(*path)) continue;
    newer_bytes += size;
    const std::scoped_lock lock(open_recordings_mutex);
    if (newer_bytes > bytes && !open_recordings.contains(*path) && fs::remove(*path, code)) removed.push_back(*path);
  }
  return removed;
}

}  // namespace tickhall::detail
