#include "base/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include <fmt/format.h>

#include "base/text.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

bool write_all(std::FILE* file, ByteView bytes) {
  return (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size()) && std::fflush(file) == 0;
}

}  // namespace

Error file_error(std::string_view verb, const std::filesystem::path& path, std::error_code code) {
  return {fmt::format("cannot {} {}: {}", verb, quote(path.generic_string()), code.message())};
}

Result<Bytes> read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const OpenFile file(std::fopen(path.string().c_str(), "rb"));
  if (file) return read_rest(file.get(), path, max_bytes);
  const Error error = file_error("read", path);
  // Windows says of a folder that permission is denied.
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored)
             ? file_error("read", path, make_error_code(std::errc::is_a_directory))
             : error;
}

Result<Bytes> read_rest(std::FILE* file, const std::filesystem::path& path, std::size_t max_bytes) {
  constexpr std::size_t block = 64 * 1024;
  Bytes bytes;
  for (std::size_t got = block; got == block;) {
    const std::size_t before = bytes.size();
    bytes.resize(before + block);
    got = std::fread(&bytes[before], 1, block, file);
    if (std::ferror(file) != 0) return file_error("read", path);
    bytes.resize(before + got);
    if (bytes.size() > max_bytes) {
      return Error{fmt::format("{} is larger than the limit of {} bytes", quote(path.generic_string()), max_bytes)};
    }
  }
  return bytes;
}

Result<std::string> read_text_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const Result<Bytes> bytes = read_file(path, max_bytes);
  if (!bytes) return bytes.error();
  return normalise_text(text_of(*bytes));
}

Status write_file(const std::filesystem::path& path, ByteView bytes) {
  const OpenFile file(std::fopen(path.string().c_str(), "wb"));
  if (!file || !write_all(file.get(), bytes)) return file_error("write", path);
  return {};
}

Status check_writable(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  const auto refuse = [&](const char* cause) {
    return Error{fmt::format("cannot write {}: {}", quote(path.generic_string()), cause)};
  };
  if (fs::is_directory(path, ignored)) return refuse("it is a folder");
  if (!fs::is_directory(folder, ignored)) return refuse("its folder does not exist");
  return may_write(fs::exists(path, ignored) ? path : folder) ? Status() : file_error("write", path);
}

std::vector<std::filesystem::path> list_files(const std::filesystem::path& folder, std::string_view extension) {
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  std::error_code code;
  for (fs::directory_iterator entry(folder, code); !code && entry != fs::directory_iterator(); entry.increment(code)) {
    std::error_code ignored;
    if (entry->path().extension() == extension && fs::is_regular_file(entry->symlink_status(ignored)))
      files.push_back(entry->path());
  }
  std::ranges::sort(files);
  return files;
}

TemporaryFolder::~TemporaryFolder() {
  if (std::error_code ignored; !path_.empty()) std::filesystem::remove_all(path_, ignored);
}

Status TemporaryFolder::make() {
  std::error_code code;
  std::random_device random;
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path(code) / fmt::format("tickhall-{:08x}{:08x}", random(), random());
  if (!code && !std::filesystem::create_directory(folder, code) && !code)
    code = std::make_error_code(std::errc::file_exists);
  if (!code) std::filesystem::permissions(path_ = folder, std::filesystem::perms::owner_all, code);
  return code ? file_error("make", folder, code) : Status();
}

Status replace_file(const std::filesystem::path& path, ByteView bytes, Readers readers, Outlast outlast) {
  namespace fs = std::filesystem;
  const bool synced = outlast == Outlast::power_cut;
  const fs::path partial = fs::path(path) += ".partial";
  OpenFile file(std::fopen(partial.string().c_str(), "wb"));
  if (!file) return file_error("write", path);
  std::error_code code;
  if (readers == Readers::owner_only) fs::permissions(partial, fs::perms::owner_read | fs::perms::owner_write, code);
  if (!code && !(write_all(file.get(), bytes) && (!synced || sync_to_disk(file.get()))))
    code = {errno, std::generic_category()};
  file.reset();
  if (!code) fs::rename(partial, path, code);
  if (code) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    return file_error("write", path, code);
  }
  if (synced) sync_folder(path.has_parent_path() ? path.parent_path() : ".");
  return {};
}

}  // namespace tickhall::detail
