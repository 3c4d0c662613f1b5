// Guesses lanes from one or two baselines, in integers only, so that every platform guesses the same.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "codec/bits.hpp"
#include "schema/lanes.hpp"

namespace tickhall::detail::codec {

/// The newer baseline's age divided by the ticks between the two baselines, in 4096ths.
using Ratio = std::int32_t;

/// Two baselines are used only up to this age, and this many times their spacing.
inline constexpr std::uint32_t max_extrapolated_age = 240;
inline constexpr std::uint32_t max_ratio = 16;

constexpr bool can_extrapolate(std::uint32_t age, std::uint32_t spacing) {
  return spacing != 0 && spacing <= max_extrapolated_age && age <= max_extrapolated_age && age <= spacing * max_ratio;
}

/// Only where `can_extrapolate`.
constexpr Ratio ratio_of(std::uint32_t age, std::uint32_t spacing) { return static_cast<Ratio>(age * 4096 / spacing); }

/// Continues a straight line.
constexpr Lane extrapolate(Lane newer, Lane older, Ratio ratio) {
  const std::uint32_t travel = static_cast<std::uint32_t>(minus(newer, older)) * static_cast<std::uint32_t>(ratio);
  return plus(newer, static_cast<Lane>(travel + 2048) >> 12);
}

/// With a ratio for each row, or one for all.
void extrapolate(const Lane* newer, const Lane* older, std::span<const Ratio> ratios, std::uint32_t count,
                 Lane* guesses);

/// A quaternion's four lanes: which part is largest, then the other three.
using RotationLanes = std::array<Lane, 4>;

/// x, y, z and w, in the steps of the lanes.
using RotationParts = std::array<Lane, 4>;

/// A rotation at the newer baseline, from which steady turns are continued.
class Turn {
 public:
  Turn(const RotationLanes& newer, std::uint32_t bits);

  RotationParts parts() const;
  RotationParts continued(const RotationLanes& older, Ratio ratio) const;

 private:
  RotationLanes lanes_;
  std::int64_t limit_;   ///< The largest lane, which stands for the root of a half.
  std::uint32_t scale_;  ///< The bits that are added to each part.
  std::array<std::int64_t, 4> whole_;
};

/// Continues a steady turn, and gives the lanes that it would have if `largest` were its largest part.
RotationLanes extrapolate_rotation(const RotationLanes& newer, const RotationLanes& older, Ratio ratio, Lane largest,
                                   std::uint32_t bits);

}  // namespace tickhall::detail::codec
