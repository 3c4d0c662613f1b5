#include "storage/recording_folder.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include <fmt/format.h>

#include "base/files.hpp"
#include "recording/chunk_file.hpp"
#include "storage/match_files.hpp"
#include "storage/recorder.hpp"

namespace tickhall::detail {
namespace {

namespace fs = std::filesystem;

std::mutex open_recordings_mutex;
std::set<fs::path> open_recordings;

/// Whether `text` is `pattern`, in which # stands for any digit.
bool fits_digits(std::string_view text, std::string_view pattern) {
  return std::ranges::equal(text, pattern, [](char letter, char wanted) {
    return wanted == '#' ? letter >= '0' && letter <= '9' : letter == wanted;
  });
}

bool is_own_recording(const fs::path& path) {
  constexpr std::string_view before_room = "########-######-";
  constexpr std::string_view after_room = "-##########.tickhall";
  const std::string name = path.filename().string();
  if (name.size() < before_room.size() + after_room.size()) return false;
  if (!fits_digits(name.substr(0, before_room.size()), before_room)) return false;
  if (!fits_digits(name.substr(name.size() - after_room.size()), after_room)) return false;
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
