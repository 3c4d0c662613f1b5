#include "platform/platform.hpp"

#include <cerrno>
#include <ctime>
#include <fstream>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

Duration read_cpu_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::size_t read_memory_status(std::string_view label) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(label)) return std::stoull(line.substr(label.size())) * 1024;
  }
  return 0;
}

}  // namespace

Duration thread_cpu_time() { return read_cpu_clock(CLOCK_THREAD_CPUTIME_ID); }
Duration process_cpu_time() { return read_cpu_clock(CLOCK_PROCESS_CPUTIME_ID); }
std::size_t resident_bytes() { return read_memory_status("VmRSS:"); }
std::size_t peak_resident_bytes() { return read_memory_status("VmHWM:"); }

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

Status FolderLock::acquire(const std::filesystem::path& folder) {
  descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // A file system without locks goes unguarded, rather than unused.
  if (descriptor_ < 0 || flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return {};
  return Error{fmt::format("another server is using {}; give each its own --state", quote(folder.string()))};
}

}  // namespace tickhall::detail
