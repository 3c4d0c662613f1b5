#include <array>

#include "platform/platform.hpp"
#include "platform/windows/handles.hpp"

namespace tickhall::detail {
namespace {

constexpr UINT status_after_stop = 128 + 15;
constexpr UINT status_after_kill = 128 + 9;

std::wstring widen(const std::string& text) { return std::filesystem::path(text).native(); }

/// So that the child's C library splits it off again: backslashes are special only before a quote.
std::string quote_argument(const std::string& word) {
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') quoted.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    quoted += letter;
  }
  return quoted.append(backslashes, '\\') + '"';
}

std::wstring command_line(const ChildOptions& options) {
  std::string line = quote_argument(options.program.string());
  for (const std::string& word : options.arguments) line += " " + quote_argument(word);
  return widen(line);
}

std::wstring environment_block(const Environment& environment) {
  std::wstring block;
  for (const auto& [name, value] : environment) block += widen(name) + L'=' + widen(value) + L'\0';
  return block + L'\0';
}

OwnedHandle open_for_child(const std::filesystem::path& path, DWORD access, DWORD disposition) {
  SECURITY_ATTRIBUTES inherited{.nLength = sizeof inherited, .bInheritHandle = TRUE};
  return OwnedHandle(CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                 &inherited, disposition, FILE_ATTRIBUTE_NORMAL, nullptr));
}

Error last_failure() { return {std::system_category().message(static_cast<int>(GetLastError()))}; }

class WindowsChild final : public ChildProcess {
 public:
  explicit WindowsChild(const PROCESS_INFORMATION& started) : process_(started.hProcess), id_(started.dwProcessId) {
    // The job's only handle closes when this process ends, however that happens.
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job_.get(), process_.get());
  }
  ~WindowsChild() override {
    kill();
    WaitForSingleObject(process_.get(), INFINITE);
  }
  WindowsChild(const WindowsChild&) = delete;
  WindowsChild& operator=(const WindowsChild&) = delete;

  std::optional<int> exit_status() override {
    if (WaitForSingleObject(process_.get(), 0) != WAIT_OBJECT_0) return std::nullopt;
    DWORD status = 0;
    GetExitCodeProcess(process_.get(), &status);
    return static_cast<int>(status);
  }

  void ask_to_stop() override {
    const OwnedHandle requested(OpenEventA(EVENT_MODIFY_STATE, FALSE, stop_event_name(id_).c_str()));
    if (!requested || SetEvent(requested.get()) == 0) end_with(status_after_stop);
  }

  void kill() override { end_with(status_after_kill); }
  std::uint32_t id() const override { return id_; }

 private:
  void end_with(UINT status) {
    if (!exit_status()) TerminateProcess(process_.get(), status);
  }

  OwnedHandle process_;
  OwnedHandle job_{CreateJobObjectW(nullptr, nullptr)};
  DWORD id_;
};

}  // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(const ChildOptions& options) {
  const std::array streams{open_for_child("NUL", GENERIC_READ, OPEN_EXISTING),
                           open_for_child(options.output, GENERIC_WRITE, CREATE_ALWAYS),
                           open_for_child(options.errors, GENERIC_WRITE, CREATE_ALWAYS)};
  std::array inherited{streams[0].get(), streams[1].get(), streams[2].get()};
  for (HANDLE stream : inherited) {
    if (stream == INVALID_HANDLE_VALUE) return Error{"its output cannot be written"};
  }

  // Without this list it would inherit our sockets and open files too.
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::byte> storage(size);
  auto* const attributes = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data());
  if (InitializeProcThreadAttributeList(attributes, 1, 0, &size) == 0) return last_failure();
  const std::unique_ptr<_PROC_THREAD_ATTRIBUTE_LIST, decltype(&DeleteProcThreadAttributeList)> owner(
      attributes, DeleteProcThreadAttributeList);
  UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, static_cast<PVOID>(inherited.data()),
                            sizeof inherited, nullptr, nullptr);

  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                         .dwFlags = STARTF_USESTDHANDLES,
                                         .hStdInput = inherited[0],
                                         .hStdOutput = inherited[1],
                                         .hStdError = inherited[2]},
                         .lpAttributeList = attributes};
  std::wstring line = command_line(options);
  std::wstring variables = environment_block(options.environment);
  PROCESS_INFORMATION started{};
  if (CreateProcessW(std::filesystem::absolute(options.program).c_str(), line.data(), nullptr, nullptr, TRUE,
                     CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT, variables.data(),
                     options.folder.empty() ? nullptr : options.folder.c_str(), &startup.StartupInfo, &started) == 0) {
    return last_failure();
  }
  CloseHandle(started.hThread);
  return {std::make_unique<WindowsChild>(started)};
}

}  // namespace tickhall::detail
