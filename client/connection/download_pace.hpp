// How fast a client asks for segments. It gives way as soon as a queue builds anywhere on the path, so that a download
// does not add to the round trips of others who share the server's line or its own.
#pragma once

#include <optional>

#include "base/clock.hpp"

namespace tickhall::detail {

class DownloadPace {
 public:
  /// Call it once a frame, after that frame's arrivals. Returns how many more may be asked for.
  std::size_t allowance(std::size_t in_flight, Instant now);
  void on_asked(std::size_t count) { credit_ -= static_cast<double>(count); }
  void on_arrival(Instant asked, Duration held, Instant now);
  void on_loss() { ++round_.lost; }

  /// After so long a segment counts as lost.
  Seconds patience() const { return patience_; }

 private:
  /// It lasts until something that was asked for in it has come, or has been given up.
  struct Round {
    Instant start;
    std::size_t arrived = 0;
    std::size_t lost = 0;
    std::size_t most_in_flight = 0;
    bool answered = false;
    Seconds least{1e9};
    Seconds longest{0};
  };

  void end_round(Instant now);

  double window_ = 32;
  double credit_ = window_;
  bool starting_ = true;
  /// It has just shrunk, and the next round still shows the window before.
  bool settling_ = false;
  Seconds base_{1e9};
  Seconds round_trip_{0.1};
  Seconds patience_{0.6};
  Round round_;
  std::optional<Instant> last_frame_;
};

}  // namespace tickhall::detail
