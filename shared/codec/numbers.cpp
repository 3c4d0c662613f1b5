#include "codec/numbers.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/wide.hpp"

namespace tickhall::detail::codec {
namespace {

/// A Rice quotient of this or more is an escape.
constexpr std::uint32_t rice_limit = 7;
constexpr std::uint32_t worst_bytes_per_number = 10;

struct NumberCode {
  bool exponential = false;
  std::uint32_t shift = 0;
};

/// The bit width from a float's exponent, which vectorises. It is one too high just below large powers of two, so it
/// serves only for estimates.
std::int32_t rough_width(std::uint32_t value) {
  const auto halved = static_cast<float>(static_cast<std::int32_t>(value >> 1));
  return std::max((std::bit_cast<std::int32_t>(halved) >> 23) - 125, static_cast<std::int32_t>(value & 1));
}

std::uint32_t rice_cost(const std::uint32_t* values, std::uint32_t count, std::uint32_t shift, std::uint32_t widest) {
  const std::uint32_t escape = rice_limit + std::max(widest, shift) - shift;
  std::uint32_t bits = 0;
  for (std::uint32_t i = 0; i < count; ++i) bits += values[i] >> shift < rice_limit ? values[i] >> shift : escape;
  return bits + count * (shift + 1);
}

std::uint32_t exponential_cost(const std::int16_t* widths, std::uint32_t count, std::uint32_t shift) {
  const auto offset = static_cast<std::int16_t>(2 * shift + 1);
  std::int16_t bits = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    bits =
        static_cast<std::int16_t>(bits + std::max<std::int16_t>(static_cast<std::int16_t>(2 * widths[i] - offset), 0));
  }
  return static_cast<std::uint32_t>(bits) + count * (shift + 1);
}

NumberCode choose_code(const std::uint32_t* values, std::uint32_t count) {
  std::array<std::int16_t, block_rows> widths;
  std::int32_t total = 0;
  std::uint32_t all = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::int32_t width = rough_width(values[i]);
    widths[i] = static_cast<std::int16_t>(width);
    total += width;
    all |= values[i];
  }
  const std::uint32_t mean = std::min(static_cast<std::uint32_t>(total) / count, 31U);
  NumberCode best;
  std::uint32_t least = ~0U;
  for (std::uint32_t shift = std::max(mean, 2U) - 2; shift <= mean; ++shift) {
    const std::uint32_t rice = rice_cost(values, count, shift, width_of(all));
    const std::uint32_t exponential = exponential_cost(widths.data(), count, shift);
    if (std::min(rice, exponential) >= least) continue;
    least = std::min(rice, exponential);
    best = {.exponential = exponential < rice, .shift = shift};
  }
  return best;
}

void put_fixed(BitCursor& out, const std::uint32_t* values, std::uint32_t count, std::uint32_t width) {
  if (width == 0) return;
  const std::uint64_t mask = low_bits(width);
  std::uint32_t i = 0;
  for (; width <= word_bits / 4 && i + 4 <= count; i += 4) {
    out.put((values[i] & mask) | (values[i + 1] & mask) << width | (values[i + 2] & mask) << 2 * width |
                (values[i + 3] & mask) << 3 * width,
            4 * width);
  }
  for (; i < count; ++i) out.put(values[i] & mask, width);
}

/// The quotients in unary, then the low bits, then the escapes: kept apart so that each loop is simple.
void put_rice(BitCursor& out, const std::uint32_t* values, std::uint32_t count, std::uint32_t shift) {
  std::array<std::uint8_t, block_rows + 8> lengths;
  for (std::uint32_t i = 0; i < count; ++i) {
    lengths[i] = static_cast<std::uint8_t>(std::min(values[i] >> shift, rice_limit) + 1);
  }
  std::fill_n(&lengths[count], 8, 0);

  for (std::uint32_t i = 0; i < count; i += 7) {
    // Each byte of the product is the end of one code. The padding sets the last code's bit again.
    std::uint64_t ends = 0;
    std::memcpy(&ends, &lengths[i], sizeof ends);
    ends *= 0x0101010101010101U;
    std::uint64_t word = 0;
#pragma GCC unroll 8
    for (int code = 0; code < 7; ++code) word |= std::uint64_t{1} << (ends >> code * 8 & 63);
    out.put(word >> 1, ends >> 48 & 63);
  }
  put_fixed(out, values, count, shift);

  std::array<std::uint32_t, block_rows> escapes;
  std::uint32_t escape_count = 0;
  std::uint32_t all = 0;
  for (std::uint32_t i = 0; i < count; i += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, &lengths[i], sizeof eight);
    for (eight &= 0x0808080808080808U; eight != 0; eight &= eight - 1) {
      all |= escapes[escape_count++] = (values[i + std::countr_zero(eight) / 8] >> shift) - rice_limit;
    }
  }
  if (escape_count == 0) return;
  const std::uint32_t width = width_of(all | 1);
  out.put(width - 1, 5);
  put_fixed(out, escapes.data(), escape_count, width);
}

