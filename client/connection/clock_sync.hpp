// The client's two clocks, both in the server's ticks: one ahead, for inputs, and one behind, for display.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/clock.hpp"
#include "protocol/inputs.hpp"

namespace tickhall::detail {

/// The recent measurements of a difference between two clocks.
class OffsetWindow {
 public:
  /// A run of samples further than `break_size` from the rest means that the server stalled or the route changed,
  /// and replaces them.
  explicit OffsetWindow(double break_size) : break_size_(break_size) {}

  void add(double sample);
  bool empty() const { return count_ == 0; }
  /// The 5th, 50th and 95th percentiles.
  double low() const { return low_; }
  double median() const { return median_; }
  double high() const { return high_; }

 private:
  void summarise();

  std::array<double, 128> samples_{};
  std::size_t count_ = 0;
  std::size_t next_ = 0;
  std::size_t outliers_ = 0;
  double break_size_;
  double low_ = 0;
  double median_ = 0;
  double high_ = 0;
};

/// Follows a target by running a little fast or slow, and jumps only when it is far off.
class SteeredClock {
 public:
  void steer(double local, double target_offset, double jump_beyond);
  std::optional<double> time() const { return time_; }

 private:
  double local_ = 0;
  std::optional<double> time_;
};

class ClockSync {
 public:
  ClockSync(int tick_rate, int snapshot_rate, Instant origin);

  void on_packet_sent(std::uint16_t number, Instant time);
  /// For the first datagram of each tick that is newer than all before it.
  void on_snapshot(Tick tick, Instant arrival);
  void on_receipt(Tick tick, InputReceipt receipt, Instant arrival);
  /// Moves both clocks on. `loss` is the share of datagrams that are lost.
  void advance(Instant now, float loss);

  /// A packet sent now reaches the server just before its clock shows this. Nothing until a receipt has come.
  std::optional<double> input_time() const { return input_.time(); }
  /// Far enough back that the snapshots on both sides have nearly always come. Nothing before the first one.
  std::optional<double> display_time() const { return display_.time(); }

  Seconds tick_length() const { return Seconds(1.0 / tick_rate_); }
  Seconds round_trip() const { return round_trip_; }
  Seconds jitter() const { return (arrivals_.high() - arrivals_.low()) * tick_length(); }
  Seconds interpolation_delay() const;
  Seconds input_buffer() const;

 private:
  struct SentPacket {
    std::uint16_t number = 0;
    std::optional<Instant> time;
  };

  double local_ticks(Instant time) const { return Seconds(time - origin_).count() * tick_rate_; }

  double tick_rate_;
  double snapshot_rate_;
  double snapshot_interval_;
  Instant origin_;
  double local_ = 0;
  std::array<SentPacket, 512> sent_{};
  OffsetWindow arrivals_;    ///< A snapshot's tick, less the local time of its arrival.
  OffsetWindow deliveries_;  ///< The server's time when a packet arrived, less the local time of its sending.
  SteeredClock input_;
  SteeredClock display_;
  Seconds round_trip_{};
};

}  // namespace tickhall::detail
