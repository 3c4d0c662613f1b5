// Where tests find their files and put new ones.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tickhall::test {

/// A path in the source tree, such as "tests/golden/save-1.bin".
std::filesystem::path source_path(std::string_view relative);

/// A built program, such as "tickhall-server".
std::filesystem::path built_program(std::string_view name);

/// All that a file holds; empty if there is no such file.
std::string text_in(const std::filesystem::path& path);

/// A new empty folder that is removed with everything in it. Its name has spaces and is not ASCII, as on
/// many computers, and its paths have forward slashes, as in messages.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return (path_ / name).generic_string(); }

  /// Writes a file into the folder and returns its path.
  std::filesystem::path write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace tickhall::test
