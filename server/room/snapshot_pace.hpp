// Which of a room's snapshots one client is sent.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/clock.hpp"
#include "protocol/inputs.hpp"

namespace tickhall::detail {

/// Late acknowledgements make snapshots larger, which would make them later still. So a client whose acknowledgements
/// queue is sent fewer, as are all those of a strained room.
class SnapshotPace {
 public:
  /// Clients of different `phase` take their turns apart.
  SnapshotPace(int snapshot_rate, std::uint32_t phase)
      : longest_(std::clamp(snapshot_rate / fewest_a_second, 1, InputReceipt::longest_stride)), phase_(phase) {}

  void note_queueing(Duration queueing, Instant now) {
    const auto wanted = static_cast<int>(std::min<Duration::rep>(1 + queueing / queueing_for_a_step, longest_));
    if (wanted < own_ && now < held_until_) return;
    own_ = std::max(wanted, own_ - 1);
    held_until_ = now + between_steps_back;
  }
  void set_room_stride(int stride) { shared_ = std::min(stride, longest_); }

  /// It is sent one in this many.
  int stride() const { return std::max(own_, shared_); }
  /// Whether that is for a reason of its own.
  bool slow() const { return own_ > shared_; }

  /// Call it once for each of the room's snapshots, with its number.
  bool takes(std::int64_t snapshot) {
    // A change of stride moves the turns, and must not make a longer gap.
    if ((snapshot + phase_) % stride() != 0 && ++missed_ < stride()) return false;
    missed_ = 0;
    return true;
  }

 private:
  static constexpr int fewest_a_second = 10;
  static constexpr std::chrono::milliseconds queueing_for_a_step{120};
  static constexpr std::chrono::seconds between_steps_back{1};

  int longest_;
  std::uint32_t phase_;
  int own_ = 1;
  int shared_ = 1;
  int missed_ = 0;
  Instant held_until_;
};

}  // namespace tickhall::detail
