#include "codec/poses/pose_codec.hpp"

#include <algorithm>

#include "base/wide.hpp"
#include "codec/poses/curve_codec.hpp"
#include "codec/poses/forecast.hpp"

namespace tickhall::detail::codec {
namespace {

/// Three flags for which part is largest, a class and a sign for each lane, and a flag for each whole lane.
static_assert((3 + 2 * 3) * block_rows + 3 <= RangeEncoder::max_steps);

/// Codes which part of a quaternion is largest, by its place among the guessed parts.
template <class Coder>
std::uint32_t code_largest(Coder& coder, const RotationParts& guess, const PoseGroup& group, std::uint32_t largest) {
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
  // The same lead is safer over fewer ticks.
  const int scale = group.kind == PoseBaselines::three_fresh ? 12 : 9;
  const std::uint64_t lead =
      std::uint64_t{(order[0] >> 2) - (order[1] >> 2)} << scale >> group.descriptor.leaves[0].field.bits;
  const std::array chances{chance_of_upset(class_of(static_cast<Lane>(std::min<std::uint64_t>(lead, 256)))),
                           certain / 10, certain / 4};
  std::uint32_t place = 0;
  while (place < 3 && coder.flag(chances[place], order[place] % 4 != largest)) ++place;
  return order[place] % 4;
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

template <class Coder>
void PoseCoder::code_classes(Coder& coder, const PoseGroup& group, Forecast& forecast) {
  std::uint32_t i = 0;
  group.members.rows().each([&](std::uint32_t row) { forecast.carried[i++] = carried_[row]; });
  code_forecast(coder, pose_model(group.newer.lanes == 4, group.kind), forecast);
}

void PoseCoder::carry(const PoseGroup& group, const LaneTriple& errors) {
  run_wide([&] {
    ClassBuffer sums;
    for (std::uint32_t i = 0, count = group.members.size(); i < count; ++i) {
      sums[i] = static_cast<Class>(size_of(class_of(errors[0][i])) + size_of(class_of(errors[1][i])) +
                                   size_of(class_of(errors[2][i])));
    }
    std::uint32_t i = 0;
    group.members.rows().each([&](std::uint32_t row) { carried_[row] = static_cast<std::uint8_t>(sums[i++]); });
  });
}

void PoseCoder::write_vectors(BitWriter& out, const PoseGroup& group, const Lines& lines, const GroupLanes& values) {
  RangeEncoder coder;
  write_errors(out, coder, group, lines, Curve{}, values);
}

void PoseCoder::write_rotations(BitWriter& out, const PoseGroup& group, const Strip& strip, bool colliding) {
  const GroupLanes values(strip, group.members);
  RangeEncoder coder;
  Lines lines;
  run_wide([&] {
    const Turns turns(group);
    for (std::uint32_t i = 0; i < group.members.size(); ++i)
      code_largest(coder, turns.continued(i), group, values[0][i]);
    turns.draw(values[0], lines);
  });
  Curve curve{};
  if (group.oldest != nullptr) {
    const CurveFit fit = colliding ? CurveFit{} : fit_curve(group, lines, values);
    if (fit.pays(lines.count, 0)) curve = fit.curve;
    out.put_signed(static_cast<std::int32_t>(curve));
  }
  write_errors(out, coder, group, lines, curve, values);
}

void PoseCoder::write_errors(BitWriter& out, RangeEncoder& coder, const PoseGroup& group, const Lines& lines,
                             Curve curve, const GroupLanes& values) {
  Forecast forecast;
  LaneTriple errors;
  run_wide([&] {
    const std::uint32_t first = group.newer.lanes - 3;
    blend(lines, group, curve, errors, forecast);
    for (std::uint32_t lane = 0; lane < 3; ++lane) {
      for (std::uint32_t i = 0; i < forecast.count; ++i) {
        errors[lane][i] = minus(values[first + lane][i], errors[lane][i]);
        forecast.errors[lane][i] = class_of(errors[lane][i]);
      }
    }
    code_classes(coder, group, forecast);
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
  carry(group, errors);
  if (PoseStudy::current != nullptr) PoseStudy::current->note(group, forecast);
}

void PoseCoder::read(BitReader& in, const PoseGroup& group, Strip& strip) {
  LaneTriple errors;
  run_wide([&] {
    const Selection& selection = group.members.own();
    const std::uint32_t first = strip.lanes - 3;
    const Curve curve{first != 0 && group.oldest != nullptr ? in.take_signed() : 0};
    RangeDecoder coder(in);
    Lines lines;
    if (first == 0) {
      draw_vectors(group, lines);
    } else {
      const Turns turns(group);
      LaneBuffer largest;
      for (std::uint32_t i = 0; i < selection.size(); ++i)
        largest[i] = static_cast<Lane>(code_largest(coder, turns.continued(i), group, 0));
      turns.draw(largest.data(), lines);
      selection.scatter(largest.data(), strip.lane(0));
    }
    Forecast forecast;
    LaneTriple values;
    blend(lines, group, curve, values, forecast);
    code_classes(coder, group, forecast);
    BitReader rest = in;
    coder.finish(rest);

    for (std::uint32_t lane = 0; lane < 3; ++lane) {
      for (std::uint32_t i = 0; i < forecast.count; ++i) {
        const ClassExtent extent = class_extents[size_of(forecast.errors[lane][i])];
        const auto error = static_cast<Lane>(extent.start + rest.take(extent.bits));
        errors[lane][i] = with_sign(error, forecast.errors[lane][i]);
        values[lane][i] = plus(values[lane][i], errors[lane][i]);
      }
      selection.scatter(values[lane].data(), strip.lane(first + lane));
    }
    in = rest;
  });
  carry(group, errors);
}

}  // namespace tickhall::detail::codec
