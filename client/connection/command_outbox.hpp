// A client's commands, from being given until the room has taken them. None is ever taken twice.
#pragma once

#include <deque>
#include <optional>

#include "protocol/messages.hpp"

namespace tickhall::detail {

class CommandOutbox {
 public:
  static constexpr std::size_t capacity = 16'384;

  Status add(SentCommand command);

  /// The next to send, while the window has room.
  const SentCommand* next();

  Status acknowledge(std::uint32_t taken);

  /// For a new connection. If the room cannot say how many it took, those that were under way are given up.
  void resume(std::optional<std::uint32_t> taken);

  std::size_t size() const { return waiting_.size(); }

 private:
  void drop(std::size_t count);

  std::deque<SentCommand> waiting_;
  std::size_t sent_ = 0;     ///< Of those, from the front.
  std::uint32_t taken_ = 0;  ///< The room's count, before the first of those.
};

}  // namespace tickhall::detail
