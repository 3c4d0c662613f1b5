// A set of the 256 rows of a block or a batch.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace tickhall::detail::codec {

inline constexpr std::uint32_t block_rows = 256;

/// Compilers turn this into one instruction where there is one, whereas std::popcount would call a library.
constexpr std::uint32_t count_ones(std::uint64_t word) {
  word -= word >> 1 & 0x5555555555555555U;
  word = (word & 0x3333333333333333U) + (word >> 2 & 0x3333333333333333U);
  return static_cast<std::uint32_t>(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

struct Mask {
  std::array<std::uint64_t, 4> words{};

  /// The rows before `end`.
  static constexpr Mask below(std::uint32_t end) {
    Mask mask;
    for (std::uint32_t i = 0; i < 4 && i * 64 < end; ++i) {
      mask.words[i] = end - i * 64 >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << end % 64) - 1;
    }
    return mask;
  }
  static constexpr Mask range(std::uint32_t first, std::uint32_t count) { return below(first + count) - below(first); }
  static constexpr Mask all() { return below(block_rows); }

  constexpr bool any() const { return (words[0] | words[1] | words[2] | words[3]) != 0; }
  constexpr bool none() const { return !any(); }
  constexpr bool covers(const Mask& other) const { return (other - *this).none(); }
  constexpr bool test(std::uint32_t row) const { return (words[row / 64] >> row % 64 & 1) != 0; }
  /// It never clears a row: `value` only spares the caller a branch.
  constexpr void set(std::uint32_t row, bool value = true) { words[row / 64] |= std::uint64_t{value} << row % 64; }

  constexpr std::uint32_t count() const {
    return count_ones(words[0]) + count_ones(words[1]) + count_ones(words[2]) + count_ones(words[3]);
  }

  /// How many members come before `row`.
  constexpr std::uint32_t rank(std::uint32_t row) const {
    std::uint32_t before = count_ones(words[row / 64] & ((std::uint64_t{1} << row % 64) - 1));
    for (std::uint32_t i = 0; i < row / 64; ++i) before += count_ones(words[i]);
    return before;
  }

  /// The members whose ranks are in `ranks`. It takes a step for each run of neighbours.
  constexpr Mask with_ranks(const Mask& ranks) const {
    Mask chosen;
    for (std::uint32_t i = 0, before = 0; i < 4; before += count_ones(words[i++])) {
      std::uint64_t next = ranks.words[before / 64] >> before % 64;
      if (before % 64 != 0) next |= ranks.words[before / 64 + 1] << (64 - before % 64);
      for (std::uint64_t word = words[i]; word != 0 && next != 0;) {
        const int first = std::countr_zero(word);
        const std::uint64_t run = word & ~(word + (word & (0 - word)));
        chosen.words[i] |= next << first & run;
        next = next >> 1 >> (std::countr_one(word >> first) - 1);
        word ^= run;
      }
    }
    return chosen;
  }

  /// Neither is for an empty set.
  constexpr std::uint32_t first() const {
    std::uint32_t i = 0;
    while (words[i] == 0) ++i;
    return i * 64 + std::countr_zero(words[i]);
  }
  constexpr std::uint32_t last() const {
    std::uint32_t i = 3;
    while (words[i] == 0) --i;
    return i * 64 + 63 - std::countl_zero(words[i]);
  }

  template <class Visit>
  constexpr void each(Visit visit) const {
    for (std::uint32_t i = 0; i < 4; ++i) {
      for (std::uint64_t word = words[i]; word != 0; word &= word - 1) visit(i * 64 + std::countr_zero(word));
    }
  }

  friend constexpr bool operator==(const Mask& a, const Mask& b) { return (a ^ b).none(); }
  friend constexpr Mask operator&(Mask a, const Mask& b) { return a &= b; }
  friend constexpr Mask operator|(Mask a, const Mask& b) { return a |= b; }
  friend constexpr Mask operator-(Mask a, const Mask& b) { return a -= b; }
  friend constexpr Mask operator^(const Mask& a, const Mask& b) {
    return {{a.words[0] ^ b.words[0], a.words[1] ^ b.words[1], a.words[2] ^ b.words[2], a.words[3] ^ b.words[3]}};
  }
  constexpr Mask& operator&=(const Mask& b) {
    return *this = {{words[0] & b.words[0], words[1] & b.words[1], words[2] & b.words[2], words[3] & b.words[3]}};
  }
  constexpr Mask& operator|=(const Mask& b) {
    return *this = {{words[0] | b.words[0], words[1] | b.words[1], words[2] | b.words[2], words[3] | b.words[3]}};
  }
  constexpr Mask& operator-=(const Mask& b) {
    return *this = {{words[0] & ~b.words[0], words[1] & ~b.words[1], words[2] & ~b.words[2], words[3] & ~b.words[3]}};
  }
};

}  // namespace tickhall::detail::codec
