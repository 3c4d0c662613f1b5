// The network thread's Asio loop, with the few kinds of event that a server waits for.
#pragma once

#include <functional>
#include <memory>

#include "base/clock.hpp"
#include "transport/asio.hpp"

namespace tickhall::detail {

class EventLoop {
 public:
  using Action = std::function<void()>;

  EventLoop();
  ~EventLoop();

  asio::io_context& context();

  void after(Duration delay, Action action);
  void every(Duration period, Action action);
  void on_wake(Action action);

  /// Any thread may call these two. Waking allocates nothing, and several wakes may be answered as one.
  void wake();
  void post(Action action);

  void run();
  void stop();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
