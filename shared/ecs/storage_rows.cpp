// How entities enter, leave and move between tables.
#include <algorithm>

#include <tickhall/detail/storage.hpp>
#include <tickhall/detail/watch.hpp>
#include <tickhall/error.hpp>

namespace tickhall::detail {

namespace {

[[noreturn, gnu::noinline]] void refuse_change_in_walk() {
  throw UsageError("entities cannot be spawned, destroyed, added to or removed from inside each(): use Commands");
}

[[gnu::noinline]] void add_chunk(Table& table) {
  for (Column& column : table.columns) {
    column.rows.resize(column.rows.size() + chunk_rows);
    column.any.push_back(0);
    column.all.push_back(0);
  }
}

/// Fills the place of a value that has ended or moved out with the column's last.
[[gnu::always_inline]] inline void close_gap(Column& column, std::uint32_t row, std::uint32_t last) {
  column.set_stamp(row, column.stamp(last));
  column.values.close_gap(row);
}

}  // namespace

void Storage::require_no_walk() const {
  if (walks_ != 0) refuse_change_in_walk();
}

std::size_t Storage::alive_count() const {
  std::size_t count = 0;
  for (const std::unique_ptr<Table>& table : tables_) count += table->dead ? 0 : table->size();
  return count;
}

Entity Storage::reserve_new() {
  if (slots_.size() > Entity::max_index) throw UsageError("a world holds at most 16,777,215 entities");
  slots_.emplace_back();
  return Entity::from(static_cast<std::uint32_t>(slots_.size() - 1), 0);
}

void Storage::reserve_at(Entity entity) {
  invariant(entity.index() != 0, "a copied handle names a slot");
  copies_handles_ = true;
  if (entity.index() >= slots_.size()) slots_.resize(entity.index() + 1);
  Slot& slot = slots_[entity.index()];
  if (slot.table != nullptr) erase(slot.table->entities[slot.row]);
  slot.generation = entity.generation();
}

[[gnu::always_inline]] inline std::uint32_t Storage::append_row(Table& table, Entity entity) {
  const std::uint32_t row = table.size();
  if (row % chunk_rows == 0 && !table.columns.empty() && row == table.columns.front().rows.size()) add_chunk(table);
  table.entities.push_back(entity);
  ++table.version;
  Slot& slot = slots_[entity.index()];
  slot.table = &table;
  slot.row = row;
  return row;
}

std::uint32_t Storage::place(Entity entity, Table& table) {
  require_no_walk();
  const std::uint32_t row = append_row(table, entity);
  for (Column& column : table.columns) {
    column.values.append();
    column.mark(row, now_);
  }
  for (Watch* watch : table.watches) watch->enter(entity);
  return row;
}

/// Once the columns have closed their gaps.
[[gnu::always_inline]] inline void Storage::drop_row(Table& table, std::uint32_t row) {
  if (row != table.size() - 1) {
    const Entity last = table.entities.back();
    table.entities[row] = last;
    slots_[last.index()].row = row;
  }
  table.entities.pop_back();
  ++table.version;
}

/// A column that only `to` has is left for the caller to extend.
void Storage::move(Entity entity, Table& to) {
  require_no_walk();
  const Slot slot = slots_[entity.index()];
  Table& from = *slot.table;
  for (Watch* watch : from.watches) {
    if (!watch->match->has(to)) watch->leave(from, slot.row);
  }
  const std::uint32_t row = append_row(to, entity);
  const std::uint32_t last = from.size() - 1;
  for (Column& source : from.columns) {
    if (Column* target = to.column(source.id)) {
      target->set_stamp(row, source.stamp(slot.row));
      source.values.relocate(slot.row, target->values.append());
    } else {
      source.values.destroy(slot.row);
    }
    close_gap(source, slot.row, last);
  }
  drop_row(from, slot.row);
  for (Watch* watch : to.watches) {
    if (!watch->match->has(from)) watch->enter(entity);
  }
}

void Storage::erase(Entity entity) {
  require_no_walk();
  Slot& slot = slots_[entity.index()];
  Table& table = *slot.table;
  for (Watch* watch : table.watches) watch->leave(table, slot.row);
  const std::uint32_t row = slot.row;
  const std::uint32_t last = table.size() - 1;
  for (Column& column : table.columns) {
    if (table.has_destructors) column.values.destroy(row);
    close_gap(column, row, last);
  }
  drop_row(table, row);
  slot.table = nullptr;
  // A slot that has used up its generations is retired, so that no handle ever comes back.
  if (slot.generation == Entity::max_generation || copies_handles_) return;
  ++slot.generation;
  free_.push_back(entity.index());
}

[[gnu::noinline]] Table& Storage::find_toggled(Table& from, TypeId type) {
  if (type >= from.toggled.size()) from.toggled.resize(type + 1);
  scratch_ = from.types;
  if (std::erase(scratch_, type) == 0) scratch_.push_back(type);
  return *(from.toggled[type] = &table(scratch_, from.dead));
}

inline Table& Storage::toggled(Table& from, TypeId type) {
  return type < from.toggled.size() && from.toggled[type] != nullptr ? *from.toggled[type] : find_toggled(from, type);
}

void Storage::destroy(Entity entity) {
  const Slot* slot = find(entity);
  if (slot == nullptr || slot->table->dead) return;
  if (!slot->table->has_state) return erase(entity);
  keep_only_state(entity, *slot->table);
}

[[gnu::noinline]] void Storage::keep_only_state(Entity entity, const Table& from) {
  scratch_.clear();
  for (const TypeId type : from.types) {
    if (types_[type].info->kind == Kind::state) scratch_.push_back(type);
  }

  move(entity, table(scratch_, true));
}

std::byte* Storage::add(Entity entity, TypeId type) {
  const Slot* slot = find(entity);
  if (slot == nullptr || slot->table->dead) return nullptr;
  const bool replaces = slot->table->has(type);
  if (!replaces) move(entity, toggled(*slot->table, type));
  Column* column = slot->table->column(type);
  if (column == nullptr) return nullptr;
  column->mark(slot->row, now_);
  if (!replaces) return column->values.append();
  column->values.destroy(slot->row);
  return column->values.at(slot->row);
}

void Storage::remove(Entity entity, TypeId type) {
  const Slot* slot = find(entity);
  if (slot == nullptr || !slot->table->has(type)) return;
  if (slot->table->dead && slot->table->types.size() == 1) return erase(entity);
  move(entity, toggled(*slot->table, type));
}

}  // namespace tickhall::detail
