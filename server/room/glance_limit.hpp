// Holds what a client says it was looking at to what its link explains.
#pragma once

#include <tickhall/tick.hpp>

#include "base/clock.hpp"
#include "base/glance.hpp"

namespace tickhall::detail {

/// No shot goes further back, whatever the link.
inline constexpr Seconds longest_rewind{0.5};

struct LinkMeasures {
  /// The round trip, with four times its deviation.
  Seconds slow_round_trip{};
  Seconds snapshot_interval{};
  /// Its budget holds entities back, so it shows those later than the rest.
  bool rationed = false;
};

/// For an input that is applied in `tick`.
Glance bounded(const Glance& claim, Tick tick, int tick_rate, const LinkMeasures& link);

}  // namespace tickhall::detail
