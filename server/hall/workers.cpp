#include "hall/workers.hpp"

#include <algorithm>
#include <thread>
#include <vector>

#include <boost/asio/basic_waitable_timer.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>

#include "platform/platform.hpp"
#include "transport/asio.hpp"

namespace tickhall::detail {

struct Workers::State {
  asio::io_context context;
  asio::executor_work_guard<asio::io_context::executor_type> keep_running{context.get_executor()};
  std::vector<std::thread> threads;
};

Workers::Workers(int threads) : state_(std::make_unique<State>()) {
  if (threads == 0) threads = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 2, 64);
  for (int index = 0; index < threads; ++index) add_thread();
}

void Workers::add_thread() {
  state_->threads.emplace_back([&context = state_->context] {
    name_this_thread("rooms");
    context.run();
  });
}

Workers::~Workers() { join(); }

void Workers::join() {
  state_->context.stop();
  for (std::thread& thread : state_->threads) thread.join();
  state_->threads.clear();
}

struct Alarm::State {
  explicit State(asio::io_context& context) : timer(context) {}

  asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, asio::io_context::executor_type> timer;
};

Alarm::Alarm(Workers& workers) : state_(std::make_unique<State>(workers.state_->context)) {}

Alarm::~Alarm() = default;

void Alarm::set(Instant when, std::shared_ptr<Job> job) {
  state_->timer.expires_at(when);
  state_->timer.async_wait([job = std::move(job)](const boost::system::error_code&) { job->run(); });
}

}  // namespace tickhall::detail
