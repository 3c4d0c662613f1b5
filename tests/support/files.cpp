#include "support/files.hpp"

#include <cstdlib>
#include <stdexcept>

#include "base/files.hpp"

namespace tickhall::test {

std::filesystem::path source_path(std::string_view relative) {
  return std::filesystem::path(TICKHALL_SOURCE_FOLDER) / relative;
}

std::filesystem::path built_program(std::string_view name) {
  return std::filesystem::path(TICKHALL_PROGRAM_FOLDER) / name;
}

std::string text_in(const std::filesystem::path& path) {
  const Result<Bytes> bytes = detail::read_file(path, std::size_t{256} << 20);
  return bytes ? std::string(text_of(*bytes)) : std::string();
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "tickhall-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(std::string_view name, std::string_view content) const {
  const Status written = detail::write_file(path_ / name, bytes_of(content));
  if (!written) throw std::runtime_error(written.error().message);
  return path_ / name;
}

}  // namespace tickhall::test
