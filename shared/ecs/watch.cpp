#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include <tickhall/detail/watch.hpp>

namespace tickhall::detail {

void Watch::watch_changes(std::span<const TypeId> types) { watched.assign(types.begin(), types.end()); }

void Watch::keep(TypeId id, const TypeInfo& type, decltype(Kept::copy) copy) {
  kept.push_back({id, Values(type), copy});
}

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
  if (added.empty()) return;
  const auto is_new = [&](const Place& place) { return is_added(place.table->entities[place.row]); };
  changed = {changed.begin(), std::remove_if(changed.begin(), changed.end(), is_new)};
}

void Watch::collect_changed(const Table& table, Stamp since) {
  written_.clear();
  for (const TypeId type : watched) {
    if (const Stamps& stamps = table.column(type)->stamps; stamps.latest > since) written_.push_back(&stamps);
  }
  const std::uint32_t size = written_.empty() ? 0 : table.size();
  const Values& values = table.column(watched.front())->values;
  constexpr std::uint32_t group_rows = 64 * chunk_rows;
  for (std::uint32_t group = 0; group < size; group += group_rows) {
    const std::uint32_t rows_left = std::min(size - group, group_rows);
    // With room for any outcome, the loop below waits for nothing but its own reads.
    const std::size_t found = changed.size();
    if (places_.size() < found + rows_left + chunk_rows) places_.resize(2 * found + rows_left + chunk_rows);
    Place* const start = places_.data() + found;
    Place* next = start;
    std::array<ChunkRows, 64> rows{};
    std::uint64_t dirty = 0;
    for (const Stamps* stamps : written_) dirty |= stamps->add_newer(group / chunk_rows, since, rows);
    for (dirty &= ~std::uint64_t{0} >> (63 - (rows_left - 1) / chunk_rows); dirty != 0; dirty &= dirty - 1) {
      const int chunk = std::countr_zero(dirty);
      for (ChunkRows left = rows[chunk]; left != 0; left &= left - 1) {
        *next++ = {&table, group + chunk * chunk_rows + std::countr_zero(left)};
      }
    }
    while (next != start && next[-1].row >= size) --next;
    for (const Place& place : std::span(start, next)) start_loading(values.at(place.row));
    changed = {places_.data(), next};
  }
}

void Watch::clear() {
  for (const Entity entity : added) positions_[entity.index()] = 0;
  added.clear();
  removed.clear();
  changed = {};
  for (Kept& component : kept) component.values.clear();
}

}  // namespace tickhall::detail
