#include <algorithm>
#include <bit>

#include <tickhall/detail/watch.hpp>

namespace tickhall::detail {
namespace {

/// A bit for each of `count` stamps, at most 16, that is greater than `since`.
std::uint32_t newer_bits(const Stamp* stamps, std::uint32_t count, Stamp since) {
  static constexpr std::uint32_t bit[chunk_rows] = {0x1,   0x2,   0x4,   0x8,   0x10,   0x20,   0x40,   0x80,
                                                    0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};
  const auto gather = [&](std::uint32_t length) {
    std::uint32_t bits = 0;
    for (std::uint32_t at = 0; at < length; ++at) bits |= bit[at] & -std::uint32_t{stamps[at] > since};
    return bits;
  };
  // The loop of constant length is vectorised.
  return count >= chunk_rows ? gather(chunk_rows) : gather(count);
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

void Watch::collect_changed(const Table& table, Stamp since) {
  if (std::ranges::none_of(watched, [&](TypeId type) { return table.column(type)->latest > since; })) return;
  const std::uint32_t size = table.size();
  const std::uint32_t chunks = (size + chunk_rows - 1) / chunk_rows;
  for (std::uint32_t group = 0; group < chunks; group += chunk_rows) {
    std::uint32_t dirty = 0;
    for (const TypeId type : watched) dirty |= newer_bits(&table.column(type)->any[group], chunks - group, since);
    for (; dirty != 0; dirty &= dirty - 1) {
      const std::uint32_t chunk = group + std::countr_zero(dirty);
      const std::uint32_t first = chunk * chunk_rows;
      std::uint32_t rows = 0;
      for (const TypeId type : watched) {
        const Column& column = *table.column(type);
        rows |= column.all[chunk] > since ? ~0U : newer_bits(&column.rows[first], chunk_rows, since);
      }
      for (rows &= (1U << std::min(size - first, chunk_rows)) - 1; rows != 0; rows &= rows - 1) {
        const std::uint32_t row = first + std::countr_zero(rows);
        if (added.empty() || !is_added(table.entities[row])) changed.push_back({&table, row});
      }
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
