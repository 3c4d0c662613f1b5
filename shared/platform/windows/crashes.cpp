#include <csignal>
#include <utility>

#include "platform/platform.hpp"
#include "platform/windows/handles.hpp"

namespace tickhall::detail {
namespace {

CrashReporter crash_reporter = nullptr;
/// What a shell shows for SIGSEGV, so that scripts see the same on every system.
constexpr UINT crashed_status = 139;

std::string_view name_of_exception(DWORD code) {
  switch (code) {
    case EXCEPTION_ACCESS_VIOLATION:
      return "access-violation";
    case EXCEPTION_STACK_OVERFLOW:
      return "stack-overflow";
    case EXCEPTION_INT_DIVIDE_BY_ZERO:
      return "division-by-zero";
    case EXCEPTION_ILLEGAL_INSTRUCTION:
      return "illegal-instruction";
    default:
      return "exception";
  }
}

/// A server must end, where Windows would wait for somebody to close a dialogue.
void report_and_end(std::string_view cause) {
  const auto end_soon = [](LPVOID) -> DWORD {
    Sleep(2000);
    return static_cast<DWORD>(TerminateProcess(GetCurrentProcess(), crashed_status));
  };
  CreateThread(nullptr, 0, end_soon, nullptr, 0, nullptr);
  crash_reporter(cause);
  TerminateProcess(GetCurrentProcess(), crashed_status);
}

LONG WINAPI on_unhandled_exception(EXCEPTION_POINTERS* exception) {
  report_and_end(name_of_exception(exception->ExceptionRecord->ExceptionCode));
  return EXCEPTION_EXECUTE_HANDLER;
}

void write_once(HANDLE file, std::string_view text) {
  DWORD written = 0;
  WriteFile(file, text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
}

}  // namespace

void report_crashes(CrashReporter reporter) {
  crash_reporter = reporter;
  SetUnhandledExceptionFilter(on_unhandled_exception);
  // NOLINTNEXTLINE(bugprone-signal-handler): abort() calls it directly, and it keeps to what a reporter may do.
  std::signal(SIGABRT, [](int) { report_and_end("SIGABRT"); });
}

void reserve_stack_for_crashes() {
  thread_local bool reserved = false;
  ULONG bytes = 128 << 10;
  if (!std::exchange(reserved, true)) SetThreadStackGuarantee(&bytes);
}

void append_while_crashing(const std::filesystem::path& file, std::string_view text) {
  const OwnedHandle opened(CreateFileW(file.c_str(), FILE_APPEND_DATA, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr,
                                       OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr));
  if (opened.get() != INVALID_HANDLE_VALUE) write_once(opened.get(), text);
}

void print_while_crashing(std::string_view text) { write_once(GetStdHandle(STD_ERROR_HANDLE), text); }

}  // namespace tickhall::detail
