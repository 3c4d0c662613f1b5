// Codes places and orientations that have three baselines. Among colliding bodies, neighbouring rows err by nothing or
// by hundreds of steps, so each error gets a code of its own, which both sides choose from what they already know.
#pragma once

#include <array>
#include <cstdint>

#include "codec/bits.hpp"
#include "codec/extrapolation.hpp"
#include "frame/block.hpp"

namespace tickhall::detail::codec {

/// Whether a component is three floats with a precision, or one quaternion.
bool is_pose(const Descriptor& descriptor);

/// Some rows of a pose component, which are in all three of its baselines.
struct PoseGroup {
  const Descriptor& descriptor;
  Group members;
  const Strip& newer;
  const Strip& older;
  const Strip& oldest;
  Ratio ratio;       ///< For `newer` with `older`.
  Ratio long_ratio;  ///< For `newer` with `oldest`.
};

/// One serves the components of a block in turn: a body that was knocked off its path has been set spinning too.
class PoseCoder {
 public:
  void write(BitWriter& out, const PoseGroup& group, const Strip& strip);
  void read(BitReader& in, const PoseGroup& group, Strip& strip);

 private:
  std::array<std::uint8_t, block_rows> carried_{};  ///< By row: the sum of the classes of its last three errors.
};

}  // namespace tickhall::detail::codec
