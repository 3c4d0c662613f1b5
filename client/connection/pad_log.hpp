// The changes of a client's pads: those that still need sending, and the recent past for prediction.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "protocol/inputs.hpp"

namespace tickhall::detail {

class PadLog {
 public:
  void set(int slot, const PadState& pad);
  const PadState& current(int slot) const { return pads_[static_cast<std::size_t>(slot)]; }

  /// For a new connection, which knows nothing yet: only the pads' present states are kept.
  void restart();

  /// `aimed` is whether the change may be a shot.
  using Glancer = std::function<Glance(int slot, const PadState& pad, bool aimed)>;

  /// Makes the changes since the last call due at `tick`, and lists all that need sending. With `glance` they say what
  /// was being looked at, and then a held control is a change each time.
  void fill(InputPacket& packet, Tick tick, const Glancer& glance = {});
  void acknowledge(std::uint16_t sequence);

  /// Whether a press or a release waits for its first sending.
  bool urgent() const;
  /// Whether the server knows every pad, and none may be acting with what its player sees just then.
  bool settled() const;
  /// Whether every pad is neutral, and the server knows it.
  bool idle() const;

  /// The states that the server should apply in each tick from `first` on.
  void play(int slot, Tick first, std::span<PadState> pads) const;

 private:
  struct Entry {
    PadChange change;
    bool switched = false;  ///< It changed switches_of().
    int sendings = 0;
  };

  bool superseded(std::size_t index) const;
  void thin_out();
  void repeat_held_pads();

  std::array<PadState, max_seats_per_connection> pads_{};
  std::vector<Entry> unacknowledged_;
  std::array<std::deque<PadChange>, max_seats_per_connection> history_;
  std::uint16_t sequence_ = 0;
};

}  // namespace tickhall::detail
