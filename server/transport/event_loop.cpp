#include "transport/event_loop.hpp"

#include <array>
#include <atomic>
#include <list>

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>

#include <tickhall/error.hpp>

namespace tickhall::detail {
namespace {

/// Room for the one wake that can be under way. Otherwise each would be allocated on a room's thread and freed on the
/// loop's, past Asio's recycling.
struct alignas(std::max_align_t) WakeSpace {
  std::array<std::byte, 256> bytes;
};

template <class T>
struct WakeAllocator {
  using value_type = T;

  explicit WakeAllocator(WakeSpace& only) : space(&only) {}
  template <class Other>
  explicit(false) WakeAllocator(const WakeAllocator<Other>& other) : space(other.space) {}

  T* allocate(std::size_t count) {
    invariant(count * sizeof(T) <= sizeof(WakeSpace), "a wake fits its space");
    return reinterpret_cast<T*>(space);
  }
  void deallocate(T* /*memory*/, std::size_t /*count*/) {}
  friend bool operator==(WakeAllocator, WakeAllocator) = default;

  WakeSpace* space;
};

}  // namespace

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

  struct Wake {
    using allocator_type = WakeAllocator<std::byte>;

    allocator_type get_allocator() const { return allocator_type(state->wake_space); }

    /// Asio is done with the space before it calls this.
    void operator()() const {
      state->waking.exchange(false);
      state->wake_action();
    }

    State* state;
  };

  WakeSpace wake_space;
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
  if (!state_->waking.exchange(true)) asio::post(state_->context, State::Wake{state_.get()});
}

void EventLoop::post(Action action) { asio::post(state_->context, std::move(action)); }

void EventLoop::run() { state_->context.run(); }

void EventLoop::stop() { state_->context.stop(); }

}  // namespace tickhall::detail
