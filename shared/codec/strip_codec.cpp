#include "codec/strip_codec.hpp"

#include <algorithm>
#include <cstring>

#include "base/wide.hpp"
#include "codec/numbers.hpp"
#include "codec/palette.hpp"
#include "codec/poses/curve_codec.hpp"

namespace tickhall::detail::codec {
namespace {

/// The guesses for some rows of a strip that all have the same number of baselines.
class Guesser {
 public:
  Guesser(const Group& group, StripBaselines baselines, const Rows& rows)
      : newer_(baselines.newer),
        older_(baselines.older),
        in_newer_(group.in(newer_)),
        in_older_(group.in(older_)),
        count_(group.size()),
        one_ratio_(rows.one_ratio),
        ratios_(rows.ratios.data()) {
    if (older_ != nullptr && !rows.one_ratio)
      ratios_ = Selection(Mask::all(), group.rows()).gather(ratios_, own_ratios_.data());
  }

  bool turns(const Leaf& leaf) const { return newer_ != nullptr && leaf.field.type == FieldType::quaternion; }
  bool has_palette(const Leaf& leaf) const {
    return newer_ != nullptr && (leaf.field.type == FieldType::colour || leaf.field.type == FieldType::asset);
  }

  /// Valid until the next call.
  const Lane* guess(const Leaf& leaf, std::uint32_t lane) {
    static constexpr LaneBuffer zeros{};
    if (newer_ == nullptr) return zeros.data();
    const Lane* const newer = in_newer_.gather(newer_->lane(lane), scratch_[0].data());
    if (older_ == nullptr || leaf.field.precision == 0) return newer;
    const Lane* const older = in_older_.gather(older_->lane(lane), scratch_[1].data());
    extrapolate(newer, older, {ratios_, one_ratio_ ? 1 : count_}, count_, scratch_[2].data());
    return scratch_[2].data();
  }

  /// The guesses for a quaternion's three small parts, given which is largest.
  const std::array<LaneBuffer, 3>& guess_rotation(const Leaf& leaf, const Lane* largest) {
    std::array<LaneBuffer, 8> gathered;
    std::array<const Lane*, 4> newer{};
    std::array<const Lane*, 4> older{};
    for (std::uint32_t i = 0; i < 4; ++i) {
      older[i] = newer[i] = in_newer_.gather(newer_->lane(leaf.first_lane + i), gathered[i].data());
      if (older_ != nullptr) older[i] = in_older_.gather(older_->lane(leaf.first_lane + i), gathered[i + 4].data());
    }
    for (std::uint32_t row = 0; row < count_; ++row) {
      const RotationLanes guess =
          extrapolate_rotation({newer[0][row], newer[1][row], newer[2][row], newer[3][row]},
                               {older[0][row], older[1][row], older[2][row], older[3][row]},
                               older_ != nullptr ? ratios_[one_ratio_ ? 0 : row] : 0, largest[row], leaf.field.bits);
      for (std::uint32_t i = 0; i < 3; ++i) scratch_[i][row] = guess[i + 1];
    }
    return scratch_;
  }

