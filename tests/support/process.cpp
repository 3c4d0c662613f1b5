#include "support/process.hpp"

#include <algorithm>
#include <csignal>
#include <ctime>
#include <stdexcept>
#include <thread>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.hpp"
#include "base/files.hpp"

namespace tickhall::test {
namespace {

constexpr std::chrono::milliseconds check_interval{2};

std::vector<std::string> child_environment(std::vector<std::string> variables, const std::filesystem::path& config) {
  const auto add_unless_set = [&](std::string_view variable) {
    const std::string_view name = variable.substr(0, variable.find('=') + 1);
    if (std::ranges::none_of(variables, [&](const std::string& other) { return other.starts_with(name); })) {
      variables.emplace_back(variable);
    }
  };
  add_unless_set("XDG_CONFIG_HOME=" + config.string());
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("TICKHALL_")) add_unless_set(*variable);
  }
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

void redirect(int descriptor, const char* path, int flags) {
  const int opened = open(path, flags, 0600);
  if (opened < 0 || dup2(opened, descriptor) < 0) _exit(126);
  if (opened != descriptor) close(opened);
}

std::optional<std::string> line_holding(const std::string& output, std::string_view text) {
  const std::size_t found = output.find(text);
  const std::size_t end = output.find('\n', found);
  if (end == std::string::npos) return std::nullopt;
  const std::size_t start = found == 0 ? 0 : output.rfind('\n', found - 1) + 1;
  return output.substr(start, end - start);
}

std::chrono::duration<double> seconds_in(timeval time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  for (const detail::Instant deadline = detail::Clock::now() + patience; detail::Clock::now() < deadline;) {
    if (condition()) return true;
    std::this_thread::sleep_for(check_interval);
  }
  return false;
}

Process::Process(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                 const std::vector<std::string>& environment) {
  std::vector<std::string> words{(program.has_parent_path() ? program : built_program(program.string())).string()};
  if (!std::filesystem::exists(words[0])) throw std::runtime_error(words[0] + " has not been built");
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<std::string> variables = child_environment(environment, folder_ / "config");
  const std::vector<char*> argv = pointers_to(words);
  const std::vector<char*> envp = pointers_to(variables);
  // Files rather than pipes, so that a talkative program never waits for the test to read.
  const std::filesystem::path output_file = folder_ / "stdout";
  const std::filesystem::path error_file = folder_ / "stderr";

  id_ = fork();
  if (id_ < 0) throw std::runtime_error("cannot start " + words[0]);
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
  redirect(STDOUT_FILENO, output_file.c_str(), O_WRONLY | O_CREAT | O_APPEND);
  redirect(STDERR_FILENO, error_file.c_str(), O_WRONLY | O_CREAT | O_APPEND);
  execve(argv[0], argv.data(), envp.data());
  _exit(127);
}

Process::~Process() {
  if (!running()) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::optional<std::string> Process::wait_for_line(std::string_view text, std::chrono::milliseconds timeout) {
  const detail::Instant deadline = detail::Clock::now() + timeout;
  for (;;) {
    const bool last_look = !running() || detail::Clock::now() >= deadline;
    if (auto line = line_holding(output(), text)) return line;
    if (auto line = line_holding(errors(), text)) return line;
    if (last_look) return std::nullopt;
    std::this_thread::sleep_for(check_interval);
  }
}

std::string Process::wait_for_address() {
  const std::optional<std::string> line = wait_for_line("listening on ");
  if (!line) throw std::runtime_error("the server did not start:\n" + output() + errors());
  return "127.0.0.1:" + std::to_string(std::stoi(line->substr(line->rfind(':') + 1)));
}

int Process::wait(std::chrono::milliseconds timeout) {
  const detail::Instant deadline = detail::Clock::now() + timeout;
  while (running()) {
    if (detail::Clock::now() >= deadline) kill(id_, SIGKILL);
    std::this_thread::sleep_for(check_interval);
  }
  return *status_;
}

int Process::stop() {
  signal(SIGTERM);
  return wait();
}

void Process::signal(int number) {
  if (running()) kill(id_, number);
}

bool Process::running() {
  if (status_) return false;
  int status = 0;
  rusage usage{};
  if (wait4(id_, &status, WNOHANG, &usage) != id_) return true;
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  final_cpu_time_ = seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime);
  final_peak_memory_ = static_cast<std::size_t>(usage.ru_maxrss) * 1024;
  return false;
}

std::string Process::output() const { return text_in(folder_ / "stdout"); }

std::string Process::errors() const { return text_in(folder_ / "stderr"); }

std::chrono::duration<double> Process::cpu_time() const {
  clockid_t clock{};
  timespec time{};
  if (status_ || clock_getcpuclockid(id_, &clock) != 0 || clock_gettime(clock, &time) != 0) return final_cpu_time_;
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::size_t Process::peak_memory() const {
  if (status_) return final_peak_memory_;
  constexpr std::string_view label = "VmHWM:";
  const auto line = line_holding(text_in("/proc/" + std::to_string(id_) + "/status"), label);
  return line ? std::stoull(line->substr(label.size())) * 1024 : 0;
}

Finished run(const std::filesystem::path& program, const std::vector<std::string>& arguments,
             const std::vector<std::string>& environment) {
  Process process(program, arguments, environment);
  const int status = process.wait();
  return {status, process.output(), process.errors()};
}

}  // namespace tickhall::test
