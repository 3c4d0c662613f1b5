#include "transport/event_loop.hpp"

#include <csignal>
#include <list>

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>
#include <sys/eventfd.h>

namespace tickhall::detail {

struct EventLoop::State {
  using Executor = asio::io_context::executor_type;

  struct Timer {
    asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor> timer;
    Action action;
    bool repeats = false;
  };

  void wait_for(Timer& timer, Duration delay) {
    timer.timer.expires_after(delay);
    timer.timer.async_wait([this, &timer, delay](const std::error_code& cancelled) {
      if (cancelled) return;
      timer.action();
      if (timer.repeats) wait_for(timer, delay);
    });
  }

  void add_timer(Duration delay, Action action, bool repeats) {
    timers.push_back({decltype(Timer::timer)(context), std::move(action), repeats});
    wait_for(timers.back(), delay);
  }

  void wait_for_wake() {
    wakes.async_read_some(asio::buffer(&wake_count, sizeof wake_count),
                          [this](const std::error_code& cancelled, std::size_t) {
                            if (cancelled) return;
                            wake_action();
                            wait_for_wake();
                          });
  }

  asio::io_context context{1};
  asio::basic_signal_set<Executor> signals{context};
  // A posted handler would be allocated on a room's thread and freed on this one, past Asio's recycling.
  const int wake_descriptor = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
  asio::posix::basic_stream_descriptor<Executor> wakes{context, wake_descriptor};
  std::uint64_t wake_count = 0;
  Action wake_action;
  std::list<Timer> timers;
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {}

EventLoop::~EventLoop() = default;

asio::io_context& EventLoop::context() { return state_->context; }

void EventLoop::after(Duration delay, Action action) { state_->add_timer(delay, std::move(action), false); }

void EventLoop::every(Duration period, Action action) { state_->add_timer(period, std::move(action), true); }

void EventLoop::on_signal(Action action) {
  state_->signals.add(SIGTERM);
  state_->signals.add(SIGINT);
  state_->signals.async_wait([action = std::move(action)](const std::error_code& cancelled, int) {
    if (!cancelled) action();
  });
}

void EventLoop::on_wake(Action action) {
  state_->wake_action = std::move(action);
  state_->wait_for_wake();
}

void EventLoop::wake() { eventfd_write(state_->wake_descriptor, 1); }

void EventLoop::post(Action action) { asio::post(state_->context, std::move(action)); }

void EventLoop::run() { state_->context.run(); }

void EventLoop::stop() { state_->context.stop(); }

}  // namespace tickhall::detail
