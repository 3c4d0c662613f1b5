#include "codec/curve_codec.hpp"

#include <algorithm>
#include <tuple>

#include "base/wide.hpp"
#include "codec/numbers.hpp"
#include "codec/pose_model.hpp"

namespace tickhall::detail::codec {
namespace {

constexpr std::uint32_t rows_sampled = 24;
/// Fewer rows share no centre worth speaking of.
constexpr std::uint32_t fewest_rows_for_a_centre = 8;

Lane along(Curve curve, Lane bend) {
  return static_cast<Lane>(static_cast<std::uint32_t>(bend) * static_cast<std::uint32_t>(curve) + 16) >> 5;
}

/// One lane of a group's baselines.
class CurveLane {
 public:
  CurveLane(const PoseGroup& group, std::uint32_t lane)
      : ratio_(group.ratio),
        long_ratio_(group.long_ratio),
        newer_(group.members.in(&group.newer).gather(group.newer.lane(lane), scratch_[0].data())),
        older_(group.members.in(&group.older).gather(group.older.lane(lane), scratch_[1].data())),
        oldest_(group.members.in(&group.oldest).gather(group.oldest.lane(lane), scratch_[2].data())) {}
  CurveLane(const CurveLane&) = delete;
  CurveLane& operator=(const CurveLane&) = delete;

  Lane straight(std::uint32_t i) const { return extrapolate(newer_[i], older_[i], ratio_); }
  Lane bend(std::uint32_t i) const { return minus(straight(i), extrapolate(newer_[i], oldest_[i], long_ratio_)); }
  Lane guess(std::uint32_t i, Curve curve) const { return plus(straight(i), along(curve, bend(i))); }

 private:
  std::array<LaneBuffer, 3> scratch_;
  Ratio ratio_;
  Ratio long_ratio_;
  const Lane* newer_;
  const Lane* older_;
  const Lane* oldest_;
};

/// The curve that continues a parabola exactly.
std::int32_t parabola_of(const PoseGroup& group) {
  const std::int64_t apart = std::max(group.ratio - group.long_ratio, 1);
  return static_cast<std::int32_t>(
      std::min<std::int64_t>(std::int64_t{group.ratio + 4096} * group.long_ratio / (apart * 128), 1024));
}

}  // namespace

CurveFit fit_curve(const PoseGroup& group, const Strip& strip) {
  const std::uint32_t count = group.members.size();
  const std::uint32_t sampled = std::min(count, rows_sampled);
  std::array<Lane, std::size_t{3} * rows_sampled> errors{};
  std::array<Lane, errors.size()> bends{};
  LaneBuffer scratch;
  std::size_t filled = 0;
  for (std::uint32_t lane = 0; lane < 3; ++lane) {
    const CurveLane baselines(group, lane);
    const Lane* const values = group.members.own().gather(strip.lane(lane), scratch.data());
    // What rows have in common goes as their centre, so each is measured from the one before.
    Lane last_error = 0;
    Lane last_bend = 0;
    for (std::uint32_t sample = 0; sample < sampled; ++sample, ++filled) {
      const std::uint32_t i = sample * count / sampled;
      const Lane error = minus(values[i], baselines.straight(i));
      const Lane bend = baselines.bend(i);
      if (count >= fewest_rows_for_a_centre && sample == 0) std::tie(last_error, last_bend) = std::pair(error, bend);
      errors[filled] = minus(error, last_error);
      bends[filled] = minus(bend, last_bend);
      if (count >= fewest_rows_for_a_centre) std::tie(last_error, last_bend) = std::pair(error, bend);
    }
  }
  const auto half_bits = [&](Curve curve) {
    int sum = 0;
    run_wide([&] {
      for (std::size_t i = 0; i < errors.size(); ++i)
        sum += class_of(static_cast<Lane>(magnitude(minus(errors[i], along(curve, bends[i]))) & INT32_MAX));
    });
    return sum;
  };
  const int straight = half_bits(Curve{});
  Curve best{};
  int least = straight;
  // Less than a parabola suits an acceleration that fades. Below 0 it averages rounding noise away, and -32 is the
  // line of the long baselines.
  const std::int32_t parabola = parabola_of(group);
  for (const std::int32_t number :
       {-32, -16, parabola / 4, parabola / 2, parabola * 11 / 16, parabola * 7 / 8, parabola}) {
    if (const int cost = half_bits(Curve{number}); cost < least) std::tie(best, least) = std::pair(Curve{number}, cost);
  }
  return {best, 4 * (straight - least) / static_cast<int>(filled)};
}

void write_curved(BitWriter& out, const PoseGroup& group, Curve curve, const Strip& strip) {
  const auto number = static_cast<std::int32_t>(curve);
  write_integers(out, &number, 1);
  const std::uint32_t count = group.members.size();
  LaneBuffer scratch;
  LaneBuffer errors;
  for (std::uint32_t lane = 0; lane < 3; ++lane) {
    const CurveLane baselines(group, lane);
    const Lane* const values = group.members.own().gather(strip.lane(lane), scratch.data());
    run_wide([&] {
      for (std::uint32_t i = 0; i < count; ++i) errors[i] = minus(values[i], baselines.guess(i, curve));
    });
    write_integers(out, errors.data(), count);
  }
}

void read_curved(BitReader& in, const PoseGroup& group, Strip& strip) {
  std::int32_t number = 0;
  read_integers(in, &number, 1);
  const std::uint32_t count = group.members.size();
  LaneBuffer values;
  for (std::uint32_t lane = 0; lane < 3; ++lane) {
    const CurveLane baselines(group, lane);
    read_integers(in, values.data(), count);
    run_wide([&] {
      for (std::uint32_t i = 0; i < count; ++i) values[i] = plus(values[i], baselines.guess(i, Curve{number}));
    });
    group.members.own().scatter(values.data(), strip.lane(lane));
  }
}

}  // namespace tickhall::detail::codec
