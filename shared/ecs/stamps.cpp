#include <algorithm>
#include <bit>

#include <tickhall/detail/stamps.hpp>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace tickhall::detail {
namespace {

/// A bit for each of up to 64 stamps that is greater than `since`.
std::uint64_t newer_bits(const Stamp* stamps, std::size_t count, Stamp since) {
  std::uint64_t bits = 0;
  std::size_t at = 0;
#if defined(__SSE2__)
  // SSE2 compares only signed numbers, so both sides are shifted by half the range.
  const __m128i half = _mm_set1_epi32(INT32_MIN);
  const __m128i bound = _mm_xor_si128(_mm_set1_epi32(static_cast<int>(since)), half);
  const auto newer = [&](std::size_t first) {
    const __m128i four = _mm_loadu_si128(reinterpret_cast<const __m128i*>(stamps + at + first));
    return _mm_cmpgt_epi32(_mm_xor_si128(four, half), bound);
  };
  for (; at + 16 <= count; at += 16) {
    const __m128i bytes = _mm_packs_epi16(_mm_packs_epi32(newer(0), newer(4)), _mm_packs_epi32(newer(8), newer(12)));
    bits |= static_cast<std::uint64_t>(_mm_movemask_epi8(bytes)) << at;
  }
#endif
  for (; at < count; ++at) bits |= std::uint64_t{stamps[at] > since} << at;
  return bits;
}

}  // namespace

void Stamps::reserve(std::size_t rows) {
  const std::size_t count = std::max(chunks.size(), (rows + chunk_rows - 1) / chunk_rows);
  chunks.resize(count);
  newest_rows.resize(count);
}

void Stamps::mark_range(std::uint32_t first, std::uint32_t count, Moment moment) {
  const std::uint32_t end = first + count;
  const std::uint32_t first_whole = (first + chunk_rows - 1) / chunk_rows;
  const std::uint32_t end_whole = end / chunk_rows;
  if (first_whole > end_whole) return mark_rows(end_whole, bit(end) - bit(first), moment);
  if (first % chunk_rows != 0) mark_rows(first_whole - 1, -bit(first), moment);
  std::fill(chunks.begin() + first_whole, chunks.begin() + end_whole, moment.now);
  std::fill(newest_rows.begin() + first_whole, newest_rows.begin() + end_whole, whole_chunk);
  if (end % chunk_rows != 0) mark_rows(end_whole, bit(end) - 1, moment);
  latest = moment.now;
}

void Stamps::keep_own(std::uint32_t chunk, ChunkRows rows, Stamp stamp) {
  if (rows == 0) return;
  own.resize(capacity());
  latest_own = std::max(latest_own, stamp);
  for (; rows != 0; rows &= rows - 1) own[chunk * chunk_rows + std::countr_zero(rows)] = stamp;
}

void Stamps::set_unlike_chunk(std::uint32_t row, Stamp wanted, Moment moment) {
  const std::uint32_t chunk = row / chunk_rows;
  if (wanted > chunks[chunk]) {
    if (chunks[chunk] > moment.passed) keep_own(chunk, newest_rows[chunk] & ~bit(row), chunks[chunk]);
    chunks[chunk] = wanted;
    newest_rows[chunk] = bit(row);
    latest = std::max(latest, wanted);
  } else if (chunks[chunk] > moment.passed) {
    newest_rows[chunk] &= ~bit(row);
    if (wanted > moment.passed || row < own.size()) keep_own(chunk, bit(row), wanted);
  }
}

std::uint64_t Stamps::add_newer(std::uint32_t first, Stamp since, std::span<ChunkRows, 64> rows) const {
  const std::uint64_t written = newer_bits(&chunks[first], std::min(chunks.size() - first, rows.size()), since);
  const std::size_t own_chunks = latest_own > since ? own.size() / chunk_rows : 0;
  const ChunkRows* const newest = &newest_rows[first];
  for (std::uint64_t left = written; left != 0; left &= left - 1) {
    const std::size_t at = std::countr_zero(left);
    rows[at] |= newest[at];
    if (first + at < own_chunks)
      rows[at] |= static_cast<ChunkRows>(newer_bits(&own[(first + at) * chunk_rows], chunk_rows, since));
  }
  return written;
}

}  // namespace tickhall::detail
