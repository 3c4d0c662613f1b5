#include "storage/recordings.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "base/text.hpp"
#include "recording/payloads.hpp"
#include "recording/recorded_parcels.hpp"
#include "storage/match_files.hpp"

namespace tickhall::detail {
namespace {

/// The folder is read again when this many have been removed, so memory does not grow with it.
constexpr std::size_t oldest_remembered = 1024;
/// It is also read again before removing, to see what others have added or taken, but only this often.
constexpr std::chrono::seconds between_scans{60};
constexpr std::chrono::milliseconds between_scans_per_file{10};

/// Whether `text` is `pattern`, in which # stands for any digit.
bool fits_digits(std::string_view text, std::string_view pattern) {
  return std::ranges::equal(text, pattern, [](char letter, char wanted) {
    return wanted == '#' ? letter >= '0' && letter <= '9' : letter == wanted;
  });
}

bool is_own_recording(Disk& disk, const std::filesystem::path& path) {
  constexpr std::string_view before_room = "########-######-";
  constexpr std::string_view after_room = "-##########.tickhall";
  const std::string name = path.filename().string();
  if (name.size() < before_room.size() + after_room.size()) return false;
  if (!fits_digits(name.substr(0, before_room.size()), before_room)) return false;
  if (!fits_digits(name.substr(name.size() - after_room.size()), after_room)) return false;
  Result<ChunkFile> file = disk.open(path);
  return file && file->at(0).has_value();
}

}  // namespace

std::uint64_t Recordings::share() const {
  if (!is_capped()) return std::numeric_limits<std::uint64_t>::max();
  return cap_ / (2 * std::max<std::uint64_t>(open_count_, 2));
}

void Recordings::post(std::uint64_t weight, std::function<void()> job) {
  backlog_ += weight;
  worker_.post({}, [this, weight, job = std::move(job)] {
    backlog_ -= weight;
    job();
  });
}

Result<Recordings::Path> Recordings::create(const RecordingHeader& header, Tick tick, ByteView bytes) {
  if (const Status status = make_room(bytes.size()); !status) return status.error();
  const std::string room = file_name_part(header.room);
  Path file;
  Result<bool> taken = true;
  // A restart within the same second takes the next second's name, which keeps the names in order.
  for (std::int64_t time = header.started; taken && *taken; ++time) {
    file = folder_ / fmt::format("{}-{}-{:010}.tickhall", time_for_file_name(time), room, tick.value);
    taken = disk_.exists(file);
  }
  if (!taken) return taken.error();

  const Path partial = folder_ / (room + ".tickhall.partial");
  Status status = disk_.write(partial, bytes, Readers::anyone);
  if (!status && disk_.make_folder(folder_)) status = disk_.write(partial, bytes, Readers::anyone);
  const Result<bool> placed = status ? disk_.rename(partial, file) : status.error();
  if (!placed || !*placed) {
    static_cast<void>(disk_.remove(partial));
    return placed ? Error{quote(partial.generic_string()) + " has vanished"} : placed.error();
  }
  total_ += open_[file] = bytes.size();
  open_count_ = open_.size();
  return file;
}

Status Recordings::keep(std::span<const SharedParcel> parcels) {
  const Path folder = parcel_folder_of(folder_);
  bool added = false;
  for (const SharedParcel& parcel : parcels) {
    const Path file = parcel_file(folder, parcel->hash);
    if (const Result<bool> there = disk_.exists(file); there && *there && kept_.contains(parcel->hash)) continue;
    if (const Result<Bytes> stored = disk_.read(file, parcel->bytes.size()); !stored || *stored != parcel->bytes) {
      Status status = disk_.make_folder(folder);
      if (status) status = disk_.write(file, parcel->bytes, Readers::anyone);
      if (!status) return status;
      added = true;
    }
    kept_.insert(parcel->hash);
  }
  if (added && is_capped()) remove_unused_parcels(parcels);
  return {};
}

void Recordings::remove_unused_parcels(std::span<const SharedParcel> wanted) {
  const Path folder = parcel_folder_of(folder_);
  std::set<Path> unused;
  Status status = disk_.list(folder, ".parcel", [&](const Path& file, const FileFacts&) {
    if (is_parcel_file(file)) unused.insert(file);
  });
  for (const SharedParcel& parcel : wanted) unused.erase(parcel_file(folder, parcel->hash));
  if (!status || unused.empty()) return;
  bool knows_all = true;
  status = disk_.list(folder_, ".tickhall", [&](const Path& path, const FileFacts&) {
    Result<ChunkFile> file = disk_.open(path);
    const Result<RecordingHeader> header = file ? read_match(*file, "recording") : file.error();
    knows_all = knows_all && header;
    for (const CatalogueEntry& entry : header ? header->catalogue : Catalogue())
      unused.erase(parcel_file(folder, entry.hash));
  });
  if (!status || !knows_all) return;
  for (const Path& file : unused) static_cast<void>(disk_.remove(file));
}

Status Recordings::append(const Path& file, ByteView bytes) {
  if (Status status = make_room(bytes.size()); !status) return status;
  // They count even if the write fails, since it may have left some.
  std::uint64_t& size = open_.at(file);
  total_ += bytes.size();
  return disk_.append(file, std::exchange(size, size + bytes.size()), bytes);
}

void Recordings::end(const Path& file) {
  knows_all_ = knows_all_ && oldest_.size() < oldest_remembered;
  if (knows_all_) oldest_.push_back({file, open_.at(file)});
  open_.erase(file);
  open_count_ = open_.size();
}

Status Recordings::make_room(std::uint64_t bytes) {
  if (!is_capped()) return {};
  const auto fits = [&] { return total_ + bytes <= cap_; };
  if (next_scan_ == Instant::min() || (!fits() && Clock::now() >= next_scan_)) {
    if (Status status = scan(); !status) return status;
  }
  // Old recordings are not given up for one that cannot fit anyway.
  if (!fits()) {
    std::uint64_t needed = bytes;
    for (const auto& [file, size] : open_) needed += size;
    if (needed > cap_) return Error{"the recordings under way fill --record-cap; raise it"};
  }
  while (!fits()) {
    if (oldest_.empty()) {
      if (Status status = scan(); !status) return status;
      continue;
    }
    const Ended oldest = oldest_.front();
    if (Status status = disk_.remove(oldest.file); !status) return status;
    oldest_.pop_front();
    total_ -= oldest.size;
    log_.info(fmt::format("removed {} to stay under the limit for recordings", quote(oldest.file.generic_string())));
  }
  return {};
}

Status Recordings::scan() {
  std::map<std::pair<std::filesystem::file_time_type, Path>, std::uint64_t> oldest;
  std::uint64_t total = 0;
  std::size_t count = 0;
  Status listed = disk_.list(folder_, ".tickhall", [&](const Path& file, const FileFacts& facts) {
    if (open_.contains(file) || !is_own_recording(disk_, file)) return;
    total += facts.size;
    ++count;
    oldest[{facts.written, file}] = facts.size;
    if (oldest.size() > oldest_remembered) oldest.erase(std::prev(oldest.end()));
  });
  if (!listed) return listed;
  oldest_.clear();
  for (const auto& [key, size] : oldest) oldest_.push_back({key.second, size});
  knows_all_ = count == oldest_.size();
  total_ = total;
  for (const auto& [file, size] : open_) total_ += size;
  next_scan_ = Clock::now() + std::max<Duration>(between_scans, between_scans_per_file * count);
  return {};
}

std::vector<std::filesystem::path> list_recordings(const std::filesystem::path& folder) {
  return list_files(folder, ".tickhall");
}

}  // namespace tickhall::detail
