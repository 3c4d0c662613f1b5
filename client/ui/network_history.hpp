// The last few seconds of a connection's figures, for the network graph.
#pragma once

#include <deque>

#include <tickhall/client.hpp>

namespace tickhall::detail {

struct NetworkSample {
  float round_trip_ms = 0;
  float delay_ms = 0;
  float loss_percent = 0;
  float kilobits_in = 0;  ///< A second, of UDP payload.
  float kilobits_out = 0;
  bool starved = false;  ///< A frame had to show a time past the newest snapshot.
};

class NetworkHistory {
 public:
  static constexpr float interval = 0.2F;
  static constexpr std::size_t capacity = 75;

  /// Call once a frame.
  void record(const NetworkStats& stats, float seconds);

  /// Oldest first.
  const std::deque<NetworkSample>& samples() const { return samples_; }
  const NetworkStats& latest() const { return sampled_; }

 private:
  std::deque<NetworkSample> samples_;
  NetworkStats sampled_;
  bool started_ = false;
  float elapsed_ = 0;
};

}  // namespace tickhall::detail
