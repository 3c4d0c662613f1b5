#include "connection/clock_sync.hpp"

#include <algorithm>
#include <cmath>

namespace tickhall::detail {
namespace {

/// How much faster or slower than real time a clock may run. More than this shows as uneven motion.
constexpr double max_slew = 0.1;
/// Seconds of error beyond which catching up gently would take too long.
constexpr double jump_seconds = 0.25;
/// Ticks kept in hand on both clocks, for uneven frames and for a snapshot's later datagrams.
constexpr double safety_ticks = 0.5;
constexpr std::size_t outliers_for_break = 8;

/// How many datagrams in a row to allow for, so that a longer run of losses comes less than once in 200.
int losses_to_cover(float loss) {
  int covered = 0;
  for (float chance = loss; chance > 0.005F && covered < 3; ++covered) chance *= loss;
  return covered;
}

}  // namespace

void OffsetWindow::add(double sample) {
  outliers_ = count_ > 0 && std::abs(sample - median_) > break_size_ ? outliers_ + 1 : 0;
  if (outliers_ == outliers_for_break) count_ = next_ = outliers_ = 0;
  samples_[next_] = sample;
  next_ = (next_ + 1) % samples_.size();
  count_ = std::min(count_ + 1, samples_.size());
  // Sorting for each sample would be most of what a bot costs.
  if (count_ < 16 || next_ % 8 == 0) summarise();
}

void OffsetWindow::summarise() {
  auto sorted = samples_;
  std::sort(sorted.begin(), sorted.begin() + static_cast<std::ptrdiff_t>(count_));
  low_ = sorted[count_ / 20];
  median_ = sorted[count_ / 2];
  high_ = sorted[count_ - 1 - count_ / 20];
}

void SteeredClock::steer(double local, double target_offset, double jump_beyond) {
  const double target = local + target_offset;
  const double elapsed = std::max(local - local_, 0.0);
  const double coasted = time_ ? *time_ + elapsed : target;
  const double error = target - coasted;
  time_ = std::abs(error) > jump_beyond ? target : coasted + std::clamp(error, -max_slew * elapsed, max_slew * elapsed);
  local_ = local;
}

ClockSync::ClockSync(int tick_rate, int snapshot_rate, Instant origin)
    : tick_rate_(tick_rate),
      snapshot_rate_(snapshot_rate),
      snapshot_interval_(std::ceil(tick_rate_ / snapshot_rate)),
      origin_(origin),
      arrivals_(jump_seconds * tick_rate_),
      deliveries_(jump_seconds * tick_rate_) {}

void ClockSync::on_packet_sent(std::uint16_t number, Instant time) { sent_[number % sent_.size()] = {number, time}; }

void ClockSync::on_snapshot(Tick tick, Instant arrival) { arrivals_.add(tick.value - local_ticks(arrival)); }

void ClockSync::on_receipt(Tick tick, InputReceipt receipt, Instant arrival) {
  snapshot_interval_ = std::ceil(receipt.stride * tick_rate_ / snapshot_rate_);
  SentPacket& packet = sent_[receipt.packet % sent_.size()];
  if (receipt.age == InputReceipt::no_age || packet.number != receipt.packet || !packet.time) return;

  const double age = static_cast<double>(receipt.age) / InputReceipt::age_units_per_tick;
  const Seconds measured = std::max(Seconds(arrival - *packet.time) - age * tick_length(), Seconds(0));
  round_trip_ = deliveries_.empty() ? measured : round_trip_ + (measured - round_trip_) / 16;
  deliveries_.add(tick.value - age - local_ticks(*packet.time));
  packet.time.reset();
}

void ClockSync::advance(Instant now, float loss) {
  local_ = local_ticks(now);
  const int covered = losses_to_cover(loss);
  const double jump_beyond = jump_seconds * tick_rate_ + 3 * snapshot_interval_;
  if (!arrivals_.empty()) {
    display_.steer(local_, arrivals_.low() - (1 + covered) * snapshot_interval_ - safety_ticks, jump_beyond);
  }
  if (!deliveries_.empty()) input_.steer(local_, deliveries_.high() + covered + safety_ticks, jump_beyond);
}

Seconds ClockSync::interpolation_delay() const {
  return display_time() ? (local_ + arrivals_.median() - *display_time()) * tick_length() : Seconds(0);
}

Seconds ClockSync::input_buffer() const {
  // An input is due at the next whole tick, which is half a tick away on average.
  return input_time() ? (*input_time() + 0.5 - local_ - deliveries_.median()) * tick_length() : Seconds(0);
}

}  // namespace tickhall::detail
