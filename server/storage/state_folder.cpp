#include "storage/state_folder.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "storage/crashes.hpp"
#include "storage/match_files.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t max_state_file_bytes = std::size_t{4} << 20;
constexpr std::chrono::seconds between_looks{1};

Status write_with_folder(const std::filesystem::path& file, std::string_view text, Readers readers) {
  // If this fails then so does the write, whose error names the path.
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  return replace_file(file, bytes_of(text), readers);
}

}  // namespace

Status StateFolder::prepare(const Path& folder) {
  for (const Path& part : {folder, folder / "saves", folder / crashes_folder}) {
    if (Status status = prepare_folder(part); !status) return status;
  }
  return {};
}

Status StateFolder::claim() {
  if (lock_.emplace().acquire(folder_)) return {};
  return Error{fmt::format("another server is using {}; give each its own --state", quote(folder_.generic_string()))};
}

Result<std::string> StateFolder::read(const Path& name, Readers readers) {
  const std::scoped_lock lock(mutex_);
  Result<std::string> text = read_text_file(folder_ / name, max_state_file_bytes);
  if (text) kept_[name] = {*text, readers};
  return text;
}

Status StateFolder::write(const Path& name, std::string text, Readers readers) {
  const std::scoped_lock lock(mutex_);
  Status written = write_with_folder(folder_ / name, text, readers);
  if (written) kept_[name] = {std::move(text), readers};
  return written;
}

void StateFolder::remove(const Path& name) {
  const std::scoped_lock lock(mutex_);
  kept_.erase(name);
  std::error_code ignored;
  std::filesystem::remove(folder_ / name, ignored);
}

void StateFolder::audit(Instant now) {
  if (now < next_look_ || looking_.exchange(true)) return;
  next_look_ = now + between_looks;
  worker_.post({}, [this] {
    looking_ = false;
    look();
  });
}

Status StateFolder::finish(Instant deadline) {
  worker_.post({}, [this] { look(); });
  worker_.drain(deadline);
  if (!incomplete_) return {};
  return Error{fmt::format("the key, bans and rooms in {} have vanished", quote(folder_.generic_string()))};
}

void StateFolder::look() {
  const std::scoped_lock lock(mutex_);
  if (std::error_code ignored; !incomplete_ && std::filesystem::exists(folder_ / identity_file, ignored)) return;
  const bool known = incomplete_.exchange(true);
  const Status status = put_back();
  if (status) {
    incomplete_ = false;
    log_.warning("the state had vanished from the disk, and has been written again");
  } else if (!known) {
    log_.error("the state has vanished from the disk", {{"cause", status.error().message}});
  }
}

Status StateFolder::put_back() {
  Status status = prepare(folder_);
  if (status) status = claim();
  for (const auto& [name, kept] : kept_) {
    if (status) status = write_with_folder(folder_ / name, kept.text, kept.readers);
  }
  return status;
}

}  // namespace tickhall::detail
