// How long ticks take, in fixed memory however long the server runs.
#pragma once

#include <array>
#include <cstdint>

#include "base/clock.hpp"

namespace tickhall::detail {

/// A histogram with eight buckets to each doubling, so a percentile is within 5%.
class TickTimes {
 public:
  void add(Duration time);
  void merge(const TickTimes& other);

  std::uint64_t count() const { return count_; }
  Seconds total() const { return total_; }
  Seconds longest() const { return longest_; }

  /// `share` runs from 0 to 1.
  Seconds percentile(double share) const;

  /// Exact where `bound` is a millisecond times a power of two.
  std::uint64_t count_within(Seconds bound) const;

 private:
  static constexpr int per_doubling = 8;
  static constexpr int millisecond_bucket = 10 * per_doubling;

  static std::size_t bucket_of(Seconds time);

  std::array<std::uint64_t, 24 * per_doubling> buckets_{};  ///< From 1 microsecond to 16 seconds.
  std::uint64_t count_ = 0;
  Duration total_{};
  Duration longest_{};
};

}  // namespace tickhall::detail
