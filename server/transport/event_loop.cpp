#include "transport/event_loop.hpp"

#include <atomic>
#include <list>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "transport/recycled.hpp"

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
    timer.timer.async_wait(Recycled{[this, &timer, delay](const boost::system::error_code& cancelled) {
      if (cancelled) return;
      timer.action();
      if (timer.repeats) wait_for(timer, delay);
    }});
  }

  void add_timer(Duration delay, Action action, bool repeats) {
    timers.push_back({decltype(Timer::timer)(context), std::move(action), repeats});
    wait_for(timers.back(), delay);
  }

  std::atomic<bool> waking = false;
  asio::io_context context{1};
  asio::executor_work_guard<Executor> keep_running{context.get_executor()};
  Action wake_action;
  std::list<Timer> timers;
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {}

EventLoop::~EventLoop() = default;

asio::io_context& EventLoop::context() { return state_->context; }

void EventLoop::after(Duration delay, Action action) { state_->add_timer(delay, std::move(action), false); }

void EventLoop::every(Duration period, Action action) { state_->add_timer(period, std::move(action), true); }

void EventLoop::on_wake(Action action) { state_->wake_action = std::move(action); }

void EventLoop::wake() {
  if (state_->waking.exchange(true)) return;
  asio::post(state_->context, Recycled{[&state = *state_] {
               state.waking.exchange(false);
               state.wake_action();
             }});
}

void EventLoop::post(Action action) { asio::post(state_->context, std::move(action)); }

void EventLoop::run() { state_->context.run(); }

void EventLoop::stop() { state_->context.stop(); }

}  // namespace tickhall::detail