/// `code(i)` gives some bits and how many they are. Four at a time, if they fit, shortens the chain from
/// one write to the next.
template <class Code>
void put_varied(BitCursor& out, std::uint32_t count, Code code) {
  std::uint32_t i = 0;
  for (; i + 4 <= count; i += 4) {
    std::uint64_t word = 0;
    std::uint32_t used = 0;
#pragma GCC unroll 8
    for (std::uint32_t j = 0; j < 4; ++j) {
      const auto [value, width] = code(i + j);
      word |= value << used % 64;
      used += width;
    }
    if (used > word_bits) break;
    out.put(word, used);
  }
  for (; i < count; ++i) {
    const auto [value, width] = code(i);
    out.put(value, width);
  }
}

void put_exponential(BitCursor& out, const std::uint32_t* values, std::uint32_t count, std::uint32_t shift) {
  put_varied(out, count, [=](std::uint32_t i) {
    const std::uint32_t bucket = width_of(values[i] >> shift);
    return std::pair(std::uint64_t{1} << bucket, bucket + 1);
  });
  put_varied(out, count, [=](std::uint32_t i) {
    const std::uint32_t extra = shift + width_of(values[i] >> shift >> 1);
    return std::pair(values[i] & low_bits(extra), extra);
  });
}

void put_naturals(BitWriter& out, const std::uint32_t* values, std::uint32_t count) {
  // Weighing the codes costs as much as writing one, and a sample nearly always picks the same.
  const NumberCode code = choose_code(values, std::min(count, 96U));
  out.put_flag(code.exponential);
  out.put_natural(code.shift);
  BitCursor cursor = out.reserve(count * worst_bytes_per_number);
  if (code.exponential) {
    put_exponential(cursor, values, count, code.shift);
  } else {
    put_rice(cursor, values, count, code.shift);
  }
  out.resume(cursor);
}

/// The number of zeros before each of the next `count` ones.
void take_unary(BitReader& in, std::uint32_t* zeros, std::uint32_t count) {
  std::array<std::uint32_t, block_rows + word_bits + 8> ends;
  ends[0] = 0;
  std::uint32_t found = 0;
  BitReader scout = in;
  for (std::uint32_t base = 1; found < count; base += word_bits, scout.skip(word_bits)) {
    std::uint64_t word = scout.peek() & low_bits(word_bits);
    if (word == 0) {
      in.fail("a unary code is too long");
      std::fill_n(zeros, count, 0);
      return;
    }
    // Eight at a time, whether or not there are that many: what overshoots is written again.
    std::uint32_t* end = &ends[found + 1];
    found += count_ones(word);
    for (; word != 0; end += 8) {
      for (int i = 0; i < 8; ++i, word &= word - 1) end[i] = base + std::countr_zero(word);
    }
  }
  for (std::uint32_t i = 0; i < count; ++i) zeros[i] = ends[i + 1] - ends[i] - 1;
  in.skip(ends[count]);
}

