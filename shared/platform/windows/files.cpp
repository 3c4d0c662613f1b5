#include <algorithm>
#include <array>

#include <io.h>

#include "platform/platform.hpp"
#include "platform/windows/handles.hpp"

namespace tickhall::detail {

bool sync_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

// NTFS journals a rename, and a folder cannot be flushed.
void sync_folder(const std::filesystem::path& /*folder*/) {}

bool may_write(const std::filesystem::path& path) {
  // Opening it consults the access list, which _access does not.
  const OwnedHandle opened(CreateFileW(path.c_str(), FILE_WRITE_DATA,
                                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING,
                                       FILE_FLAG_BACKUP_SEMANTICS, nullptr));
  if (opened.get() != INVALID_HANDLE_VALUE) return true;
  const DWORD cause = GetLastError();
  errno = cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
  return false;
}

void copy_owner(const std::filesystem::path& /*model*/, const std::filesystem::path& /*path*/) {}

bool is_device_name(std::string_view stem) {
  constexpr std::array<std::string_view, 4> plain{"aux", "con", "nul", "prn"};
  const bool numbered = stem.size() == 4 && stem[3] >= '0' && stem[3] <= '9';
  return std::ranges::count(plain, stem) > 0 || (numbered && (stem.starts_with("com") || stem.starts_with("lpt")));
}

FolderLock::~FolderLock() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a HANDLE is a number.
  if (handle_ != SystemHandle::none) CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

bool FolderLock::acquire(const std::filesystem::path& folder) {
  // A folder cannot be locked, so this is a file that nobody else may open, and that goes when this process does.
  HANDLE file = CreateFileW((folder / "in-use").c_str(), GENERIC_WRITE | DELETE, 0, nullptr, OPEN_ALWAYS,
                            FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  handle_ = SystemHandle{reinterpret_cast<std::intptr_t>(file)};
  return file != INVALID_HANDLE_VALUE || GetLastError() != ERROR_SHARING_VIOLATION;
}

}  // namespace tickhall::detail
