// How a column's writes are stamped.
#include <algorithm>
#include <bit>
#include <span>

#include <tickhall/detail/table.hpp>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace tickhall::detail {
namespace {

/// A bit for each of 16 words that differs.
std::uint64_t differing_words(const std::byte* a, const std::byte* b) {
#if defined(__SSE2__)
  const auto same = [&](int at) {
    return _mm_cmpeq_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(a) + at),
                           _mm_loadu_si128(reinterpret_cast<const __m128i*>(b) + at));
  };
  return 0xFFFF ^
         _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(same(0), same(1)), _mm_packs_epi32(same(2), same(3))));
#else
  std::uint64_t bits = 0;
  for (int word = 0; word < 16; ++word) bits |= std::uint64_t{std::memcmp(a + 4 * word, b + 4 * word, 4) != 0} << word;
  return bits;
#endif
}

/// For whole chunks of values that are `Words` words long. Returns how many rows it has done.
template <int Words>
std::uint32_t mark_different_chunks(Column& column, const std::byte* before, std::uint32_t first, std::uint32_t count,
                                    Stamp now) {
  constexpr std::uint64_t row_starts = (~std::uint64_t{0} >> (64 - 16 * Words)) / ((1U << Words) - 1);
  const std::byte* after = column.values.at(first);
  const std::uint32_t end = (first + count) / chunk_rows;
  for (std::uint32_t chunk = first / chunk_rows; chunk < end; ++chunk, before += 64 * Words, after += 64 * Words) {
    std::uint64_t words = 0;
#pragma GCC unroll 4
    for (int part = 0; part < Words; ++part)
      words |= differing_words(before + 64 * part, after + 64 * part) << 16 * part;
    std::uint64_t rows = 0;
#pragma GCC unroll 4
    for (int word = 0; word < Words; ++word) rows |= words >> word & row_starts;
    if (rows == row_starts) {
      column.latest = column.any[chunk] = column.all[chunk] = now;
      continue;
    }
    for (; rows != 0; rows &= rows - 1) column.mark(chunk * chunk_rows + std::countr_zero(rows) / Words, now);
  }
  return count / chunk_rows * chunk_rows;
}

}  // namespace

void Column::mark_all(Stamp now) {
  const std::uint32_t chunks = (values.size() + chunk_rows - 1) / chunk_rows;
  std::fill_n(any.begin(), chunks, now);
  std::fill_n(all.begin(), chunks, now);
  latest = now;
}

void Column::mark_differences(const std::byte* before, std::uint32_t first, std::uint32_t count, Stamp now) {
  const std::size_t size = values.type().size;
  std::uint32_t done = 0;
  if (count >= chunk_rows) {
    if (size == 4) done = mark_different_chunks<1>(*this, before, first, count, now);
    if (size == 8) done = mark_different_chunks<2>(*this, before, first, count, now);
    if (size == 12) done = mark_different_chunks<3>(*this, before, first, count, now);
    if (size == 16) done = mark_different_chunks<4>(*this, before, first, count, now);
  }
  for (; done < count; ++done) {
    if (std::memcmp(before + done * size, values.at(first + done), size) != 0) mark(first + done, now);
  }
}

void Column::replace_stamp(std::uint32_t row, Stamp wanted) {
  const std::uint32_t chunk = row / chunk_rows;
  if (all[chunk] > wanted) [[unlikely]] {
    const Stamp whole = std::exchange(all[chunk], 0);
    for (Stamp& own : std::span(rows).subspan(chunk * chunk_rows, chunk_rows)) own = std::max(own, whole);
  }
  rows[row] = wanted;
  any[chunk] = std::max(any[chunk], wanted);
  latest = std::max(latest, wanted);
}

}  // namespace tickhall::detail
