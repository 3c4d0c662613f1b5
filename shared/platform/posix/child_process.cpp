#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

bool redirect(int descriptor, const char* path, int flags) {
  const int opened = open(path, flags, 0600);
  if (opened < 0 || dup2(opened, descriptor) < 0) return false;
  if (opened != descriptor) close(opened);
  return true;
}

/// Runs between fork and exec, where nothing may allocate. It returns only on failure, with errno set.
void become_child(const ChildOptions& options, const std::vector<char*>& words, const std::vector<char*>& variables) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
  constexpr int writing = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
  if (redirect(STDIN_FILENO, "/dev/null", O_RDONLY) && redirect(STDOUT_FILENO, options.output.c_str(), writing) &&
      redirect(STDERR_FILENO, options.errors.c_str(), writing) &&
      (options.folder.empty() || chdir(options.folder.c_str()) == 0)) {
    execve(words[0], words.data(), variables.data());
  }
}

class PosixChild final : public ChildProcess {
 public:
  explicit PosixChild(pid_t id) : id_(id) {}
  ~PosixChild() override {
    kill();
    if (!status_) waitpid(id_, nullptr, 0);
  }
  PosixChild(const PosixChild&) = delete;
  PosixChild& operator=(const PosixChild&) = delete;

  std::optional<int> exit_status() override {
    if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_) {
      status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return status_;
  }

  void ask_to_stop() override { send(SIGTERM); }
  void kill() override { send(SIGKILL); }
  std::uint32_t id() const override { return static_cast<std::uint32_t>(id_); }

 private:
  void send(int signal) {
    if (!exit_status()) ::kill(id_, signal);
  }

  pid_t id_;
  std::optional<int> status_;
};

}  // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(const ChildOptions& options) {
  std::vector<std::string> words{std::filesystem::absolute(options.program).string()};
  words.insert(words.end(), options.arguments.begin(), options.arguments.end());
  std::vector<std::string> variables;
  for (const auto& [name, value] : options.environment) variables.emplace_back(name).append("=").append(value);
  const std::vector<char*> word_pointers = pointers_to(words);
  const std::vector<char*> variable_pointers = pointers_to(variables);

  // A successful exec closes this pipe unwritten.
  std::array<int, 2> report{};
  if (pipe(report.data()) != 0) return Error{std::generic_category().message(errno)};
  for (const int end : report) fcntl(end, F_SETFD, FD_CLOEXEC);
  const pid_t id = fork();
  if (id == 0) {
    become_child(options, word_pointers, variable_pointers);
    const int cause = errno;
    _exit(write(report[1], &cause, sizeof cause) < 0 ? 126 : 127);
  }
  int cause = id < 0 ? errno : 0;
  close(report[1]);
  while (id > 0 && read(report[0], &cause, sizeof cause) < 0 && errno == EINTR) continue;
  close(report[0]);

  std::unique_ptr<ChildProcess> child = id > 0 ? std::make_unique<PosixChild>(id) : nullptr;
  if (cause != 0) return Error{std::generic_category().message(cause)};
  return child;
}

}  // namespace tickhall::detail
