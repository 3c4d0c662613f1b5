#include "hunt/work/workshop.hpp"

#include <csignal>
#include <thread>

#include <fmt/format.h>

#include "base/text.hpp"
#include "protocol/secrets.hpp"

namespace tickhall::detail {

Workshop::Order::~Order() {
  worker.reset();
  if (files.stem.empty()) return;
  std::error_code ignored;
  for (const auto& file :
       {files.job(), files.outcome(), files.log(), files.last_words(), files.output(), files.errors()})
    std::filesystem::remove(file, ignored);
}

Status Workshop::start(Order& order) const {
  order.files = {settings_.folder / fmt::format("{:016x}", random_number())};
  if (Status written = write_job(order.files, order.job); !written) return written;
  ChildOptions options{.program = settings_.program,
                       .arguments = settings_.arguments,
                       .output = order.files.output(),
                       .errors = order.files.errors()};
  options.arguments.push_back(order.files.stem.string());
  Result<std::unique_ptr<ChildProcess>> worker = ChildProcess::start(options);
  if (!worker)
    return Error{fmt::format("cannot start {}: {}", quote(options.program.generic_string()), worker.error().message)};
  order.worker = *std::move(worker);
  return {};
}

Status Workshop::keep_busy() {
  int busy = 0;
  for (Order& order : orders_) {
    if (Status started = !order.worker && busy < settings_.workers ? start(order) : Status(); !started) return started;
    if (!order.worker) break;
    busy += order.worker->exit_status() ? 0 : 1;
  }
  return {};
}

std::optional<Result<Outcome>> Workshop::next(const std::function<bool()>& gives_up) {
  while (!gives_up()) {
    if (const Status working = keep_busy(); !working) return working.error();
    Order& oldest = orders_.front();
    if (const std::optional<int> status = oldest.worker->exit_status()) {
      // Ctrl+C reaches the workers too, and maybe sooner. That is no crash of the game's.
      if ((*status == 128 + SIGINT || *status == 128 + SIGTERM) && !std::exchange(oldest.interrupted, true)) {
        oldest.worker.reset();
        continue;
      }
      Result<Outcome> outcome = read_outcome(oldest.files, *status);
      orders_.pop_front();
      return outcome;
    }
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
  return std::nullopt;
}

}  // namespace tickhall::detail
