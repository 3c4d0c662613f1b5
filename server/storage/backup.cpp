#include "storage/backup.hpp"

#include <algorithm>
#include <set>
#include <thread>

#include <fmt/format.h>

#include "base/text.hpp"
#include "platform/platform.hpp"
#include "players/database.hpp"
#include "players/sanctions.hpp"
#include "storage/disk.hpp"
#include "storage/match_files.hpp"
#include "storage/state_folder.hpp"

namespace tickhall::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view replaced_prefix = "replaced-";
constexpr std::string_view restoring_name = "restoring.partial";
constexpr std::string_view previous_suffix = ".previous.save";

/// What the server keeps there. Anything else, such as a folder of recordings, is neither copied nor replaced.
const std::array<fs::path, 6> copied_parts{identity_file, "bans.txt", sanctions_file, "rooms", "saves", "crashes"};
/// SQLite copies these. A journal that a crash has left must stay with its file.
const std::array<fs::path, 2> database_parts{profiles_file, fs::path(profiles_file) += "-journal"};

Status list_state(const fs::path& state, std::set<fs::path>& files) {
  for (const fs::path& part : copied_parts) {
    std::error_code code;
    if (fs::is_regular_file(state / part, code)) files.insert(part);
    if (!fs::is_directory(state / part, code)) continue;
    for (fs::recursive_directory_iterator entry(state / part, code), end; !code && entry != end;
         entry.increment(code)) {
      std::error_code gone;
      if (entry->path().extension() == ".partial" || entry->is_directory(gone)) continue;
      files.insert(entry->path().lexically_relative(state));
    }
    if (code) return file_error("read", state / part, code);
  }
  return {};
}

/// A server renames a room's newest save to its previous one, and then puts the next in place. So whoever reads them in
/// that order gets at least one.
Result<std::vector<fs::path>> files_in_safe_order(const fs::path& state) {
  std::set<fs::path> listed;
  // A listing may miss a name that is being replaced.
  for (int pass = 0; pass < 2; ++pass) {
    if (const Status status = list_state(state, listed); !status) return status.error();
  }
  std::set<fs::path> newer;
  std::set<fs::path> older;
  for (const fs::path& file : listed) {
    const std::string name = file.filename().string();
    const bool is_save = *file.begin() == "saves" && file.extension() == ".save";
    const std::string room = name.ends_with(previous_suffix) ? file.stem().stem().string() : file.stem().string();
    newer.insert(is_save ? file.parent_path() / (room + ".save") : file);
    if (is_save) older.insert(file.parent_path() / (room + std::string(previous_suffix)));
  }
  std::vector<fs::path> files(newer.begin(), newer.end());
  files.insert(files.end(), older.begin(), older.end());
  return files;
}

/// Read through one descriptor, since its name may lead to another file at any moment. False if it has gone.
Result<bool> copy_whole(const fs::path& from, const fs::path& to) {
  Disk disk;
  OpenFile opened(std::fopen(from.string().c_str(), "rb"));
  // On Windows a file cannot be opened while it is being renamed.
  for (int tries = 0; !opened && errno == EACCES && tries < 100; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    opened.reset(std::fopen(from.string().c_str(), "rb"));
  }
  if (!opened) return errno == ENOENT ? Result(false) : file_error("read", from);
  const Result<Bytes> bytes = read_rest(opened.get(), from, 2 * max_chunk_bytes);
  Status status = bytes ? disk.make_folder(to.parent_path()) : bytes.error();
  if (status) status = replace_file(to, *bytes, Readers::owner_only);
  return status ? Result(true) : status.error();
}

Status copy_files(const fs::path& from, const fs::path& to, std::size_t& count) {
  const Result<std::vector<fs::path>> files = files_in_safe_order(from);
  if (!files) return files.error();
  for (const fs::path& file : *files) {
    const Result<bool> copied = copy_whole(from / file, to / file);
    if (!copied) return copied.error();
    count += *copied ? 1 : 0;
  }
  return {};
}

/// While the server cannot commit, its saves keep every change that the copy of the database lacks.
Status copy_files_and_profiles(const fs::path& from, const fs::path& to, std::size_t& count) {
  if (std::error_code ignored; !fs::exists(from / profiles_file, ignored)) return copy_files(from, to, count);
  Result<ProfileDatabase> database = ProfileDatabase::open(from / profiles_file);
  const Result<Bytes> bytes = database ? database->copy([&] { return copy_files(from, to, count); }) : database.error();
  ++count;
  return bytes ? replace_file(to / profiles_file, *bytes, Readers::owner_only) : bytes.error();
}

Result<std::size_t> copy_state(const fs::path& from, const fs::path& to) {
  if (std::error_code code; !fs::exists(from / identity_file, code)) {
    return code ? file_error("read", from, code)
                : Error{fmt::format("{} holds no server's state", quote(from.generic_string()))};
  }
  std::size_t count = 0;
  const Status copied = copy_files_and_profiles(from, to, count);
  if (copied) return count;
  std::error_code ignored;
  fs::remove_all(to, ignored);
  return copied.error();
}

/// Returns whether there were any.
Result<bool> move_parts(const fs::path& from, const fs::path& to) {
  Disk disk;
  bool any = false;
  std::vector<fs::path> parts(copied_parts.begin(), copied_parts.end());
  parts.insert(parts.end(), database_parts.begin(), database_parts.end());
  for (const fs::path& part : parts) {
    if (std::error_code ignored; !fs::exists(from / part, ignored)) continue;
    const Status made = disk.make_folder(to);
    if (const Result<bool> moved = made ? disk.rename(from / part, to / part) : made.error(); !moved) return moved;
    any = true;
  }
  return any;
}

}  // namespace

Result<std::size_t> back_up_state(const fs::path& state, const fs::path& backup) {
  const fs::path wanted = backup.has_filename() ? backup : backup.parent_path();
  const fs::path partial = fs::path(wanted) += ".partial";
  std::error_code code;
  for (const fs::path& path : {wanted, partial}) {
    if (fs::exists(path, code)) return Error{quote(path.generic_string()) + " is already there; name a new folder"};
  }
  Result<std::size_t> count = copy_state(state, partial);
  if (!count) return count;
  fs::rename(partial, wanted, code);
  if (code) return file_error("write", wanted, code);
  sync_folder(wanted.has_parent_path() ? wanted.parent_path() : ".");
  return count;
}

Result<fs::path> restore_state(const fs::path& backup, const fs::path& state) {
  if (const Status ready = prepare_folder(state); !ready) return ready.error();
  FolderLock lock;
  if (!lock.acquire(state))
    return Error{fmt::format("a server is using {}; stop it first", quote(state.generic_string()))};

  // Nothing is touched until the whole backup has been read.
  const fs::path staged = state / restoring_name;
  std::error_code ignored;
  fs::remove_all(staged, ignored);
  if (const Result<std::size_t> count = copy_state(backup, staged); !count) return count.error();
  // An operator may restore as root, for a server that runs as another user.
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(staged, ignored)) copy_owner(state, entry);
  fs::path replaced;
  for (std::int64_t time = seconds_since_1970(); replaced.empty() || fs::exists(replaced, ignored); ++time) {
    replaced = state / (std::string(replaced_prefix) + time_for_file_name(time));
  }
  const Result<bool> had_state = move_parts(state, replaced);
  if (const Result<bool> moved = had_state ? move_parts(staged, state) : had_state; !moved) return moved.error();
  fs::remove(staged, ignored);
  sync_folder(state);
  return *had_state ? replaced : fs::path();
}

}  // namespace tickhall::detail
