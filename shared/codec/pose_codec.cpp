#include "codec/pose_codec.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>

#include "base/wide.hpp"
#include "codec/pose_model.hpp"

namespace tickhall::detail::codec {
namespace {

/// Three flags for which part is largest, a class and a sign for each lane, and a flag for each whole lane.
static_assert((3 + 2 * 3) * block_rows + 3 <= RangeEncoder::max_steps);

using LaneTriple = std::array<LaneBuffer, 3>;
using ClassBuffer = std::array<Class, block_rows>;

/// The three lanes of a group that the model covers. All that needs no earlier row is worked out a lane at a time, in
/// loops that vectorise.
struct Forecast {
  std::uint32_t count = 0;
  LaneTriple guesses;
  std::array<ClassBuffer, 3> travels;
  std::array<ClassBuffer, 3> bends;
  std::array<ClassBuffer, 3> errors;  ///< The decoder fills them in.
};

/// The long baselines pass on less rounding noise, but lag behind a change of course. So they count only where they
/// agree with the short ones to within about that noise.
void blend(const Lane* newer, const Lane* from_short, const Lane* from_long, Ratio ratio, std::uint32_t lane,
           Forecast& forecast) {
  const Lane noise = (3 * ratio + 8192) >> 14;
  for (std::uint32_t i = 0, count = forecast.count; i < count; ++i) {
    const Lane bend = minus(from_short[i], from_long[i]);
    const Lane agree = magnitude(bend) <= 2 * static_cast<std::uint32_t>(noise) ? -1 : 0;
    const Lane guess = minus(from_short[i], within(bend & agree, -noise, noise));
    forecast.travels[lane][i] = class_of(minus(guess, newer[i]));
    forecast.bends[lane][i] = class_of(bend);
    forecast.guesses[lane][i] = guess;
  }
}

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

void guess_vectors(const PoseGroup& group, Forecast& forecast) {
  const GroupLanes newer(group.newer, group.members);
  const GroupLanes older(group.older, group.members);
  const GroupLanes oldest(group.oldest, group.members);
  LaneBuffer from_short;
  LaneBuffer from_long;
  for (std::uint32_t lane = 0; lane < 3; ++lane) {
    for (std::uint32_t i = 0; i < forecast.count; ++i) {
      from_short[i] = extrapolate(newer[lane][i], older[lane][i], group.ratio);
      from_long[i] = extrapolate(newer[lane][i], oldest[lane][i], group.long_ratio);
    }
    blend(newer[lane], from_short.data(), from_long.data(), group.ratio, lane, forecast);
  }
}

/// Codes which part of a quaternion is largest, by its place among the guessed parts.
template <class Coder>
std::uint32_t code_largest(Coder& coder, const RotationParts& guess, std::uint32_t bits, std::uint32_t largest) {
  std::array<std::uint32_t, 4> order;
  for (std::uint32_t i = 0; i < 4; ++i) order[i] = std::min(magnitude(guess[i]), 1U << 28) << 2 | i;
  const auto rank = [](std::uint32_t& greater, std::uint32_t& lesser) {
    const std::uint32_t least = std::min(greater, lesser);
    greater ^= lesser ^ least;
    lesser = least;
  };
  rank(order[0], order[1]);
  rank(order[2], order[3]);
  rank(order[0], order[2]);
  rank(order[1], order[3]);
  rank(order[1], order[2]);
  const std::uint64_t lead = std::uint64_t{(order[0] >> 2) - (order[1] >> 2)} << 9 >> bits;
  const std::array chances{chance_of_upset(class_of(static_cast<Lane>(std::min<std::uint64_t>(lead, 256)))),
                           certain / 10, certain / 4};
  std::uint32_t place = 0;
  while (place < 3 && coder.flag(chances[place], order[place] % 4 != largest)) ++place;
  return order[place] % 4;
}

/// `largest` is read by the encoder and written by the decoder.
template <class Coder>
void guess_rotations(Coder& coder, const PoseGroup& group, LaneBuffer& largest, Forecast& forecast) {
  const GroupLanes newer(group.newer, group.members);
  const GroupLanes older(group.older, group.members);
  const GroupLanes oldest(group.oldest, group.members);
  const std::uint32_t bits = group.descriptor.leaves[0].field.bits;
  std::array<std::array<RotationParts, 3>, block_rows> turns;
  for (std::uint32_t i = 0; i < forecast.count; ++i) {
    const Turn turn(newer.rotation(i), bits);
    turns[i] = {turn.parts(), turn.continued(older.rotation(i), group.ratio),
                turn.continued(oldest.rotation(i), group.long_ratio)};
  }
  for (std::uint32_t i = 0; i < forecast.count; ++i) {
    largest[i] = static_cast<Lane>(code_largest(coder, turns[i][1], bits, Coder::encodes ? largest[i] : 0));
  }
  LaneTriple parts;
  for (Lane lane = 0; lane < 3; ++lane) {
    for (std::uint32_t i = 0; i < forecast.count; ++i) {
      const Lane sign = turns[i][1][largest[i]];
      const Lane part = lane + (lane >= largest[i] ? 1 : 0);
      for (std::uint32_t j = 0; j < 3; ++j) parts[j][i] = with_sign(turns[i][j][part], sign);
    }
    blend(parts[0].data(), parts[1].data(), parts[2].data(), group.ratio, lane, forecast);
  }
}

Class size_of(Class value) { return static_cast<Class>(std::abs(value)); }
Class sign_of(Class value) { return static_cast<Class>((value > 0 ? 1 : 0) - (value < 0 ? 1 : 0)); }

/// What each row's own history and earlier lanes say of its error in one lane.
struct Outlook {
  ClassBuffer size;  ///< In 64ths of a class.
  ClassBuffer braking;
  bool moves = false;  ///< Whether any row has a travel or a bend in this lane.
};

void look_ahead(const SizeWeights weights, const Forecast& forecast, const ClassBuffer& carried, std::uint32_t lane,
                Outlook& outlook) {
  const std::uint32_t count = forecast.count;
  const auto most = [](const std::array<ClassBuffer, 3>& lanes, std::uint32_t i) {
    return std::max(std::max(size_of(lanes[0][i]), size_of(lanes[1][i])), size_of(lanes[2][i]));
  };
  Class moves = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Class travel = size_of(forecast.travels[lane][i]);
    const Class bend = size_of(forecast.bends[lane][i]);
    moves = static_cast<Class>(moves | travel | bend);
    outlook.size[i] =
        static_cast<Class>(weights.constant + weights.travel * travel + weights.still * (1 - sign_of(travel)) +
                           weights.most_travel * most(forecast.travels, i) + weights.bend * bend +
                           weights.most_bend * most(forecast.bends, i) + weights.carried * carried[i]);
    outlook.braking[i] = 0;
  }
  outlook.moves = moves != 0;
  for (std::uint32_t earlier = 0; earlier < lane; ++earlier) {
    const Class weight = earlier == 0 ? weights.first : weights.second;
    for (std::uint32_t i = 0; i < count; ++i) {
      const Class error = forecast.errors[earlier][i];
      const Class travel = forecast.travels[earlier][i];
      const Class lesser = std::min(size_of(error), size_of(travel));
      outlook.size[i] = static_cast<Class>(outlook.size[i] + weight * size_of(error));
      outlook.braking[i] = static_cast<Class>(outlook.braking[i] + ((error ^ travel) < 0 ? -lesser : lesser));
    }
  }
}

/// Codes that a lane in which nothing has been moving is still exact, as one or two always are in a flat game.
template <class Coder>
bool code_idle_lane(Coder& coder, std::span<Class> errors) {
  const bool idle = Coder::encodes && std::ranges::all_of(errors, [](Class error) { return error == 0; });
  if (!coder.flag(certain / 2, idle)) return false;
  std::ranges::fill(errors, 0);
  return true;
}

template <class Coder>
void code_lane(Coder& coder, const PoseModel& model, const Outlook& outlook, std::uint32_t lane, Forecast& forecast) {
  const std::int32_t drift_weight = model.sizes[lane].drift;
  const SignWeights signs = model.signs;
  std::int32_t drift = 0;  // In 64ths of a class.
  std::int32_t lean = 0;   // In 16ths.
  for (std::uint32_t i = 0, count = forecast.count; i < count; ++i) {
    const Class known = Coder::encodes ? forecast.errors[lane][i] : Class{0};
    const Class travel = forecast.travels[lane][i];
    const std::int32_t expected = (outlook.size[i] + (drift_weight * drift >> 6) + 32) >> 6;
    const Shares& shares =
        model.shares[within(expected, 0, PoseModel::contexts - 1)][within(size_of(travel), 0, PoseModel::contexts - 1)];
    auto error = static_cast<std::int32_t>(coder.symbol(shares, size_of(known)));
    drift += (error * 64 - outlook.size[i] - drift) >> 2;
    if (error != 0) {
      const std::int32_t along =
          signs.travel[within(error - size_of(travel), -6, 3) + 6] + signs.braking * outlook.braking[i];
      const std::int32_t bend = within(forecast.bends[lane][i], -error, error);
      const std::int32_t odds = sign_of(travel) * along + signs.bend * bend + (signs.lean * lean >> 4);
      error *= 2 * static_cast<std::int32_t>(coder.flag(chance_of(odds), known > 0)) - 1;
    }
    lean += (error * 16 - lean + 4) >> 3;
    forecast.errors[lane][i] = static_cast<Class>(error);
  }
}

/// Codes the errors' classes, and leaves their sums in `by_row` for the next component.
template <class Coder>
void code_forecast(Coder& coder, const PoseGroup& group, std::array<std::uint8_t, block_rows>& by_row,
                   Forecast& forecast) {
  const PoseModel& model = group.newer.lanes == 4 ? rotation_model() : vector_model();
  ClassBuffer carried;
  std::uint32_t i = 0;
  group.members.rows().each([&](std::uint32_t row) { carried[i++] = by_row[row]; });
  Outlook outlook;
  for (std::uint32_t lane = 0; lane < 3; ++lane) {
    look_ahead(model.sizes[lane], forecast, carried, lane, outlook);
    if (!outlook.moves && code_idle_lane(coder, std::span(forecast.errors[lane]).first(forecast.count))) continue;
    code_lane(coder, model, outlook, lane, forecast);
  }
  for (i = 0; i < forecast.count; ++i) {
    carried[i] = static_cast<Class>(size_of(forecast.errors[0][i]) + size_of(forecast.errors[1][i]) +
                                    size_of(forecast.errors[2][i]));
  }
  i = 0;
  group.members.rows().each([&](std::uint32_t row) { by_row[row] = static_cast<std::uint8_t>(carried[i++]); });
}

/// A magnitude is the start of its class, and so many bits more.
struct ClassExtent {
  std::uint16_t start = 0;
  std::uint16_t bits = 0;
};

constexpr std::array<ClassExtent, Shares::symbols> class_extents = [] {
  std::array<ClassExtent, Shares::symbols> extents{{{0, 0}, {1, 0}}};
  for (std::int32_t size = 2; size < last_class; ++size) {
    const auto bits = static_cast<std::uint16_t>(size / 2 - 1);
    extents[size] = {static_cast<std::uint16_t>((2 + size % 2) << bits), bits};
  }
  extents.back() = {0, 32};
  return extents;
}();

}  // namespace