 private:
  const Strip* newer_;
  const Strip* older_;
  Selection in_newer_;
  Selection in_older_;
  std::uint32_t count_;
  bool one_ratio_;
  const Ratio* ratios_;
  LaneBuffer own_ratios_;
  std::array<LaneBuffer, 3> scratch_;
};

/// Walks the lanes in the same way for both directions. `code(lane, guesses, from_palette)` returns that lane's true
/// values.
template <class Code>
void code_lanes(const Descriptor& descriptor, Guesser& guesser, Code code) {
  for (const Leaf& leaf : descriptor.leaves) {
    if (guesser.turns(leaf)) {
      const Lane* const largest = code(leaf.first_lane, guesser.guess(leaf, leaf.first_lane), false);
      const std::array<LaneBuffer, 3>& guesses = guesser.guess_rotation(leaf, largest);
      for (std::uint32_t i = 0; i < 3; ++i) code(leaf.first_lane + 1 + i, guesses[i].data(), false);
      continue;
    }
    for (std::uint32_t lane = leaf.first_lane; lane < leaf.first_lane + leaf.lanes; ++lane) {
      code(lane, guesser.guess(leaf, lane), guesser.has_palette(leaf));
    }
  }
}

void write_group(BitWriter& out, const Descriptor& descriptor, const Strip& strip, const Mask& members,
                 StripBaselines baselines, const Rows& rows) {
  if (members.none()) return;
  const Group group(strip, members);
  Guesser guesser(group, baselines, rows);
  const std::uint32_t count = group.size();
  LaneBuffer gathered;
  LaneBuffer residuals;
  code_lanes(descriptor, guesser, [&](std::uint32_t lane, const Lane* guesses, bool has_palette) {
    const Lane* const values = group.own().gather(strip.lane(lane), gathered.data());
    const bool picked = has_palette && !std::equal(values, values + count, guesses) &&
                        Palette(*baselines.newer, lane, rows.with_newer).find(values, guesses, count, residuals.data());
    if (has_palette) out.put_flag(picked);
    if (!picked) {
      run_wide([=, to = residuals.data()] {
        for (std::uint32_t i = 0; i < count; ++i) to[i] = minus(values[i], guesses[i]);
      });
    }
    write_integers(out, residuals.data(), count);
    return values;
  });
}

void read_group(BitReader& in, const Descriptor& descriptor, Strip& strip, const Mask& members,
                StripBaselines baselines, const Rows& rows) {
  if (members.none()) return;
  const Group group(strip, members);
  Guesser guesser(group, baselines, rows);
  const std::uint32_t count = group.size();
  LaneBuffer values;
  code_lanes(descriptor, guesser, [&](std::uint32_t lane, const Lane* guesses, bool has_palette) {
    const bool picked = has_palette && in.take_flag();
    read_integers(in, values.data(), count);
    if (!picked) {
      run_wide([=, to = values.data()] {
        for (std::uint32_t i = 0; i < count; ++i) to[i] = plus(to[i], guesses[i]);
      });
    } else if (!Palette(*baselines.newer, lane, rows.with_newer).pick(values.data(), guesses, count)) {
      in.fail("a value is not in its palette");
    }
    group.own().scatter(values.data(), strip.lane(lane));
    return values.data();
  });
}

/// Those of `changed` that have the baselines for a curve or the pose coder.
Mask pose_rows(const Descriptor& descriptor, const Mask& changed, StripBaselines baselines, const Rows& rows) {
  if ((baselines.oldest == nullptr && !rows.poses_from_two) || !is_pose(descriptor)) return {};
  const Mask with_two = changed & rows.with_older & rows_of(baselines.older);
  return baselines.oldest == nullptr ? with_two : with_two & rows.with_oldest & baselines.oldest->rows;
}

PoseGroup pose_group(const Descriptor& descriptor, const Group& group, StripBaselines baselines, const Rows& rows) {
  const PoseBaselines kind = baselines.oldest == nullptr ? PoseBaselines::two
                             : rows.fresh                ? PoseBaselines::three_fresh
                                                         : PoseBaselines::three;
  return {descriptor,      group, *baselines.newer, *baselines.older, baselines.oldest, rows.ratios.data(),
          rows.long_ratio, kind};
}

/// Returns false if the rows are better left to the plain codes.
bool write_poses(BitWriter& out, PoseCoder& coder, const PoseGroup& group, const Strip& strip, bool turning) {
  // In eighths of a bit for each value.
  constexpr int pose_saving = 6;
  if (strip.lanes == 4) {
    coder.write_rotations(out, group, strip, turning);
    return true;
  }
  Lines lines;
  draw_vectors(group, lines);
  const GroupLanes values(strip, group.members);
  if (group.oldest != nullptr) {
    const CurveFit fit = fit_curve(group, lines, values);
    const bool curved = fit.pays(lines.count, turning ? pose_saving : 0);
    out.put_flag(turning && !curved);
    if (curved || !turning) {
      out.put_flag(curved);
      if (!curved) return false;
      LaneTriple errors;
      write_curved(out, lines, fit.curve, values, errors);
      coder.carry(group, errors);
      return true;
    }
  }
  coder.write_vectors(out, group, lines, values);
  return true;
}

bool read_poses(BitReader& in, PoseCoder& coder, const PoseGroup& group, Strip& strip) {
  if (strip.lanes == 3 && group.oldest != nullptr && !in.take_flag()) {
    if (!in.take_flag()) return false;
    LaneTriple errors;
    read_curved(in, group, strip, errors);
    coder.carry(group, errors);
    return true;
  }
  coder.read(in, group, strip);
  return true;
}

/// The rows that have changed, as the exceptions to those that were `moving`. Exceptions are likelier or less likely
/// among the `active` rows, so those are set apart.
void write_changed(BitWriter& out, const Mask& changed, const Mask& held, const Mask& moving, const Mask& active) {
  for (const Mask& part : {held & active, held - active}) {
    write_set(out, (part & moving) - changed, part & moving);
    write_set(out, (part - moving) & changed, part - moving);
  }
}

Mask read_changed(BitReader& in, const Mask& held, const Mask& moving, const Mask& active) {
  Mask changed = moving;
  for (const Mask& part : {held & active, held - active}) {
    changed -= read_set(in, part & moving);
    changed |= read_set(in, part - moving);
  }
  return changed;
}

/// Those of `held` that differ between their two baselines, and so are likely to have changed again.
Mask moving_rows(const Mask& held, StripBaselines baselines, const Rows& rows) {
  return differing(baselines.newer, baselines.older, held & rows.with_older & rows_of(baselines.older));
}

}  // namespace

void StripWriter::write(TypeIndex type, const Strip* strip, StripBaselines baselines) {
  const Mask has = rows_of(strip) & rows_.present;
  const Mask had = rows_of(baselines.newer) & rows_.with_newer;
  const Mask held = has & had;
  const Mask changed = differing(strip, baselines.newer, held);
  if (has == had && changed.none()) return;

  out_.put_natural(type - next_type_ + 1);
  next_type_ = type + 1U;
  write_set(out_, (has ^ had) & rows_.with_newer, rows_.with_newer);
  write_set(out_, has - rows_.with_newer, rows_.present - rows_.with_newer);
  const Mask moving = moving_rows(held, baselines, rows_);
  write_changed(out_, changed, held, moving, active_);
  active_ |= changed;
  if (has.none()) return;
  Mask poses = pose_rows(schema_[type], changed, baselines, rows_);
  if (poses.any() &&
      !write_poses(out_, poses_, pose_group(schema_[type], {*strip, poses}, baselines, rows_), *strip, rows_.turning))
    poses = {};
  write_group(out_, schema_[type], *strip, (changed & moving) - poses, baselines, rows_);
  write_group(out_, schema_[type], *strip, changed - moving - poses, {.newer = baselines.newer}, rows_);
  write_group(out_, schema_[type], *strip, has - had, {}, rows_);
}

std::optional<TypeIndex> StripReader::next() {
  const std::uint32_t step = decoding_.in.take_natural();
  if (step > decoding_.schema.size() - next_type_) decoding_.in.fail("a component is unknown");
  if (step == 0 || decoding_.in.failed()) return std::nullopt;
  next_type_ += step;
  const auto type = static_cast<TypeIndex>(next_type_ - 1);
  if (decoding_.schema[type].role != Role::event) return type;
  decoding_.in.fail("an event stands in for a component");
  return std::nullopt;
}

Ref<Strip> StripReader::read(TypeIndex type, StripBaselines baselines) {
  BitReader& in = decoding_.in;
  const Descriptor& descriptor = decoding_.schema[type];
  const Mask had = rows_of(baselines.newer) & rows_.with_newer;
  Mask has = had ^ read_set(in, rows_.with_newer);
  has |= read_set(in, rows_.present - rows_.with_newer);
  const Mask held = has & had;
  const Mask moving = moving_rows(held, baselines, rows_);
  const Mask changed = read_changed(in, held, moving, active_);
  active_ |= changed;
  if (has.none() || !decoding_.afford(std::size_t{descriptor.lanes} * has.count() * sizeof(Lane))) return {};

  Ref<Strip> made = make_strip(decoding_.pool, type, descriptor.lanes, has);
  Strip& strip = made.edit();
  if (held != changed && baselines.newer->rows == has) {
    std::memcpy(strip.lane(0), baselines.newer->lane(0), strip.bytes());
  } else if (held != changed) {
    copy_rows(*baselines.newer, strip, held - changed);
  }
  Mask poses = pose_rows(descriptor, changed, baselines, rows_);
  if (poses.any() && !read_poses(in, poses_, pose_group(descriptor, {strip, poses}, baselines, rows_), strip))
    poses = {};
  read_group(in, descriptor, strip, (changed & moving) - poses, baselines, rows_);
  read_group(in, descriptor, strip, changed - moving - poses, {.newer = baselines.newer}, rows_);
  read_group(in, descriptor, strip, has - had, {}, rows_);
  return made;
}

}  // namespace tickhall::detail::codec
