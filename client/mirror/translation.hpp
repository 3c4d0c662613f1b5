// Fills this build's struct from the lanes of another build's version of the same component.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "schema/lanes.hpp"

namespace tickhall::detail::codec {

/// Leaves are matched by path. One that either side lacks, or whose types cannot be reconciled, is left alone.
class Translation {
 public:
  /// The usual blended leaf: a float with a precision.
  struct Step {
    std::uint32_t lane = 0;
    std::uint32_t offset = 0;
    double precision = 0;

    float between(double from, double to, double share) const {
      return static_cast<float>((from + (to - from) * share) * precision);
    }
  };

  Translation(const Descriptor& remote, const Descriptor& local);

  /// For blending in bulk. Empty unless they are all of the blended leaves.
  std::span<const Step> only_steps() const { return blended_.empty() ? steps_ : std::span<const Step>(); }

  /// Whether any leaf is blended, and whether any is not.
  bool blends() const { return !steps_.empty() || !blended_.empty(); }
  bool snaps() const { return snaps_; }

  void read(const Lane* lanes, std::size_t stride, std::byte* component) const;

  /// Writes the blended leaves as they are `share` of the way from one value to another, which may be outside 0 to 1.
  /// Returns whether that changed anything.
  bool blend(const Lane* from, std::size_t from_stride, const Lane* to, std::size_t to_stride, double share,
             std::byte* component) const {
    std::uint32_t differences = 0;
    for (const Step& step : steps_) {
      const float value = step.between(from[step.lane * from_stride], to[step.lane * to_stride], share);
      float& field = *reinterpret_cast<float*>(component + step.offset);
      differences |= field != value ? 1 : 0;
      field = value;
    }
    return (!blended_.empty() && blend_others(from, from_stride, to, to_stride, share, component)) || differences != 0;
  }

 private:
  /// The local leaf, with the remote one's lanes and precision.
  struct Pair {
    Leaf leaf;
    std::uint32_t remote_lanes = 0;
  };

  bool blend_others(const Lane* from, std::size_t from_stride, const Lane* to, std::size_t to_stride, double share,
                    std::byte* component) const;

  std::vector<Pair> pairs_;
  std::vector<Step> steps_;
  std::vector<std::size_t> blended_;  ///< Into `pairs_`: those blended leaves that are not steps.
  bool snaps_ = false;
};

}  // namespace tickhall::detail::codec
