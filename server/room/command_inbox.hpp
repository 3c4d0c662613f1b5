// One client's commands, from their arrival to the tick that takes them.
#pragma once

#include <deque>
#include <optional>

#include "protocol/messages.hpp"

namespace tickhall::detail {

class Simulation;

class CommandInbox {
 public:
  explicit CommandInbox(const Simulation& simulation);

  /// Returns the ending that it earns if it does not fit the game's schema, or the window is full.
  std::optional<Ending> receive(SentCommand command);

  /// Earns one tick's share of the rate.
  void tick();
  /// The oldest, if the rate allows one more.
  std::optional<SentCommand> take();

 private:
  const Simulation& simulation_;
  std::deque<SentCommand> waiting_;
  std::int64_t credit_;  ///< A command costs as much as there are ticks in a second.
};

}  // namespace tickhall::detail
