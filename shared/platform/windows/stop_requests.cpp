// The console's events and other processes all set one named event, which a thread waits for.
#include <array>
#include <atomic>
#include <thread>

#include "platform/platform.hpp"
#include "platform/windows/handles.hpp"

namespace tickhall::detail {
namespace {

/// Windows calls it on a thread of its own.
BOOL WINAPI on_console_event(DWORD kind) {
  const OwnedHandle requested(OpenEventA(EVENT_MODIFY_STATE, FALSE, stop_event_name(GetCurrentProcessId()).c_str()));
  if (!requested || SetEvent(requested.get()) == 0) return FALSE;
  // After a close, a log-off or a shutdown, the process is ended as soon as this returns. Its own exit ends the wait.
  if (kind != CTRL_C_EVENT && kind != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

struct StopRequests::State {
  OwnedHandle requested{CreateEventA(nullptr, FALSE, FALSE, stop_event_name(GetCurrentProcessId()).c_str())};
  OwnedHandle finished{CreateEventA(nullptr, FALSE, FALSE, nullptr)};
  std::thread listener;
};

StopRequests::StopRequests(std::function<void()> action) : state_(std::make_unique<State>()) {
  const std::array events{state_->finished.get(), state_->requested.get()};
  state_->listener = std::thread([events, action = std::move(action)] {
    while (WaitForMultipleObjects(events.size(), events.data(), FALSE, INFINITE) == WAIT_OBJECT_0 + 1) action();
  });
  SetConsoleCtrlHandler(on_console_event, TRUE);
}

// The handler stays: removing it would wait for one that is holding off the end. Without the event it declines.
StopRequests::~StopRequests() {
  SetEvent(state_->finished.get());
  state_->listener.join();
}

}  // namespace tickhall::detail
