#include <cerrno>
#include <tuple>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/platform.hpp"

namespace tickhall::detail {

bool sync_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0; }

void sync_folder(const std::filesystem::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

bool may_write(const std::filesystem::path& path) {
  std::error_code ignored;
  return access(path.c_str(), std::filesystem::is_directory(path, ignored) ? W_OK | X_OK : W_OK) == 0;
}

void copy_owner(const std::filesystem::path& model, const std::filesystem::path& path) {
  struct stat facts{};
  if (stat(model.c_str(), &facts) == 0) std::ignore = lchown(path.c_str(), facts.st_uid, facts.st_gid);
}

bool is_device_name(std::string_view /*stem*/) { return false; }

FolderLock::~FolderLock() {
  if (handle_ != SystemHandle::none) close(static_cast<int>(handle_));
}

bool FolderLock::acquire(const std::filesystem::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  handle_ = SystemHandle{descriptor};
  return descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

}  // namespace tickhall::detail
