// A signal handler may do next to nothing, so it writes to a pipe that a thread reads.
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <unistd.h>

#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

enum class PipeWord : std::uint8_t { stop_requested, stop_listening };

/// Never closed, because a handler may still be running on another thread.
struct SignalPipe {
  int reading = -1;
  int writing = -1;
} signal_pipe;

void tell_listener(PipeWord word) {
  const int interrupted_errno = errno;
  [[maybe_unused]] const ssize_t written = write(signal_pipe.writing, &word, sizeof word);
  errno = interrupted_errno;
}

void open_signal_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "cannot listen for signals");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  signal_pipe = {ends[0], ends[1]};
}

}  // namespace

struct StopRequests::State {
  std::thread listener;
  std::vector<int> signals{SIGTERM, SIGINT};
};

StopRequests::StopRequests(std::function<void()> action) : state_(std::make_unique<State>()) {
  if (signal_pipe.reading < 0) open_signal_pipe();
  state_->listener = std::thread([action = std::move(action)] {
    for (PipeWord word{}; word != PipeWord::stop_listening;) {
      if (read(signal_pipe.reading, &word, sizeof word) > 0 && word == PipeWord::stop_requested) action();
    }
  });
  struct sigaction hang_up{};
  if (sigaction(SIGHUP, nullptr, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) state_->signals.push_back(SIGHUP);
  for (const int number : state_->signals) std::signal(number, [](int) { tell_listener(PipeWord::stop_requested); });
}

StopRequests::~StopRequests() {
  for (const int number : state_->signals) std::signal(number, SIG_DFL);
  tell_listener(PipeWord::stop_listening);
  state_->listener.join();
}

}  // namespace tickhall::detail
