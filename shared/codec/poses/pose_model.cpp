#include "codec/poses/pose_model.hpp"

namespace tickhall::detail::codec {
namespace {

template <std::size_t Size>
std::uint64_t factor_at(const std::array<std::int16_t, Size>& factors, std::int32_t index) {
  return static_cast<std::uint64_t>(factors[static_cast<std::size_t>(std::clamp<std::int32_t>(index, 0, Size - 1))]);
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

/// Each is made when it is first needed.
template <std::size_t Index>
const PoseModel& model_at() {
  static const PoseModel model(pose_weights[Index]);
  return model;
}

}  // namespace

PoseModel::PoseModel(const PoseWeights& weights) : sizes(weights.sizes), signs(weights.signs) {
  for (std::int32_t expected = 0; expected < contexts; ++expected) {
    for (std::int32_t travel = 0; travel < contexts; ++travel) {
      shares[expected][travel] = make_shares(weights.factors, expected, travel);
    }
  }
}

const PoseModel& pose_model(bool rotation, PoseBaselines baselines) {
  constexpr std::array models{model_at<0>, model_at<1>, model_at<2>, model_at<3>, model_at<4>, model_at<5>};
  static_assert(models.size() == pose_models);
  return models[pose_model_index(rotation, baselines)]();
}

}  // namespace tickhall::detail::codec