bool is_pose(const Descriptor& descriptor) {
  if (descriptor.leaves.size() == 1) return descriptor.leaves[0].field.type == FieldType::quaternion;
  return descriptor.leaves.size() == 3 && descriptor.lanes == 3 &&
         std::ranges::all_of(descriptor.leaves, [](const Leaf& leaf) { return leaf.field.precision > 0; });
}

void PoseCoder::write(BitWriter& out, const PoseGroup& group, const Strip& strip) {
  run_wide([&] {
    const GroupLanes values(strip, group.members);
    const std::uint32_t first = strip.lanes - 3;
    RangeEncoder coder;
    Forecast forecast;
    forecast.count = group.members.size();
    if (first == 0) {
      guess_vectors(group, forecast);
    } else {
      LaneBuffer largest;
      std::copy_n(values[0], forecast.count, largest.begin());
      guess_rotations(coder, group, largest, forecast);
    }
    LaneTriple errors;
    for (std::uint32_t lane = 0; lane < 3; ++lane) {
      for (std::uint32_t i = 0; i < forecast.count; ++i) {
        errors[lane][i] = minus(values[first + lane][i], forecast.guesses[lane][i]);
        forecast.errors[lane][i] = class_of(errors[lane][i]);
      }
    }
    code_forecast(coder, group, carried_, forecast);
    coder.finish(out);

    BitCursor cursor = out.reserve(3 * sizeof(Lane) * forecast.count);
    for (std::uint32_t lane = 0; lane < 3; ++lane) {
      for (std::uint32_t i = 0; i < forecast.count; ++i) {
        const std::uint32_t bits = class_extents[size_of(forecast.errors[lane][i])].bits;
        cursor.put(magnitude(errors[lane][i]) & low_bits(bits), bits);
      }
    }
    out.resume(cursor);
  });
}

void PoseCoder::read(BitReader& in, const PoseGroup& group, Strip& strip) {
  run_wide([&] {
    const Selection& selection = group.members.own();
    const std::uint32_t first = strip.lanes - 3;
    RangeDecoder coder(in);
    Forecast forecast;
    forecast.count = selection.size();
    LaneBuffer values;
    if (first == 0) {
      guess_vectors(group, forecast);
    } else {
      guess_rotations(coder, group, values, forecast);
      selection.scatter(values.data(), strip.lane(0));
    }
    code_forecast(coder, group, carried_, forecast);
    BitReader rest = in;
    coder.finish(rest);

    for (std::uint32_t lane = 0; lane < 3; ++lane) {
      for (std::uint32_t i = 0; i < forecast.count; ++i) {
        const ClassExtent extent = class_extents[size_of(forecast.errors[lane][i])];
        const auto error = static_cast<Lane>(extent.start + rest.take(extent.bits));
        values[i] = plus(forecast.guesses[lane][i], with_sign(error, forecast.errors[lane][i]));
      }
      selection.scatter(values.data(), strip.lane(first + lane));
    }
    in = rest;
  });
}

}  // namespace tickhall::detail::codec
