// Whole-file reading and writing, with errors that name the path and the cause.
#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

namespace tickhall::detail {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

/// "cannot VERB PATH: CAUSE". By default the cause is that of the call that has just failed.
Error file_error(std::string_view verb, const std::filesystem::path& path,
                 std::error_code code = {errno, std::generic_category()});

/// Refuses a file of more than `max_bytes` without reading past that.
Result<Bytes> read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// The same for a file that is open. `path` is for errors.
Result<Bytes> read_rest(std::FILE* file, const std::filesystem::path& path, std::size_t max_bytes);

/// read_file, passed through normalise_text.
Result<std::string> read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

/// For output that the user asked for by path, which may be a pipe or a device.
Status write_file(const std::filesystem::path& path, ByteView bytes);

/// Says now, and not at the end of a long run, why write_file would fail. It changes nothing.
Status check_writable(const std::filesystem::path& path);

/// Sorted by name. Links are left out, since they could lead anywhere.
std::vector<std::filesystem::path> list_files(const std::filesystem::path& folder, std::string_view extension);

/// A new folder among the system's temporary files, which goes with all that is in it.
class TemporaryFolder {
 public:
  TemporaryFolder() = default;
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  Status make();
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

enum class Readers { anyone, owner_only };

enum class Outlast { power_cut, crash };

/// After a crash, `path` holds either all of `bytes` or what it held before. To promise that for a power cut too, it
/// waits for the disk.
Status replace_file(const std::filesystem::path& path, ByteView bytes, Readers readers = Readers::anyone,
                    Outlast outlast = Outlast::power_cut);

}  // namespace tickhall::detail
