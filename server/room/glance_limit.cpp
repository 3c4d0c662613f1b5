#include "room/glance_limit.hpp"

#include <algorithm>

namespace tickhall::detail {
namespace {

/// A client's buffers, when they cover two lost datagrams in a row each way, and the frame that its player reacted to.
constexpr double buffered_snapshots = 3;
constexpr double buffered_ticks = 3.5;
constexpr Seconds slow_frame{0.035};

/// Its own avatar is shown a frame before the input's tick, which a late input may have missed by a few more.
constexpr Seconds longest_own_age{0.1};
constexpr Seconds longest_extrapolation{0.1};

}  // namespace

Glance bounded(const Glance& claim, Tick tick, int tick_rate, const LinkMeasures& link) {
  constexpr std::int64_t unit = Glance::units_per_tick;
  const auto units = [&](Seconds time) { return static_cast<std::int64_t>(time.count() * tick_rate * unit); };
  const Seconds explained = link.slow_round_trip + link.snapshot_interval * buffered_snapshots +
                            Seconds(buffered_ticks / tick_rate) + slow_frame;
  // All that follows is in units from `tick`.
  const std::int64_t oldest =
      -std::min(units(link.rationed ? longest_rewind : std::min(explained, longest_rewind)),
                std::min<std::int64_t>(tick.value - std::int64_t{1}, Glance::most_ticks_back) * unit);
  const std::int64_t shift = (Tick{claim.tick} - tick) * unit;
  const auto between = [&](std::int64_t claimed, std::int64_t low, std::int64_t high) {
    return static_cast<std::int16_t>(std::clamp(claimed + shift, std::min(low, high), high));
  };

  Glance glance{tick.value, between(claim.moment, oldest, 0),
                between(claim.own_moment, std::max(oldest, -units(longest_own_age) - unit), 0), claim.target};
  std::int64_t refused = glance.moment - (claim.moment + shift);
  if (claim.target != 0) {
    const std::int64_t oldest_tick = oldest / unit * unit;
    glance.target_from = static_cast<std::int16_t>(between(claim.target_from, oldest_tick, 0) / unit * unit);
    glance.target_to = static_cast<std::int16_t>(between(claim.target_to, oldest_tick, 0) / unit * unit);
    const auto [first, last] = std::minmax(glance.target_from, glance.target_to);
    glance.target_moment =
        between(claim.target_moment, first, std::min<std::int64_t>(last + units(longest_extrapolation), 0));
    refused = std::max(refused, oldest - (claim.target_moment + shift));
  }
  glance.refused = static_cast<std::int16_t>(std::clamp<std::int64_t>(refused, 0, INT16_MAX));
  return glance;
}

}  // namespace tickhall::detail
