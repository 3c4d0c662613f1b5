#include "ui/network_history.hpp"

namespace tickhall::detail {

void NetworkHistory::record(const NetworkStats& stats, float seconds) {
  // Counting starts at the first call: the assets and the first snapshot would dwarf the rest of the graph.
  if (!started_) {
    started_ = true;
    sampled_ = stats;
    return;
  }
  elapsed_ += seconds;
  if (elapsed_ < interval) return;
  const auto kilobits = [&](std::uint64_t bytes) { return static_cast<float>(bytes) * 8 / 1000 / elapsed_; };
  samples_.push_back({.round_trip_ms = stats.round_trip.count(),
                      .delay_ms = stats.interpolation_delay.count(),
                      .loss_percent = stats.loss * 100,
                      .kilobits_in = kilobits(stats.bytes_received - sampled_.bytes_received),
                      .kilobits_out = kilobits(stats.bytes_sent - sampled_.bytes_sent),
                      .starved = stats.starved_updates > sampled_.starved_updates});
  if (samples_.size() > capacity) samples_.pop_front();
  sampled_ = stats;
  elapsed_ = 0;
}

}  // namespace tickhall::detail
