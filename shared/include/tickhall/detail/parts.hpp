// Cuts a query's tables into parts for several threads. The cuts depend on the world alone, never on the threads.
#pragma once

#include <tickhall/detail/fetch.hpp>

namespace tickhall::detail {

/// Calls `visit(table, first, count, fetches...)` for each part, on any thread.
template <class... Terms, class Visit>
void each_part(List<Terms...> /*terms*/, Storage& storage, const Match& match, std::uint32_t part_rows,
               const Visit& visit) {
  storage.require_alone();
  const std::uint32_t rows = part_rows != 0 ? part_rows : 1;
  const auto parts_of = [rows](const Table& table) { return (std::size_t{table.size()} + rows - 1) / rows; };
  std::size_t parts = 0;
  for (const Table* table : match.tables) {
    if (table->size() == 0) continue;
    parts += parts_of(*table);
    (Fetch<Terms>(*table, storage.id<typename Terms::Type>()).mark_all(table->size(), storage.moment()), ...);
  }
  TypeId written[sizeof...(Terms) + 1]{};
  std::size_t writes = 0;
  ((written[writes] = storage.id<typename Terms::Type>(), writes += Terms::writes ? 1 : 0), ...);

  const auto work = [&](std::size_t part) {
    auto table = match.tables.begin();
    for (; part >= parts_of(**table); ++table) part -= parts_of(**table);
    const auto first = static_cast<std::uint32_t>(part * rows);
    const std::uint32_t left = (*table)->size() - first;
    visit(**table, first, left < rows ? left : rows, Fetch<Terms>(**table, storage.id<typename Terms::Type>())...);
  };
  storage.spread(parts, {written, writes}, std::cref(work));
}

}  // namespace tickhall::detail