void take_rice(BitReader& in, std::uint32_t* values, std::uint32_t count, std::uint32_t shift) {
  std::array<std::uint8_t, block_rows + 8> escaped;
  for (std::uint32_t i = 0; i < count; ++i) escaped[i] = values[i] >= rice_limit ? 1 : 0;
  std::fill_n(&escaped[count], 8, 0);

  if (shift != 0) {
    const std::uint64_t mask = low_bits(shift);
    std::uint32_t i = 0;
    for (; shift <= word_bits / 4 && i + 4 <= count; i += 4, in.skip(4 * shift)) {
      const std::uint64_t word = in.peek();
      for (std::uint32_t j = 0; j < 4; ++j) values[i + j] = values[i + j] << shift | (word >> j * shift & mask);
    }
    for (; i < count; ++i) values[i] = values[i] << shift | in.take(shift);
  }

  std::uint32_t width = 0;
  for (std::uint32_t i = 0; i < count; i += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, &escaped[i], sizeof eight);
    for (; eight != 0; eight &= eight - 1) {
      if (width == 0) width = in.take(5) + 1;
      values[i + std::countr_zero(eight) / 8] += in.take(width) << shift;
    }
  }
}

void take_exponential(BitReader& in, std::uint32_t* values, std::uint32_t count, std::uint32_t shift) {
  std::uint32_t largest = 0;
  for (std::uint32_t i = 0; i < count; ++i) largest = std::max(largest, values[i]);
  if (largest + shift > 32) return in.fail("a number is too long");
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t leading = values[i] != 0 ? 1 : 0;
    const std::uint32_t extra = shift + values[i] - leading;
    values[i] = leading << extra | in.take(extra);
  }
}

void take_naturals(BitReader& reader, std::uint32_t* values, std::uint32_t count) {
  BitReader in = reader;
  const bool exponential = in.take_flag();
  const std::uint32_t shift = in.take_natural();
  if (shift > 31) in.fail("a code's shift is too large");
  take_unary(in, values, count);
  if (exponential) {
    take_exponential(in, values, count, shift % 32);
  } else {
    take_rice(in, values, count, shift % 32);
  }
  reader = in;
}

/// So few gaps in a set cannot pay for choosing a code, so they get the Rice code that suits rows chosen at random.
constexpr std::uint32_t few_gaps = 16;

std::uint32_t gap_shift(std::uint32_t count, std::uint32_t among) {
  return width_of((among - count) / (count + 1) / 2);
}

void write_gaps(BitWriter& out, const std::uint32_t* gaps, std::uint32_t count, std::uint32_t among) {
  if (count > few_gaps) return write_naturals(out, gaps, count);
  const std::uint32_t shift = gap_shift(count, among);
  for (std::uint32_t i = 0; i < count; ++i) {
    // The quotient is at most twice the count, and one more.
    out.put(((gaps[i] & low_bits(shift)) << 1 | 1) << (gaps[i] >> shift), (gaps[i] >> shift) + 1 + shift);
  }
}

void read_gaps(BitReader& in, std::uint32_t* gaps, std::uint32_t count, std::uint32_t among) {
  if (count > few_gaps) return read_naturals(in, gaps, count);
  const std::uint32_t shift = gap_shift(count, among);
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto quotient = static_cast<std::uint32_t>(std::countr_zero(in.peek() | std::uint64_t{1} << word_bits));
    in.skip(quotient + 1);
    gaps[i] = quotient << shift | in.take(shift);
  }
}

std::int32_t median_of_three(std::int32_t a, std::int32_t b, std::int32_t c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

struct Centre {
  std::int32_t value = 0;
  bool leans_up = false;  ///< Then +1 gets the shorter code, and not -1.
};

/// A rough median, or zero if that does as well, refined by the mean of the values near it.
Centre find_centre(const std::int32_t* values, std::uint32_t count) {
  const auto third = [&](std::uint32_t i) {
    return median_of_three(values[i * count / 9], values[(i + 3) * count / 9], values[(i + 6) * count / 9]);
  };
  const std::int32_t median = median_of_three(third(0), third(1), third(2));
  const std::uint32_t sample = std::min(count, 64U);
  std::int32_t about_median = 0;
  std::int32_t about_zero = 0;
  for (std::uint32_t i = 0; i < sample; ++i) {
    about_median += rough_width(zigzag(minus(values[i], median)));
    about_zero += rough_width(zigzag(values[i]));
  }
  const bool zero = about_zero <= about_median + rough_width(zigzag(median)) * 3 / 2;
  const std::int32_t guess = zero ? 0 : median;
  const std::uint32_t spread = static_cast<std::uint32_t>(zero ? about_zero : about_median) / sample;
  if (count < 16 || (zero && spread > 2)) return {.value = guess};

  const std::int32_t reach = 1 << std::min(spread + 1, 22U);
  std::int32_t sum = 0;
  for (std::uint32_t i = 0; i < count; ++i) sum += std::min(std::max(minus(values[i], guess), -reach), reach);
  const auto size = static_cast<std::int32_t>(count);
  const std::int32_t step = (sum + (sum < 0 ? -size : size) / 2) / size;
  return {.value = plus(guess, step), .leans_up = sum > step * size};
}

}  // namespace

