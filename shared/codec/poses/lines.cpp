#include "codec/poses/lines.hpp"

#include <algorithm>

#include "base/wide.hpp"

namespace tickhall::detail::codec {
namespace {

const Ratio* ratios_of(const PoseGroup& group, LaneBuffer& scratch) {
  if (group.oldest == nullptr) return Selection(Mask::all(), group.members.rows()).gather(group.ratios, scratch.data());
  std::fill_n(scratch.begin(), group.members.size(), group.ratios[0]);
  return scratch.data();
}

}  // namespace

bool is_pose(const Descriptor& descriptor) {
  if (descriptor.leaves.size() == 1) return descriptor.leaves[0].field.type == FieldType::quaternion;
  return descriptor.leaves.size() == 3 && descriptor.lanes == 3 &&
         std::ranges::all_of(descriptor.leaves, [](const Leaf& leaf) { return leaf.field.precision > 0; });
}

void draw_vectors(const PoseGroup& group, Lines& lines) {
  run_wide([&] {
    const std::uint32_t count = lines.count = group.members.size();
    const GroupLanes newer(group.newer, group.members);
    const GroupLanes older(group.older, group.members);
    LaneBuffer scratch;
    const Ratio* const ratios = ratios_of(group, scratch);
    for (std::uint32_t lane = 0; lane < 3; ++lane) {
      for (std::uint32_t i = 0; i < count; ++i) {
        lines.straight[lane][i] = extrapolate(newer[lane][i], older[lane][i], ratios[i]);
        lines.travel[lane][i] = minus(lines.straight[lane][i], newer[lane][i]);
      }
    }
    if (group.oldest == nullptr) {
      for (LaneBuffer& bends : lines.bend) std::fill_n(bends.begin(), count, 0);
      return;
    }
    const GroupLanes oldest(*group.oldest, group.members);
    const Ratio long_ratio = group.long_ratio;
    for (std::uint32_t lane = 0; lane < 3; ++lane) {
      for (std::uint32_t i = 0; i < count; ++i)
        lines.bend[lane][i] = minus(lines.straight[lane][i], extrapolate(newer[lane][i], oldest[lane][i], long_ratio));
    }
  });
}

Turns::Turns(const PoseGroup& group) : count_(group.members.size()) {
  const GroupLanes newer(group.newer, group.members);
  const GroupLanes older(group.older, group.members);
  const GroupLanes oldest(group.oldest != nullptr ? *group.oldest : group.older, group.members);
  LaneBuffer scratch;
  const Ratio* const ratios = ratios_of(group, scratch);
  for (std::uint32_t i = 0; i < count_; ++i) {
    const Turn turn(newer.rotation(i), group.descriptor.leaves[0].field.bits);
    const RotationParts from_short = turn.continued(older.rotation(i), ratios[i]);
    turns_[i] = {turn.parts(), from_short,
                 group.oldest != nullptr ? turn.continued(oldest.rotation(i), group.long_ratio) : from_short};
  }
}

void Turns::draw(const Lane* largest, Lines& lines) const {
  lines.count = count_;
  for (Lane lane = 0; lane < 3; ++lane) {
    for (std::uint32_t i = 0; i < count_; ++i) {
      const Row& row = turns_[i];
      const Lane sign = row.from_short[largest[i]];
      const Lane part = lane + (lane >= largest[i] ? 1 : 0);
      lines.straight[lane][i] = with_sign(row.from_short[part], sign);
      lines.travel[lane][i] = with_sign(minus(row.from_short[part], row.newer[part]), sign);
      lines.bend[lane][i] = with_sign(minus(row.from_short[part], row.from_long[part]), sign);
    }
  }
}

}  // namespace tickhall::detail::codec
