// Turns the changes that a client sends for one pad into exactly one input for each tick. The room goes by it, and a
// client that predicts does the same.
#pragma once

#include <array>
#include <cstddef>

#include "protocol/inputs.hpp"

namespace tickhall::detail {

class InputBuffer {
 public:
  static constexpr std::size_t capacity = 64;

  /// A change that is late by more than `stale_after` ticks no longer gets a tick of its own.
  explicit InputBuffer(int stale_after = 60) : stale_after_(stale_after) {}

  /// In order of sequence, each once. Past the capacity, the oldest waiting change takes effect early.
  void push(const PadChange& change);
  /// Applies the changes that are due, up to one that would hide a press or a release from the game.
  PadState take(Tick tick);
  /// The view age of a change that the latest take() applied.
  std::optional<std::uint8_t> view_age() const { return view_age_; }
  /// What goes with the latest take().
  const std::optional<Glance>& glance() const { return glance_; }

 private:
  void apply_oldest();

  std::size_t count_ = 0;
  PadState pad_;
  std::optional<Glance> glance_;
  std::optional<std::uint8_t> view_age_;
  int stale_after_;
  /// Oldest first. Few ever wait, so moving them up touches less memory than a ring would.
  std::array<PadChange, capacity> waiting_{};
};

}  // namespace tickhall::detail
