// What the errors in guessing a colliding body's place and orientation are like. docs/snapshots.md says how the
// numbers are used, and they are part of the wire format and of that of recordings.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "codec/poses/range_coder.hpp"

namespace tickhall::detail::codec {

/// A size class is half an octave: they start at 0, 1, 2, 3, 4, 6, 8, 12, 16 and so on. The last has no end.
inline constexpr std::int32_t last_class = Shares::symbols - 1;

// GCC turns the plain forms of these into branches, which here are unpredictable and keep loops from vectorising.

/// Negated if `sign` is negative.
constexpr std::int32_t with_sign(std::int32_t value, std::int32_t sign) {
  return minus(value ^ sign >> 31, sign >> 31);
}
constexpr std::uint32_t magnitude(std::int32_t value) { return static_cast<std::uint32_t>(with_sign(value, value)); }

/// As std::clamp, for values within 2^30 of the bounds.
constexpr std::int32_t within(std::int32_t value, std::int32_t low, std::int32_t high) {
  const std::int32_t under = value - low;
  const std::int32_t over = high - value;
  return value - (under & under >> 31) + (over & over >> 31);
}

/// A size class with the sign of the value.
using Class = std::int16_t;

/// A float holds these magnitudes exactly, so its exponent and first bit are the class. Unlike a count of leading
/// zeros, that vectorises.
constexpr Class class_of(std::int32_t value) {
  const auto capped = static_cast<std::int32_t>((magnitude(value) | (magnitude(value) > 0xFFFF ? ~0U : 0)) & 0xFFFF);
  const std::int32_t size = (std::bit_cast<std::int32_t>(static_cast<float>(capped)) >> 22) - 254;
  return static_cast<Class>(with_sign((size & ~(size >> 31)) + (capped == 1 ? 1 : 0), value));
}

/// What each thing that is known adds to the class expected of an error, in 64ths.
struct SizeWeights {
  std::int16_t constant;
  std::int16_t travel;       ///< For each class of the guessed change in this lane.
  std::int16_t still;        ///< If that is 0.
  std::int16_t most_travel;  ///< Among the three lanes.
  std::int16_t bend;         ///< For each class by which the short and the long baselines disagree.
  std::int16_t most_bend;
  std::int16_t first;  ///< For each class of this row's error in the first lane, once that is known.
  std::int16_t second;
  std::int16_t carried;  ///< For each class of this row's three errors in the previous pose component.
  std::int16_t drift;    ///< For each class by which the rows before have passed what the rest of these expected.
};

/// The same for the odds that an error is positive, in 256ths of their natural logarithm.
struct SignWeights {
  std::array<std::int16_t, 10> travel;  ///< By the error's class less the travel's, from -6 to 3.
  std::int16_t bend;
  std::int16_t braking;  ///< The row's earlier errors that went along their travel, less those that went against it.
  std::int16_t lean;     ///< The errors of the rows before.
};

/// A class's share is the product of three factors.
struct ShareFactors {
  std::array<std::int16_t, 27> by_expected;  ///< By the class less the expected one, from -12 to 14.
  std::array<std::int16_t, 12> by_travel;    ///< By the class less the travel's, from -6 to 5, if there is travel.
  std::array<std::int16_t, 13> moving;       ///< By the class, up to 12, if there is travel.
  std::array<std::int16_t, 13> still;        ///< The same if there is none.
};

struct PoseWeights {
  std::array<SizeWeights, 3> sizes;  ///< By lane.
  SignWeights signs;
  ShareFactors factors;
};

/// Each has weights of its own.
enum class PoseBaselines : std::uint8_t {
  two,
  three,
  three_fresh,  ///< The newer is at most `fresh_age` ticks old.
};
inline constexpr std::uint32_t fresh_age = 2;

inline constexpr std::size_t pose_models = 6;
constexpr std::size_t pose_model_index(bool rotation, PoseBaselines baselines) {
  return 2 * static_cast<std::size_t>(baselines) + (rotation ? 1 : 0);
}
extern const std::array<PoseWeights, pose_models> pose_weights;

struct PoseModel {
  explicit PoseModel(const PoseWeights& weights);

  /// Expected classes and those of travel are cut off here when they choose the shares.
  static constexpr std::int32_t contexts = 24;

  std::array<SizeWeights, 3> sizes;  ///< By lane.
  SignWeights signs;
  std::array<std::array<Shares, contexts>, contexts> shares;  ///< By the expected class, then that of the travel.
};

const PoseModel& pose_model(bool rotation, PoseBaselines baselines);

/// The chance that goes with the odds that SignWeights sum to.
constexpr std::uint32_t chance_of(std::int32_t odds) {
  constexpr std::array<std::uint16_t, 25> chances{1554,  1969,  2486,  3124,  3906,  4851,  5978,  7297,  8813,
                                                  10513, 12371, 14347, 16384, 18421, 20397, 22255, 23955, 25471,
                                                  26790, 27917, 28862, 29644, 30282, 30799, 31214};
  const int step = within((odds + 32) >> 6, -12, 12) + 12;
  return chances[static_cast<std::size_t>(step)];
}

/// The chance that a quaternion's largest part is not the guessed one, by the class of that one's lead.
constexpr std::uint32_t chance_of_upset(std::int32_t lead) {
  constexpr std::array<std::uint16_t, 17> chances{15500, 14000, 13500, 13000, 12000, 12000, 9500, 7500, 5600,
                                                  4400,  3100,  2000,  1500,  850,   430,   160,  40};
  return chances[static_cast<std::size_t>(std::min(lead, 16))];
}

}  // namespace tickhall::detail::codec
