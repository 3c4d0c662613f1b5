// The manifest makes UTF-8 the code page, so the calls that take bytes take UTF-8.
#include <array>
#include <cstdlib>

#include <fcntl.h>
#include <io.h>

#include "platform/platform.hpp"
#include "platform/windows/handles.hpp"

// These need windows.h before them.
#include <mmsystem.h>
#include <psapi.h>

namespace tickhall::detail {
namespace {

Duration sum_of_times(const FILETIME& kernel, const FILETIME& user) {
  const auto ticks = [](const FILETIME& time) { return std::int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime; };
  return std::chrono::nanoseconds(100 * (ticks(kernel) + ticks(user)));
}

PROCESS_MEMORY_COUNTERS memory_counters() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters;
}

/// By default a wait ends on a beat of 15.6 ms, which is nearly a whole tick.
void sharpen_timers() {
  timeBeginPeriod(1);
  // Windows 11 takes that back from a process whose windows are all hidden, unless told not to.
  constexpr ULONG ignore_timer_resolution = 4;
  PROCESS_POWER_THROTTLING_STATE throttling{.Version = 1, .ControlMask = ignore_timer_resolution, .StateMask = 0};
  SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, &throttling, sizeof throttling);
}

}  // namespace

void prepare_program() {
  // The console is shared with the shell, which gets its own code page back.
  static const UINT shell_code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] { SetConsoleOutputCP(shell_code_page); });
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  sharpen_timers();
}

void survive_failed_writes() {}

bool close_own_console() {
  std::array<DWORD, 2> users{};
  return GetConsoleProcessList(users.data(), users.size()) == 1 && FreeConsole() != 0;
}

Environment process_environment() {
  Environment environment;
  for (char** entry = _environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=', 1);
    if (equals == std::string_view::npos) continue;
    // Names have no case here.
    std::string name(text.substr(0, equals));
    CharUpperBuffA(name.data(), static_cast<DWORD>(name.size()));
    environment.emplace(std::move(name), text.substr(equals + 1));
  }
  return environment;
}

std::filesystem::path program_path() {
  constexpr DWORD longest_path = 32'768;
  std::wstring path(longest_path, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), longest_path));
  return path;
}

std::string_view program_suffix() { return ".exe"; }

std::filesystem::path user_settings_folder() { return process_environment()["APPDATA"]; }
std::filesystem::path user_cache_folder() { return process_environment()["LOCALAPPDATA"]; }

std::string describe_user() { return "user " + process_environment()["USERNAME"]; }

Duration thread_cpu_time() {
  FILETIME created{}, ended{}, kernel{}, user{};
  GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
  return sum_of_times(kernel, user);
}

Duration process_cpu_time() {
  FILETIME created{}, ended{}, kernel{}, user{};
  GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user);
  return sum_of_times(kernel, user);
}

std::size_t resident_bytes() { return memory_counters().WorkingSetSize; }
std::size_t peak_resident_bytes() { return memory_counters().PeakWorkingSetSize; }

void name_this_thread(const char* /*name*/) {}

// Large pages take a privilege that games do not have.
void prefer_huge_pages(std::span<std::byte> /*memory*/) {}

}  // namespace tickhall::detail
