// How a column finds out which rows a walk has changed.
#include <algorithm>
#include <array>
#include <bit>

#include <tickhall/detail/table.hpp>

#include "base/wide.hpp"

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>
#endif

namespace tickhall::detail {
namespace {

#if defined(__x86_64__) && defined(__GNUC__)

/// A bit for each of 8 words that is the same in `before` and `after`. Then `before` takes the words of `next`.
[[gnu::target("avx2"), gnu::always_inline]] inline __m256i exchange_words(std::byte* before, const std::byte* after,
                                                                          const std::byte* next, int at) {
  auto* const kept = reinterpret_cast<__m256i*>(before) + at;
  const __m256i same =
      _mm256_cmpeq_epi32(_mm256_loadu_si256(kept), _mm256_loadu_si256(reinterpret_cast<const __m256i*>(after) + at));
  _mm256_storeu_si256(kept, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(next) + at));
  return same;
}

/// For whole chunks of values that are `Words` words long.
template <int Words>
[[gnu::target("avx2")]] void mark_different_chunks(Stamps& stamps, std::byte* before, const std::byte* after,
                                                   const std::byte* next, std::uint32_t chunk, std::uint32_t end,
                                                   Moment moment) {
  constexpr std::uint64_t row_starts = (~std::uint64_t{0} >> (64 - 16 * Words)) / ((1U << Words) - 1);
  constexpr int chunk_bytes = chunk_rows * 4 * Words;
  Stamp* const chunks = stamps.chunks.data();
  ChunkRows* const newest_rows = stamps.newest_rows.data();
  for (; chunk < end; ++chunk, before += chunk_bytes, after += chunk_bytes, next += chunk_bytes) {
    // For each 16 rows: a bit for each word that differs, and then a bit at the start of each row that does.
    std::array<std::uint64_t, 2> halves{};
#pragma GCC unroll 4
    for (int part = 0; part < Words; ++part) {
      const __m256i low = _mm256_packs_epi32(exchange_words(before, after, next, 4 * part),
                                             exchange_words(before, after, next, 4 * part + 1));
      const __m256i high = _mm256_packs_epi32(exchange_words(before, after, next, 4 * part + 2),
                                              exchange_words(before, after, next, 4 * part + 3));
      const __m256i same =
          _mm256_permutevar8x32_epi32(_mm256_packs_epi16(low, high), _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
      const std::uint64_t words = ~static_cast<std::uint32_t>(_mm256_movemask_epi8(same));
      if (2 * part + 1 == Words) {
        halves[0] |= (words & 0xFFFF) << 32 * part;
        halves[1] |= words >> 16;
      } else {
        halves[2 * part / Words] |= words << 16 * (2 * part % Words);
      }
    }
#pragma GCC unroll 2
    for (std::uint64_t& half : halves) {
      if constexpr (Words > 1) half |= half >> 1;
      if constexpr (Words > 2) half |= half >> (Words - 2);
      half &= row_starts;
    }
    if ((halves[0] & halves[1]) == row_starts) {
      stamps.latest = chunks[chunk] = moment.now;
      newest_rows[chunk] = whole_chunk;
    } else if ((halves[0] | halves[1]) != 0) {
      ChunkRows rows = 0;
      for (int half = 0; half < 2; ++half) {
        for (std::uint64_t bits = halves[half]; bits != 0; bits &= bits - 1)
          rows |= 1U << (16 * half + std::countr_zero(bits) / Words);
      }
      stamps.mark_rows(chunk, rows, moment);
    }
  }
}

#endif

/// `Size` is 0 if it is known only at run time.
template <std::size_t Size>
void mark_different_rows(Column& column, const std::byte* before, std::uint32_t first, std::uint32_t count,
                         Moment moment) {
  const std::size_t size = Size != 0 ? Size : column.values.type().size;
  const std::byte* after = column.values.at(first);
  for (std::uint32_t row = first; row < first + count;) {
    const std::uint32_t chunk = row / chunk_rows;
    ChunkRows rows = 0;
    for (; row < first + count && row / chunk_rows == chunk; ++row, before += size, after += size)
      rows |= ChunkRows{std::memcmp(before, after, size) != 0} << row % chunk_rows;
    if (rows != 0) column.stamps.mark_rows(chunk, rows, moment);
  }
}

template <std::size_t Size>
void mark_sized(Column& column, std::byte* before, std::uint32_t first, std::uint32_t count, Moment moment) {
  const std::uint32_t end = first + count;
  const std::uint32_t left = column.values.size() - end;
#if defined(__x86_64__) && defined(__GNUC__)
  if constexpr (Size != 0) {
    if (use_wide_instructions && count % chunk_rows == 0 && left >= count) {
      return mark_different_chunks<Size / 4>(column.stamps, before, column.values.at(first), column.values.at(end),
                                             first / chunk_rows, end / chunk_rows, moment);
    }
  }
#endif
  mark_different_rows<Size>(column, before, first, count, moment);
  column.values.copy_bytes(end, left < count ? left : count, before);
}

void mark_block(Column& column, std::byte* before, std::uint32_t first, std::uint32_t count, Moment moment) {
  switch (column.values.type().size) {
    case 4:
      return mark_sized<4>(column, before, first, count, moment);
    case 8:
      return mark_sized<8>(column, before, first, count, moment);
    case 12:
      return mark_sized<12>(column, before, first, count, moment);
    case 16:
      return mark_sized<16>(column, before, first, count, moment);
    default:
      return mark_sized<0>(column, before, first, count, moment);
  }
}

}  // namespace

void Column::mark_differences(BlockCopy& copy, std::uint32_t first, std::uint32_t count, Moment moment) {
  const std::uint32_t end = first + count;
  if (end == copy.unchecked_end) return values.copy_bytes(end, std::min(count, values.size() - end), copy.bytes);
  mark_block(*this, copy.bytes, first, count, moment);
  if (copy.exact || count < chunk_rows || end == values.size()) return;

  // Replication compares values itself, and needs the marks only to pass over what rests. Where a whole block is
  // moving, the next ones most likely are too.
  constexpr std::uint32_t trusted_blocks = 15;
  const auto written = [&](Stamp stamp) { return stamp == moment.now; };
  if (!std::all_of(&stamps.chunks[first / chunk_rows], &stamps.chunks[end / chunk_rows], written)) return;
  copy.unchecked_end = std::min(end + trusted_blocks * count, values.size());
  stamps.mark_range(end, copy.unchecked_end - end, moment);
}

}  // namespace tickhall::detail
