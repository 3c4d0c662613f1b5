#include "platform/platform.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace tickhall::detail {

bool sync_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0; }

void sync_folder(const std::filesystem::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

bool may_write(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

void prefer_huge_pages(std::span<std::byte> memory) { madvise(memory.data(), memory.size(), MADV_HUGEPAGE); }

std::filesystem::path program_path() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

}  // namespace tickhall::detail
