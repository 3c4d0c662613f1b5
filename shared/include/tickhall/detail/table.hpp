// Entities with the same set of components, stored as one contiguous column for each component.
#pragma once

#include <cstdint>
#include <vector>

#include <tickhall/detail/values.hpp>
#include <tickhall/ecs/entity.hpp>

namespace tickhall::detail {

/// When a value was written. A listener remembers a stamp, and whatever has a greater one is news to it.
using Stamp = std::uint32_t;

/// One cache line of row stamps.
inline constexpr std::uint32_t chunk_rows = 16;

/// A row's stamp is the greater of its own and its chunk's `all`, so a bulk write marks chunks and not rows.
/// A value keeps its stamp when it moves to another row or table.
struct Column {
  Column(TypeId type_id, const TypeInfo& type) : id(type_id), values(type) {}

  TypeId id;
  Values values;
  Stamp latest = 0;         ///< No row is newer.
  LargeVector<Stamp> any;   ///< By chunk: no row in it is newer.
  LargeVector<Stamp> all;   ///< By chunk: every row in it is at least this new.
  LargeVector<Stamp> rows;  ///< Whole chunks, so possibly longer than the column.

  Stamp stamp(std::uint32_t row) const {
    const Stamp chunk = all[row / chunk_rows];
    return rows[row] > chunk ? rows[row] : chunk;
  }

  void mark(std::uint32_t row, Stamp now) { latest = any[row / chunk_rows] = rows[row] = now; }

  /// Marks those of some rows whose bytes are no longer as in `before`. A chunk or more starts on a chunk's edge.
  void mark_differences(const std::byte* before, std::uint32_t first, std::uint32_t count, Stamp now);

  void mark_all(Stamp now);

  /// Gives a row exactly this stamp, which may be an old one: for a value that has moved here.
  void set_stamp(std::uint32_t row, Stamp wanted) {
    if (stamp(row) != wanted) replace_stamp(row, wanted);
  }
  void replace_stamp(std::uint32_t row, Stamp wanted);
};

struct Watch;

struct Table {
  std::uint32_t index = 0;  ///< Tables are walked in this order, and only loading a checkpoint removes any.
  bool dead = false;        ///< It holds the state components of destroyed entities.
  bool has_state = false;
  bool has_destructors = false;
  std::uint64_t version = 0;  ///< Grows whenever a row comes, goes or moves.
  std::vector<TypeId> types;  ///< Sorted, tags included.
  std::vector<Entity> entities;
  std::vector<Column> columns;  ///< For the types that are not tags.
  std::vector<Watch*> watches;  ///< The reactive queries that its entities match.

  /// All three are indexed by TypeId, and end early.
  std::vector<std::uint8_t> contains;
  std::vector<Column*> columns_by_type;
  std::vector<Table*> toggled;  ///< The table with that type added or removed, once it has been needed.

  std::uint32_t size() const { return static_cast<std::uint32_t>(entities.size()); }
  bool has(TypeId type) const { return type < contains.size() && contains[type] != 0; }

  /// Null for a tag or an absent type.
  Column* column(TypeId type) const { return type < columns_by_type.size() ? columns_by_type[type] : nullptr; }
};

/// The tables that a query matches, kept up to date as tables are made.
struct Match {
  std::vector<TypeId> required;
  std::vector<TypeId> excluded;
  std::vector<Table*> tables;
  std::vector<std::uint8_t> matches;  ///< By table index.

  bool has(const Table& table) const { return matches[table.index] != 0; }
};

}  // namespace tickhall::detail
