#include "codec/extrapolation.hpp"

#include <algorithm>
#include <cmath>

#include "base/wide.hpp"

namespace tickhall::detail::codec {
namespace {

using WholeRotation = std::array<std::int64_t, 4>;

/// Rotations are worked on with parts of this many bits, whatever they replicate with.
constexpr std::uint32_t working_bits = 24;

/// Rounded down. The floating-point root only saves time: the loops make the result exact.
std::int64_t whole_root(std::int64_t square) {
  auto root = static_cast<std::int64_t>(std::sqrt(static_cast<double>(square)));
  while (root * root > square) --root;
  while ((root + 1) * (root + 1) <= square) ++root;
  return root;
}

std::int64_t dot_of(const WholeRotation& a, const WholeRotation& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/// `limit` is the largest lane, which stands for the root of a half.
WholeRotation expand(const RotationLanes& lanes, std::int64_t limit, std::uint32_t scale) {
  WholeRotation parts{};
  const std::uint32_t largest = static_cast<std::uint32_t>(lanes[0]) % 4;
  for (std::uint32_t i = 0; i < 3; ++i) {
    parts[i + (i >= largest ? 1 : 0)] = std::clamp<std::int64_t>(lanes[i + 1], -limit, limit) * (1 << scale);
  }
  const std::int64_t unit_square = 2 * (limit << scale) * (limit << scale);
  parts[largest] = whole_root(std::max<std::int64_t>(unit_square - dot_of(parts, parts), 0));
  return parts;
}

/// sin(x * angle) / angle in 4096ths, by three terms of its series. `x` and `square`, of the angle, are in 4096ths.
std::int64_t scaled_sine(std::int64_t x, std::int64_t square) {
  const std::int64_t turn = std::min<std::int64_t>(x * x * square >> 24, 6 * 4096);
  return x * (4096 - turn / 6 + turn * turn / (120 * 4096)) >> 12;
}

}  // namespace

void extrapolate(const Lane* newer, const Lane* older, std::span<const Ratio> ratios, std::uint32_t count,
                 Lane* guesses) {
  run_wide([=] {
    if (const Ratio ratio = ratios[0]; ratios.size() == 1) {
      for (std::uint32_t i = 0; i < count; ++i) guesses[i] = extrapolate(newer[i], older[i], ratio);
    } else {
      for (std::uint32_t i = 0; i < count; ++i) guesses[i] = extrapolate(newer[i], older[i], ratios[i]);
    }
  });
}

Turn::Turn(const RotationLanes& newer, std::uint32_t bits)
    : lanes_(newer),
      limit_((1 << (bits - 1)) - 1),
      scale_(working_bits - bits),
      whole_(expand(newer, limit_, scale_)) {}

RotationParts Turn::parts() const {
  RotationParts parts;
  for (std::uint32_t i = 0; i < 4; ++i) parts[i] = static_cast<Lane>((whole_[i] + (1 << scale_) / 2) >> scale_);
  return parts;
}

RotationParts Turn::continued(const RotationLanes& older, Ratio ratio) const {
  if (older == lanes_) return parts();
  const std::int64_t unit_square = 2 * (limit_ << scale_) * (limit_ << scale_);
  const WholeRotation from = expand(older, limit_, scale_);
  const std::int64_t dot = dot_of(whole_, from);
  const std::int64_t chord_square = std::max<std::int64_t>(unit_square - std::abs(dot), 0) * 8192 / unit_square;
  const std::int64_t ahead = scaled_sine(ratio + 4096, chord_square);
  const std::int64_t behind = scaled_sine(ratio, chord_square) * (dot < 0 ? -1 : 1);
  WholeRotation guess;
  for (std::uint32_t i = 0; i < 4; ++i) guess[i] = (whole_[i] * ahead - from[i] * behind) >> 12;

  // Scales it to unit length.
  const std::int64_t factor = (limit_ << 32) / std::max<std::int64_t>(whole_root(dot_of(guess, guess) / 2), 1 << 16);
  RotationParts parts;
  for (std::uint32_t i = 0; i < 4; ++i)
    parts[i] = static_cast<Lane>((guess[i] * factor + (std::int64_t{1} << 31)) >> 32);
  return parts;
}

RotationLanes extrapolate_rotation(const RotationLanes& newer, const RotationLanes& older, Ratio ratio, Lane largest,
                                   std::uint32_t bits) {
  if (newer == older && largest == newer[0]) return newer;
  const RotationParts guess = Turn(newer, bits).continued(older, ratio);
  const std::uint32_t skipped = static_cast<std::uint32_t>(largest) % 4;
  RotationLanes lanes{largest};
  for (std::uint32_t i = 0; i < 3; ++i)
    lanes[i + 1] = guess[i + (i >= skipped ? 1 : 0)] * (guess[skipped] < 0 ? -1 : 1);
  return lanes;
}

}  // namespace tickhall::detail::codec
