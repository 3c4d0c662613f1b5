#include "codec/pose_model.hpp"

namespace tickhall::detail::codec {
namespace {

/// A class's share is the product of three factors.
struct ShareFactors {
  std::array<std::uint16_t, 27> by_expected;  ///< By the class less the expected one, from -12 to 14.
  std::array<std::uint16_t, 12> by_travel;    ///< By the class less the travel's, from -6 to 5, if there is travel.
  std::array<std::uint16_t, 13> moving;       ///< By the class, up to 12, if there is travel.
  std::array<std::uint16_t, 13> still;        ///< The same if there is none.
};

template <std::size_t Size>
std::uint64_t factor_at(const std::array<std::uint16_t, Size>& factors, std::int32_t index) {
  return factors[static_cast<std::size_t>(std::clamp<std::int32_t>(index, 0, Size - 1))];
}

Shares make_shares(const ShareFactors& factors, std::int32_t expected, std::int32_t travel) {
  std::array<std::uint64_t, Shares::symbols + 1> sums{};
  for (std::int32_t size = 0; size <= last_class; ++size) {
    const std::uint64_t rest = travel == 0
                                   ? factor_at(factors.still, size)
                                   : factor_at(factors.moving, size) * factor_at(factors.by_travel, size - travel + 6);
    sums[size + 1] = sums[size] + factor_at(factors.by_expected, size - expected + 12) * rest;
  }
  Shares shares;
  for (std::uint32_t size = 0; size < Shares::symbols; ++size) {
    shares.starts[size] = static_cast<std::int16_t>(size + sums[size] * (certain - Shares::symbols) / sums.back());
  }
  return shares;
}

PoseModel make_model(const std::array<SizeWeights, 3>& sizes, const SignWeights& signs, const ShareFactors& factors) {
  PoseModel model{sizes, signs, {}};
  for (std::int32_t expected = 0; expected < PoseModel::contexts; ++expected) {
    for (std::int32_t travel = 0; travel < PoseModel::contexts; ++travel) {
      model.shares[expected][travel] = make_shares(factors, expected, travel);
    }
  }
  return model;
}

// These were fitted for the greatest likelihood to runs of cubes with two computer players, runway and waves, with
// baselines from 3 to 13 ticks old.

constexpr std::array<SizeWeights, 3> vector_sizes{{
    {137, -3, 51, -1, 49, 1, 0, 0, 0, 41},
    {-10, 11, -132, 10, 28, 5, 9, 0, 0, 48},
    {67, 5, 48, -8, 35, -9, 38, 3, 0, 17},
}};
constexpr SignWeights vector_signs{
    .travel = {-31, -105, -136, -171, -238, -319, -361, -257, -101, 42}, .bend = 33, .braking = 10, .lean = 37};
constexpr ShareFactors vector_factors{
    .by_expected = {43,   87,   119,  157, 206, 276, 402, 591, 913, 1454, 2289, 3481, 4095, 3325,
                    2523, 1784, 1184, 789, 526, 354, 233, 164, 111, 85,   56,   45,   7},
    .by_travel = {3706, 3777, 3688, 3654, 3741, 4095, 3966, 2296, 1325, 900, 742, 477},
    .moving = {4095, 3993, 1723, 1120, 1607, 1158, 2122, 1484, 2097, 1566, 2341, 2711, 2630},
    .still = {4095, 1462, 208, 112, 147, 127, 209, 175, 299, 250, 435, 368, 387},
};

constexpr std::array<SizeWeights, 3> rotation_sizes{{
    {-123, 22, 58, -14, 12, 18, 0, 0, 13, 14},
    {-91, 24, 43, -19, 15, 10, 23, 0, 9, 18},
    {-89, 22, 24, -17, 9, 7, 18, 21, 7, 7},
}};
constexpr SignWeights rotation_signs{
    .travel = {-387, -114, -85, -132, -205, -286, -331, -294, -169, -54}, .bend = 9, .braking = 20, .lean = 10};
constexpr ShareFactors rotation_factors{
    .by_expected = {360,  585,  531, 649, 714, 926, 1159, 1381, 1689, 2082, 2682, 3383, 4095, 3329,
                    2078, 1183, 572, 266, 107, 49,  21,   8,    3,    1,    1,    1,    1},
    .by_travel = {4095, 2302, 2101, 2020, 2106, 2409, 2559, 1848, 1188, 870, 733, 580},
    .moving = {444, 665, 493, 417, 720, 638, 1134, 1032, 1893, 1708, 3086, 2781, 4095},
    .still = {3527, 1907, 471, 339, 605, 537, 973, 938, 1878, 2050, 3716, 3081, 4095},
};

}  // namespace

const PoseModel& vector_model() {
  static const PoseModel model = make_model(vector_sizes, vector_signs, vector_factors);
  return model;
}

const PoseModel& rotation_model() {
  static const PoseModel model = make_model(rotation_sizes, rotation_signs, rotation_factors);
  return model;
}

}  // namespace tickhall::detail::codec
