#include "connection/command_outbox.hpp"

#include <algorithm>

namespace tickhall::detail {

Status CommandOutbox::add(SentCommand command) {
  if (waiting_.size() == capacity) return Error{"too many commands are waiting for the server"};
  waiting_.push_back(std::move(command));
  return {};
}

const SentCommand* CommandOutbox::next() {
  return sent_ < std::min(waiting_.size(), command_window) ? &waiting_[sent_++] : nullptr;
}

void CommandOutbox::drop(std::size_t count) {
  waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(count));
  sent_ -= count;
}

Status CommandOutbox::acknowledge(std::uint32_t taken) {
  if (taken - taken_ > sent_) return Error{"a receipt counts commands that were never sent"};
  drop(taken - taken_);
  taken_ = taken;
  return {};
}

void CommandOutbox::resume(std::optional<std::uint32_t> taken) {
  // A room that has gone back to a save counts fewer than before. Then it has none of those that were under way.
  const std::int32_t more = taken ? static_cast<std::int32_t>(*taken - taken_) : static_cast<std::int32_t>(sent_);
  drop(std::min<std::size_t>(std::max(more, 0), sent_));
  sent_ = 0;
  taken_ = taken.value_or(0);
}

}  // namespace tickhall::detail
