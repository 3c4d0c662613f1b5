// Codes places that have three baselines and move in smooth curves, by going on with each one's own acceleration.
#pragma once

#include "codec/bits.hpp"
#include "codec/poses/lines.hpp"

namespace tickhall::detail::codec {

struct CurveFit {
  Curve curve{};
  /// About how many eighths of a bit that saves on each value, against a straight line.
  int saving = 0;

  /// Whether it is worth naming for so many rows, where the other choice saves `rival` on each value.
  bool pays(std::uint32_t rows, int rival) const { return (saving - rival) * 3 * static_cast<int>(rows) > 12 * 8; }
};

/// From a sample of the rows of a group with three baselines.
CurveFit fit_curve(const PoseGroup& group, const Lines& lines, const GroupLanes& values);

/// Both leave what they coded in `errors`.
void write_curved(BitWriter& out, const Lines& lines, Curve curve, const GroupLanes& values, LaneTriple& errors);
void read_curved(BitReader& in, const PoseGroup& group, Strip& strip, LaneTriple& errors);

}  // namespace tickhall::detail::codec