void write_naturals(BitWriter& out, const std::uint32_t* values, std::uint32_t count) {
  if (count == 0) return;
  if (count == 1) return out.put_natural(values[0]);
  run_wide([=, &out] { put_naturals(out, values, count); });
}

void read_naturals(BitReader& in, std::uint32_t* values, std::uint32_t count) {
  if (count == 1) values[0] = in.take_natural();
  if (count > 1) run_wide([=, &in] { take_naturals(in, values, count); });
}

void write_integers(BitWriter& out, const std::int32_t* values, std::uint32_t count) {
  if (count == 0) return;
  if (count == 1) return out.put_signed(values[0]);
  std::array<std::uint32_t, block_rows> codes;
  const bool varied = run_wide([=, &out, &codes] {
    std::int32_t differences = 0;
    for (std::uint32_t i = 0; i < count; ++i) differences |= values[i] ^ values[0];
    const Centre centre = differences == 0 ? Centre{.value = values[0]} : find_centre(values, count);
    out.put_signed(centre.value);
    out.put_flag(differences != 0);
    if (differences == 0) return false;
    out.put_flag(centre.leans_up);
    const std::int32_t flip = centre.leans_up ? -1 : 0;
    for (std::uint32_t i = 0; i < count; ++i) codes[i] = zigzag(minus(minus(values[i], centre.value) ^ flip, flip));
    return true;
  });
  if (varied) write_naturals(out, codes.data(), count);
}

void read_integers(BitReader& in, std::int32_t* values, std::uint32_t count) {
  if (count == 0) return;
  const std::int32_t centre = in.take_signed();
  if (count == 1 || !in.take_flag()) {
    std::fill_n(values, count, centre);
    return;
  }
  const std::int32_t flip = in.take_flag() ? -1 : 0;
  std::array<std::uint32_t, block_rows> codes;
  read_naturals(in, codes.data(), count);
  run_wide([=, &codes] {
    for (std::uint32_t i = 0; i < count; ++i) values[i] = plus(centre, minus(unzigzag(codes[i]) ^ flip, flip));
  });
}

void write_set(BitWriter& out, const Mask& set, const Mask& universe) {
  if (universe.none()) return;
  if (set.none()) return out.put(0, 1);
  if (set == universe) return out.put(0b01, 2);
  std::array<std::uint32_t, block_rows> gaps;
  std::uint32_t count = 0;
  const bool inverted = set.count() * 2 > universe.count();
  run_wide([&] {
    std::uint32_t next = 0;
    (inverted ? universe - set : set).each([&](std::uint32_t row) {
      const std::uint32_t rank = universe.rank(row);
      gaps[count++] = rank - next;
      next = rank + 1;
    });
  });
  out.put(0b11, 2);
  out.put_flag(inverted);
  out.put_natural(count - 1);
  write_gaps(out, gaps.data(), count, universe.count());
}

Mask read_set(BitReader& in, const Mask& universe) {
  if (universe.none() || !in.take_flag()) return {};
  if (!in.take_flag()) return universe;
  const bool inverted = in.take_flag();
  const std::uint32_t last = in.take_natural();
  const std::uint32_t size = universe.count();
  std::array<std::uint32_t, block_rows> gaps;
  if (last < size) read_gaps(in, gaps.data(), last + 1, size);
  Mask ranks;
  for (std::uint32_t i = 0, next = 0; i <= last; ++i) {
    if (last >= size || gaps[i] >= size - next) {
      in.fail("a set has a row out of range");
      return {};
    }
    next += gaps[i];
    ranks.set(next++);
  }
  const Mask set = universe.with_ranks(ranks);
  return inverted ? universe - set : set;
}

}  // namespace tickhall::detail::codec
