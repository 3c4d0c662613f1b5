// What the server asks of the operating system, beyond sockets and files.
#pragma once

#include <cstddef>
#include <filesystem>

#include <tickhall/error.hpp>

#include "base/clock.hpp"

namespace tickhall::detail {

Duration thread_cpu_time();
Duration process_cpu_time();
std::size_t resident_bytes();
std::size_t peak_resident_bytes();

/// Keeps other servers out of a folder for as long as it lives.
class FolderLock {
 public:
  FolderLock() = default;
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  Status acquire(const std::filesystem::path& folder);

 private:
  int descriptor_ = -1;
};

}  // namespace tickhall::detail
