#include <csignal>
#include <ctime>
#include <fstream>

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#define environ (*_NSGetEnviron())
#endif

#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

Duration read_cpu_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// Zero on a system without /proc.
std::size_t read_memory_status(std::string_view label) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(label)) return std::stoull(line.substr(label.size())) * 1024;
  }
  return 0;
}

}  // namespace

void prepare_program() {}

void survive_failed_writes() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool close_own_console() { return false; }

Environment process_environment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return environment;
}

std::filesystem::path program_path() {
  std::error_code ignored;
#ifdef __APPLE__
  std::array<char, 4096> path{};
  auto size = static_cast<std::uint32_t>(path.size());
  return _NSGetExecutablePath(path.data(), &size) == 0 ? std::filesystem::canonical(path.data(), ignored) : "";
#else
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
#endif
}

std::string_view program_suffix() { return ""; }

std::filesystem::path user_settings_folder() {
  Environment environment = process_environment();
  // The XDG specification says to ignore a relative path.
  if (const std::string& folder = environment["XDG_CONFIG_HOME"]; folder.starts_with('/')) return folder;
  if (const std::string& folder = environment["APPDATA"]; !folder.empty()) return folder;
  const std::filesystem::path home = environment["HOME"];
  return home.empty() ? home : home / ".config";
}

std::filesystem::path user_cache_folder() {
  Environment environment = process_environment();
  if (const std::string& folder = environment["XDG_CACHE_HOME"]; folder.starts_with('/')) return folder;
  const std::filesystem::path home = environment["HOME"];
  return home.empty() ? home : home / ".cache";
}

std::string describe_user() { return "user id " + std::to_string(getuid()); }

Duration thread_cpu_time() { return read_cpu_clock(CLOCK_THREAD_CPUTIME_ID); }
Duration process_cpu_time() { return read_cpu_clock(CLOCK_PROCESS_CPUTIME_ID); }
std::size_t resident_bytes() { return read_memory_status("VmRSS:"); }
std::size_t peak_resident_bytes() { return read_memory_status("VmHWM:"); }

#ifdef __linux__
void name_this_thread(const char* name) { pthread_setname_np(pthread_self(), name); }
void prefer_huge_pages(std::span<std::byte> memory) { madvise(memory.data(), memory.size(), MADV_HUGEPAGE); }
#else
void name_this_thread(const char* /*name*/) {}
void prefer_huge_pages(std::span<std::byte> /*memory*/) {}
#endif

}  // namespace tickhall::detail
