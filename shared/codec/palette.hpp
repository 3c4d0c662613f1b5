// Colours and assets are names rather than amounts, so a new one is best given as one that is already in use.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "frame/block.hpp"

namespace tickhall::detail::codec {

/// The first few distinct values in one lane of a baseline. For each row, its own old value comes last and the rest
/// close up, so rows that swap between two values all get the same number.
class Palette {
 public:
  Palette(const Strip& baseline, std::uint32_t lane, const Mask& known) {
    const Selection selection(baseline.rows, baseline.rows & known);
    LaneBuffer scratch;
    const Lane* const values = selection.gather(baseline.lane(lane), scratch.data());
    for (std::uint32_t i = 0; i < selection.size() && size_ < values_.size(); ++i) {
      if ((i == 0 || values[i] != values[i - 1]) && place_of(values[i]) == size_) values_[size_++] = values[i];
    }
  }

  /// Numbers each of `values`. Returns false if one is missing.
  bool find(const Lane* values, const Lane* old, std::uint32_t count, Lane* numbers) const {
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint32_t place = place_of(values[i]);
      const std::uint32_t own = place_of(old[i]);
      if (place == size_) return false;
      numbers[i] = static_cast<Lane>(place == own ? size_ - 1 : place - (place > own ? 1 : 0));
    }
    return true;
  }

  /// Turns numbers back into values. Returns false if one is out of range.
  bool pick(Lane* numbers, const Lane* old, std::uint32_t count) const {
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto number = static_cast<std::uint32_t>(numbers[i]);
      if (number >= size_) return false;
      const std::uint32_t own = place_of(old[i]);
      numbers[i] = values_[number < own ? number : number == size_ - 1 ? own : number + 1];
    }
    return true;
  }

 private:
  std::uint32_t place_of(Lane value) const {
    return static_cast<std::uint32_t>(std::find(values_.begin(), values_.begin() + size_, value) - values_.begin());
  }

  std::array<Lane, 16> values_{};
  std::uint32_t size_ = 0;
};

}  // namespace tickhall::detail::codec
