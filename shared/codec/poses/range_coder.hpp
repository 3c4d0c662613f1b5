// An arithmetic code that lies within a bit stream and ends to the bit. The two sides have the same calls, each of
// which returns the value, so that one function can describe a model for both.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "codec/bits.hpp"

namespace tickhall::detail::codec {

/// Chances are in 32,768ths.
inline constexpr std::uint32_t chance_bits = 15;
inline constexpr std::uint32_t certain = 1U << chance_bits;

/// Where each symbol's share of `certain` starts. The first is 0, and each is more than the one before.
struct alignas(64) Shares {
  static constexpr std::uint32_t symbols = 32;
  std::array<std::int16_t, symbols> starts{};

  std::uint32_t start(std::uint32_t symbol) const {
    return symbol == symbols ? certain : static_cast<std::uint32_t>(starts[symbol]);
  }
};

/// The range starts at 2^63, and grows by 32 bits whenever it is below 2^31.
inline constexpr std::uint32_t range_bits = 63;
inline constexpr std::uint32_t least_range_bits = 31;

/// The code is a fraction, whose most significant bit must come first.
constexpr std::uint32_t reversed(std::uint32_t word) {
  word = (word & 0x55555555U) << 1 | (word >> 1 & 0x55555555U);
  word = (word & 0x33333333U) << 2 | (word >> 2 & 0x33333333U);
  word = (word & 0x0F0F0F0FU) << 4 | (word >> 4 & 0x0F0F0F0FU);
  word = (word & 0x00FF00FFU) << 8 | (word >> 8 & 0x00FF00FFU);
  return word << 16 | word >> 16;
}

/// The low bits that a code can leave off at its end, and stay within `range` whatever follows it.
constexpr std::uint32_t spare_bits(std::uint64_t range) {
  return static_cast<std::uint32_t>(std::bit_width(range)) - 2;
}

class RangeEncoder {
 public:
  static constexpr bool encodes = true;
  /// The most symbols and flags in one code.
  static constexpr std::uint32_t max_steps = 2400;

  std::uint32_t symbol(const Shares& shares, std::uint32_t value) {
    const std::uint64_t unit = range_ >> chance_bits;
    narrow(unit * shares.start(value), unit * (shares.start(value + 1) - shares.start(value)));
    return value;
  }

  /// `chance` is that of true, and is neither 0 nor `certain`. Neither side branches on the flag, which is
  /// unpredictable.
  bool flag(std::uint32_t chance, bool value) {
    const std::uint64_t split = (range_ >> chance_bits) * chance;
    const std::uint64_t if_false = std::uint64_t{value} - 1;
    narrow(split & if_false, split + ((range_ - 2 * split) & if_false));
    return value;
  }

  void finish(BitWriter& out) {
    const std::uint32_t spare = spare_bits(range_);
    low_ = (low_ + low_bits(spare)) & ~low_bits(spare);
    shift_out();
    shift_out();
    std::uint32_t left = (count_ - 2) * 32 + range_bits - spare;
    for (const std::uint32_t* word = words_.data(); left != 0; ++word) {
      const std::uint32_t bits = left < 32 ? left : 32;
      out.put(reversed(*word), bits);
      left -= bits;
    }
  }

 private:
  void narrow(std::uint64_t start, std::uint64_t size) {
    low_ += start;
    range_ = size;
    if (range_ >> least_range_bits != 0) return;
    shift_out();
    range_ <<= 32;
  }

  void shift_out() {
    // The fraction is below 1, so a carry stops at the first word at the latest.
    for (std::uint32_t at = count_, carry = low_ >> range_bits; carry != 0;) carry = ++words_[--at] == 0 ? 1 : 0;
    words_[count_++] = static_cast<std::uint32_t>(low_ >> least_range_bits);
    low_ = (low_ & low_bits(least_range_bits)) << 32;
  }

  std::uint64_t low_ = 0;
  std::uint64_t range_ = std::uint64_t{1} << range_bits;
  std::uint32_t count_ = 0;
  std::array<std::uint32_t, max_steps / 2 + 2> words_;
};

/// Any bits decode to something. It looks ahead of the code's end, and `finish` then moves the reader there.
class RangeDecoder {
 public:
  static constexpr bool encodes = false;

  explicit RangeDecoder(const BitReader& in) : ahead_(in) {
    offset_ = reversed(ahead_.take(least_range_bits)) >> 1;
    offset_ = offset_ << 32 | reversed(ahead_.take(32));
  }

  std::uint32_t symbol(const Shares& shares, std::uint32_t /*unknown*/) {
    const std::uint64_t unit = range_ >> chance_bits;
    const std::uint64_t units = offset_ / unit;
    const auto point = static_cast<std::int16_t>(units < certain ? units : certain - 1);
    std::int16_t later = 0;
    for (const std::int16_t start : shares.starts) later = static_cast<std::int16_t>(later + (start > point ? 1 : 0));
    const std::uint32_t value = Shares::symbols - 1 - static_cast<std::uint32_t>(later);
    narrow(unit * shares.start(value), unit * (shares.start(value + 1) - shares.start(value)));
    return value;
  }

  bool flag(std::uint32_t chance, bool /*unknown*/) {
    const std::uint64_t split = (range_ >> chance_bits) * chance;
    const bool value = offset_ < split;
    const std::uint64_t if_false = std::uint64_t{value} - 1;
    narrow(split & if_false, split + ((range_ - 2 * split) & if_false));
    return value;
  }

  void finish(BitReader& in) const { in.skip(std::size_t{count_} * 32 + range_bits - spare_bits(range_)); }

 private:
  void narrow(std::uint64_t start, std::uint64_t size) {
    offset_ -= start;
    range_ = size;
    if (range_ >> least_range_bits != 0) return;
    offset_ = offset_ << 32 | reversed(ahead_.take(32));
    range_ <<= 32;
    ++count_;
  }

  BitReader ahead_;
  std::uint64_t offset_ = 0;
  std::uint64_t range_ = std::uint64_t{1} << range_bits;
  std::uint32_t count_ = 0;
};

}  // namespace tickhall::detail::codec
