// Entities with the same set of components, stored as one contiguous column for each component.
#pragma once

#include <cstdint>
#include <vector>

#include <tickhall/detail/stamps.hpp>
#include <tickhall/detail/values.hpp>
#include <tickhall/ecs/entity.hpp>

namespace tickhall::detail {

/// The rows that a walk is about to visit, as they were.
struct BlockCopy {
  std::byte* bytes = nullptr;
  bool exact = true;                ///< False if no system watches for changes, so that marking too much does no harm.
  std::uint32_t unchecked_end = 0;  ///< Rows before this are not copied, and count as changed.
};

/// A value keeps its stamp when it moves to another row or table.
struct Column {
  Column(TypeId type_id, const TypeInfo& type) : id(type_id), values(type) {}

  TypeId id;
  Values values;
  Stamps stamps;

  /// Marks those of some rows whose bytes are no longer as in `copy`, and then copies as many of the rows that
  /// follow. A chunk or more starts on a chunk's edge. Not for rows that end before `copy.unchecked_end`.
  void mark_differences(BlockCopy& copy, std::uint32_t first, std::uint32_t count, Moment moment);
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
