#include <array>
#include <csignal>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

struct FatalSignal {
  int number;
  std::string_view name;
  struct sigaction before{};
};

std::array<FatalSignal, 6> fatal_signals{{{SIGSEGV, "SIGSEGV"},
                                          {SIGBUS, "SIGBUS"},
                                          {SIGFPE, "SIGFPE"},
                                          {SIGILL, "SIGILL"},
                                          {SIGTRAP, "SIGTRAP"},
                                          {SIGABRT, "SIGABRT"}}};
CrashReporter crash_reporter = nullptr;

void on_fatal_signal(int number) {
  for (const FatalSignal& fatal : fatal_signals) {
    if (fatal.number != number) continue;
    // A full pipe or a dead disk must not keep a crashed process alive.
    alarm(2);
    crash_reporter(fatal.name);
    alarm(0);
    // A core dump, or a sanitiser's report, follows as usual.
    sigaction(number, &fatal.before, nullptr);
    raise(number);
  }
}

class SpareStack {
 public:
  SpareStack() {
    // A sanitiser brings its own.
    stack_t present{};
    if (sigaltstack(nullptr, &present) != 0 || (present.ss_flags & SS_DISABLE) == 0) return;
    memory_ = std::make_unique_for_overwrite<Memory>();
    stack_t spare{};
    spare.ss_sp = memory_->data();
    spare.ss_size = memory_->size();
    sigaltstack(&spare, nullptr);
  }
  ~SpareStack() {
    stack_t none{};
    none.ss_flags = SS_DISABLE;
    if (memory_) sigaltstack(&none, nullptr);
  }
  SpareStack(const SpareStack&) = delete;
  SpareStack& operator=(const SpareStack&) = delete;

 private:
  using Memory = std::array<std::byte, std::size_t{128} << 10>;

  std::unique_ptr<Memory> memory_;
};

void write_once(int descriptor, std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(descriptor, text.data(), text.size());
}

}  // namespace

void report_crashes(CrashReporter reporter) {
  if (std::exchange(crash_reporter, reporter) != nullptr) return;
  struct sigaction action{};
  action.sa_handler = on_fatal_signal;
  action.sa_flags = SA_ONSTACK;
  for (FatalSignal& fatal : fatal_signals) sigaction(fatal.number, &action, &fatal.before);
}

void reserve_stack_for_crashes() { thread_local const SpareStack stack; }

void append_while_crashing(const std::filesystem::path& file, std::string_view text) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (descriptor < 0) return;
  write_once(descriptor, text);
  close(descriptor);
}

void print_while_crashing(std::string_view text) { write_once(STDERR_FILENO, text); }

}  // namespace tickhall::detail
