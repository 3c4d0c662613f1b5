// Codes places that have three baselines and move in smooth curves, by going on with each one's own acceleration.
#pragma once

#include "codec/pose_codec.hpp"

namespace tickhall::detail::codec {

/// How much of the short baselines' lead over the long ones is added to the guess, in 32nds. With 0 it is a straight
/// line.
enum class Curve : std::int32_t {};

struct CurveFit {
  Curve curve{};
  /// About how many eighths of a bit that saves on each value, against a straight line.
  int saving = 0;
};

/// From a sample of the group's rows. The component has three lanes.
CurveFit fit_curve(const PoseGroup& group, const Strip& strip);

void write_curved(BitWriter& out, const PoseGroup& group, Curve curve, const Strip& strip);
void read_curved(BitReader& in, const PoseGroup& group, Strip& strip);

}  // namespace tickhall::detail::codec
