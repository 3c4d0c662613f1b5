// Where the baselines of some places or orientations lead.
#pragma once

#include <array>
#include <cstdint>

#include "codec/extrapolation.hpp"
#include "codec/poses/pose_model.hpp"
#include "frame/block.hpp"

namespace tickhall::detail::codec {

/// Whether a component is three floats with a precision, or one quaternion.
bool is_pose(const Descriptor& descriptor);

/// Some rows of a pose component, which are in all of its baselines.
struct PoseGroup {
  const Descriptor& descriptor;
  Group members;
  const Strip& newer;
  const Strip& older;
  const Strip* oldest;  ///< Null if there are only two.
  /// By row, for `newer` with `older`. With three baselines there is one for all.
  const Ratio* ratios;
  Ratio long_ratio;  ///< For `newer` with `oldest`.
  PoseBaselines kind;
};

/// A group's lanes in one strip.
class GroupLanes {
 public:
  GroupLanes(const Strip& strip, const Group& group) {
    const Selection selection = group.in(&strip);
    for (std::uint32_t lane = 0; lane < strip.lanes; ++lane) {
      lanes_[lane] = selection.gather(strip.lane(lane), scratch_[lane].data());
    }
  }
  GroupLanes(const GroupLanes&) = delete;
  GroupLanes& operator=(const GroupLanes&) = delete;

  const Lane* operator[](std::uint32_t lane) const { return lanes_[lane]; }
  RotationLanes rotation(std::uint32_t i) const { return {lanes_[0][i], lanes_[1][i], lanes_[2][i], lanes_[3][i]}; }

 private:
  std::array<const Lane*, 4> lanes_{};
  std::array<LaneBuffer, 4> scratch_;
};

using LaneTriple = std::array<LaneBuffer, 3>;

/// For each of three lanes and `count` rows.
struct Lines {
  std::uint32_t count = 0;
  LaneTriple straight;  ///< The newer and the older baseline, continued.
  LaneTriple travel;    ///< How far that is from the newer.
  LaneTriple bend;      ///< How far it is from the newer and the oldest, continued. 0 without an oldest.
};

/// How much of the bend is added to the straight line, in 32nds.
enum class Curve : std::int32_t {};

inline Lane along(Curve curve, Lane bend) {
  return static_cast<Lane>(static_cast<std::uint32_t>(bend) * static_cast<std::uint32_t>(curve) + 16) >> 5;
}

void draw_vectors(const PoseGroup& group, Lines& lines);

/// A rotation's lanes depend on which of its parts is largest, and that is coded by where its turn leads.
class Turns {
 public:
  explicit Turns(const PoseGroup& group);

  const RotationParts& continued(std::uint32_t i) const { return turns_[i].from_short; }
  void draw(const Lane* largest, Lines& lines) const;

 private:
  struct Row {
    RotationParts newer;
    RotationParts from_short;
    RotationParts from_long;
  };

  std::uint32_t count_;
  std::array<Row, block_rows> turns_;
};

}  // namespace tickhall::detail::codec
