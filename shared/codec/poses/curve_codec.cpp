#include "codec/poses/curve_codec.hpp"

#include <algorithm>
#include <tuple>

#include "base/wide.hpp"
#include "codec/numbers.hpp"

namespace tickhall::detail::codec {
namespace {

constexpr std::uint32_t rows_sampled = 32;
/// Fewer rows share no centre worth speaking of.
constexpr std::uint32_t fewest_rows_for_a_centre = 8;

Lane on_curve(const Lines& lines, std::uint32_t lane, std::uint32_t i, Curve curve) {
  return plus(lines.straight[lane][i], along(curve, lines.bend[lane][i]));
}

/// The curve that continues a parabola exactly.
std::int32_t parabola_of(const PoseGroup& group) {
  const std::int64_t apart = std::max(group.ratios[0] - group.long_ratio, 1);
  return static_cast<std::int32_t>(
      std::min<std::int64_t>(std::int64_t{group.ratios[0] + 4096} * group.long_ratio / (apart * 128), 1024));
}

}  // namespace

CurveFit fit_curve(const PoseGroup& group, const Lines& lines, const GroupLanes& values) {
  const std::uint32_t count = group.members.size();
  const std::uint32_t sampled = std::min(count, rows_sampled);
  std::array<Lane, std::size_t{3} * rows_sampled> errors{};
  std::array<Lane, errors.size()> bends{};
  std::size_t filled = 0;
  for (std::uint32_t lane = 0; lane < 3; ++lane) {
    // What rows have in common goes as their centre, so each is measured from the one before.
    Lane last_error = 0;
    Lane last_bend = 0;
    for (std::uint32_t sample = 0; sample < sampled; ++sample, ++filled) {
      const std::uint32_t i = sample * count / sampled;
      const Lane error = minus(values[group.newer.lanes - 3 + lane][i], lines.straight[lane][i]);
      const Lane bend = lines.bend[lane][i];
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

void write_curved(BitWriter& out, const Lines& lines, Curve curve, const GroupLanes& values, LaneTriple& errors) {
  const auto number = static_cast<std::int32_t>(curve);
  write_integers(out, &number, 1);
  for (std::uint32_t lane = 0; lane < 3; ++lane) {
    run_wide([&, count = lines.count] {
      for (std::uint32_t i = 0; i < count; ++i)
        errors[lane][i] = minus(values[lane][i], on_curve(lines, lane, i, curve));
    });
    write_integers(out, errors[lane].data(), lines.count);
  }
}

void read_curved(BitReader& in, const PoseGroup& group, Strip& strip, LaneTriple& errors) {
  std::int32_t number = 0;
  read_integers(in, &number, 1);
  const std::uint32_t count = group.members.size();
  Lines lines;
  draw_vectors(group, lines);
  LaneBuffer values;
  for (std::uint32_t lane = 0; lane < 3; ++lane) {
    read_integers(in, errors[lane].data(), count);
    run_wide([&] {
      for (std::uint32_t i = 0; i < count; ++i)
        values[i] = plus(errors[lane][i], on_curve(lines, lane, i, Curve{number}));
    });
    group.members.own().scatter(values.data(), strip.lane(lane));
  }
}

}  // namespace tickhall::detail::codec
