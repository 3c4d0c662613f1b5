#include "storage/disk.hpp"

#include <fstream>

#include <fmt/format.h>

#include "base/text.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {

namespace fs = std::filesystem;

Status Disk::make_folder(const Path& folder) {
  std::error_code code;
  fs::create_directories(folder, code);
  return code ? file_error("make", folder, code) : Status();
}

Status Disk::write(const Path& file, ByteView bytes, Readers readers) {
  std::ofstream out(file, std::ios::binary);
  std::error_code code;
  if (out && readers == Readers::owner_only)
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write, code);
  if (code) return file_error("write", file, code);
  if (out.write(text_of(bytes).data(), std::ssize(bytes))) out.close();
  return out ? Status() : file_error("write", file);
}

Status Disk::append(const Path& file, std::uint64_t size, ByteView bytes) {
  std::fstream out(file, std::ios::binary | std::ios::in | std::ios::out | std::ios::ate);
  if (out && out.tellp() != static_cast<std::streamoff>(size)) {
    return Error{fmt::format("cannot write {}: something else has changed it", quote(file.generic_string()))};
  }
  if (out.write(text_of(bytes).data(), std::ssize(bytes))) out.close();
  return out ? Status() : file_error("write", file);
}

Status Disk::sync(const Path& file) {
  const OpenFile opened(std::fopen(file.string().c_str(), "r+b"));
  return opened && sync_to_disk(opened.get()) ? Status() : file_error("write", file);
}

void Disk::sync_names(const Path& folder) { sync_folder(folder); }

Result<bool> Disk::rename(const Path& from, const Path& to) {
  std::error_code code;
  fs::rename(from, to, code);
  if (!code || code == std::errc::no_such_file_or_directory) return !code;
  // MinGW calls nearly every failure an input/output error.
  std::error_code unknown;
  return fs::exists(from, unknown) || unknown ? file_error("rename", from, code) : Result(false);
}

Status Disk::remove(const Path& file) {
  std::error_code code;
  fs::remove(file, code);
  return code ? file_error("remove", file, code) : Status();
}

Result<bool> Disk::exists(const Path& path) {
  std::error_code code;
  const bool found = fs::exists(path, code);
  if (code) return file_error("read", path, code);
  return found;
}

Result<Bytes> Disk::read(const Path& file, std::size_t max_bytes) { return read_file(file, max_bytes); }

Result<ChunkFile> Disk::open(const Path& file) { return ChunkFile::open(file); }

Status Disk::list(const Path& folder, std::string_view extension, const Visitor& visit) {
  std::error_code code;
  for (fs::directory_iterator entry(folder, code); !code && entry != fs::directory_iterator(); entry.increment(code)) {
    std::error_code gone;
    if (entry->path().extension() != extension || !fs::is_regular_file(entry->symlink_status(gone))) continue;
    const FileFacts facts{entry->file_size(gone), entry->last_write_time(gone)};
    if (!gone) visit(entry->path(), facts);
  }
  return code && code != std::errc::no_such_file_or_directory ? file_error("read", folder, code) : Status();
}

}  // namespace tickhall::detail
