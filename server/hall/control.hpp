// How other threads (HTTP, Agones) reach the network thread's things.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>

#include "hall/hall.hpp"
#include "transport/gateway.hpp"

namespace tickhall::detail {

class ServerControl {
 public:
  using Post = std::function<void(std::function<void()>)>;

  /// A loop or a busy room that makes no progress for this long has stalled.
  static constexpr std::chrono::seconds loop_stall{2};
  static constexpr std::chrono::seconds room_stall{5};
  /// A room that is opening holds no worker, and may be waiting for a slow disk.
  static constexpr std::chrono::seconds opening_stall{60};

  /// `post` runs a function on the network thread. `identity` holds the parts of a report that never change.
  ServerControl(Post post, Hall& hall, Gateway& gateway, ServerReport identity)
      : post_(std::move(post)), hall_(hall), gateway_(gateway), identity_(std::move(identity)) {}

  /// Runs `action(hall, gateway)`, which returns a Result or a Status, on the network thread. It may still run after
  /// this has given up, so it must capture by value.
  template <class Action, class Outcome = std::invoke_result_t<Action, Hall&, Gateway&>>
  Outcome on_loop(Action action) const {
    const auto promise = std::make_shared<std::promise<Outcome>>();
    std::future<Outcome> outcome = promise->get_future();
    post_([this, promise, action = std::move(action)] { promise->set_value(action(hall_, gateway_)); });
    if (wait(outcome, Clock::now() + loop_stall)) return outcome.get();
    return Error{closed_ ? "the server is shutting down" : "the network loop has stalled"};
  }

  /// Waits for what a room was asked.
  Status await(std::future<Status> asked, Duration patience = room_stall) const;

  /// Rooms that do not answer at once appear as they last did.
  Result<ServerReport> survey() const;
  /// The same without asking the rooms, for the network thread itself.
  ServerReport report_here() const;

  Status healthy() const;
  /// Healthy, and taking new players.
  Status ready() const;

  /// Ends all waits, once the loop has stopped.
  void close() { closed_ = true; }

 private:
  template <class Outcome>
  bool wait(const std::future<Outcome>& outcome, Instant deadline) const {
    constexpr std::chrono::milliseconds slice{50};
    while (outcome.wait_until(std::min(deadline, Clock::now() + slice)) != std::future_status::ready) {
      if (closed_ || Clock::now() >= deadline) return false;
    }
    return true;
  }

  Result<Hall::Rooms> rooms() const;
  ServerReport describe_server() const;

  Post post_;
  Hall& hall_;
  Gateway& gateway_;
  const ServerReport identity_;
  const Instant started_ = Clock::now();
  std::atomic<bool> closed_ = false;
};

}  // namespace tickhall::detail
