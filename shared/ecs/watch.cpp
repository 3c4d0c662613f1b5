#include <algorithm>
#include <bit>
#include <span>

#include <tickhall/detail/watch.hpp>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace tickhall::detail {
namespace {

/// A bit for each of 16 stamps that is greater than `since`.
std::uint32_t newer_bits(const Stamp* stamps, Stamp since) {
#if defined(__SSE2__)
  // SSE2 compares only signed numbers, so both sides are shifted by half the range.
  const __m128i half = _mm_set1_epi32(INT32_MIN);
  const __m128i bound = _mm_xor_si128(_mm_set1_epi32(static_cast<int>(since)), half);
  const auto newer = [&](int at) {
    return _mm_cmpgt_epi32(_mm_xor_si128(_mm_loadu_si128(reinterpret_cast<const __m128i*>(stamps + at)), half), bound);
  };
  return _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(newer(0), newer(4)), _mm_packs_epi32(newer(8), newer(12))));
#else
  std::uint32_t bits = 0;
  for (std::uint32_t at = 0; at < chunk_rows; ++at) bits |= std::uint32_t{stamps[at] > since} << at;
  return bits;
#endif
}

}  // namespace

void Watch::enter(Entity entity) {
  if (entity.index() >= positions_.size()) positions_.resize(entity.index() + 1);
  added.push_back(entity);
  positions_[entity.index()] = static_cast<std::uint32_t>(added.size());
}

void Watch::leave(const Table& table, std::uint32_t row) {
  const Entity entity = table.entities[row];
  if (is_added(entity)) {
    added[std::exchange(positions_[entity.index()], 0) - 1] = {};
  } else if (reports == Reports::removed) {
    removed.push_back(entity);
    for (Kept& component : kept) component.copy(component.values.append(), table.column(component.id)->values.at(row));
  }
}

void Watch::collect(Stamp since) {
  std::erase(added, Entity{});
  if (reports != Reports::changed) return;
  for (const Table* table : match->tables) collect_changed(*table, since);
}

void Watch::find_dirty_chunks(const Table& table, Stamp since) {
  dirty_chunks_.clear();
  const std::uint32_t chunks = (table.size() + chunk_rows - 1) / chunk_rows;
  // Four groups at a time, because each word of bits ends in a mispredicted branch.
  constexpr std::uint32_t word = 4 * chunk_rows;
  for (std::uint32_t first = 0; first < chunks; first += word) {
    std::uint64_t dirty = 0;
    for (const TypeId type : watched) {
      const Stamp* any = &table.columns_by_type[type]->any[first];
      if (chunks - first >= word) {
        for (std::uint32_t at = 0; at < word; at += chunk_rows)
          dirty |= std::uint64_t{newer_bits(any + at, since)} << at;
      } else {
        for (std::uint32_t at = 0; at < chunks - first; ++at) dirty |= std::uint64_t{any[at] > since} << at;
      }
    }
    for (; dirty != 0; dirty &= dirty - 1) dirty_chunks_.push_back(first + std::countr_zero(dirty));
  }
}

void Watch::collect_changed(const Table& table, Stamp since) {
  if (std::ranges::none_of(watched, [&](TypeId type) { return table.column(type)->latest > since; })) return;
  find_dirty_chunks(table, since);
  const std::uint32_t size = table.size();
  const std::span<const std::uint32_t> chunks = dirty_chunks_;
  constexpr std::size_t look_ahead = 12;
  for (std::size_t at = 0; at < chunks.size(); ++at) {
    const std::uint32_t first = chunks[at] * chunk_rows;
    const std::uint32_t coming = chunks[std::min(at + look_ahead, chunks.size() - 1)];
    std::uint32_t rows = 0;
    for (const TypeId type : watched) {
      const Column& column = *table.columns_by_type[type];
      __builtin_prefetch(&column.rows[coming * chunk_rows]);
      rows |= column.all[chunks[at]] > since ? ~0U : newer_bits(&column.rows[first], since);
    }
    for (rows &= (1U << std::min(size - first, chunk_rows)) - 1; rows != 0; rows &= rows - 1) {
      const std::uint32_t row = first + std::countr_zero(rows);
      if (!added.empty() && is_added(table.entities[row])) continue;
      __builtin_prefetch(table.columns_by_type[watched.front()]->values.at(row));
      Place& place = changed.emplace_back();
      place.table = &table;
      place.row = row;
    }
  }
}

void Watch::clear() {
  for (const Entity entity : added) positions_[entity.index()] = 0;
  added.clear();
  removed.clear();
  changed.clear();
  for (Kept& component : kept) component.values.clear();
}

}  // namespace tickhall::detail
