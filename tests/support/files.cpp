#include "support/files.hpp"

#include <random>
#include <stdexcept>

#include "base/files.hpp"
#include "platform/platform.hpp"

namespace tickhall::test {

std::filesystem::path source_path(std::string_view relative) {
  return std::filesystem::path(TICKHALL_SOURCE_FOLDER) / relative;
}

std::filesystem::path built_program(std::string_view name) {
  return std::filesystem::path(TICKHALL_PROGRAM_FOLDER) / name += detail::program_suffix();
}

std::string text_in(const std::filesystem::path& path) {
  const Result<Bytes> bytes = detail::read_file(path, std::size_t{256} << 20);
  return bytes ? std::string(text_of(*bytes)) : std::string();
}

ScratchFolder::ScratchFolder() {
  std::random_device random;
  const std::filesystem::path parent = std::filesystem::temp_directory_path();
  do {
    path_ = (parent / ("tickhall Zoë 日本 " + std::to_string(random()))).generic_string();
  } while (!std::filesystem::create_directory(path_));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(std::string_view name, std::string_view content) const {
  const Status written = detail::write_file(*this / name, bytes_of(content));
  if (!written) throw std::runtime_error(written.error().message);
  return *this / name;
}

}  // namespace tickhall::test
