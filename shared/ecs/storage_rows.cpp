// How entities enter, leave and move between tables.
#include <algorithm>

#include <tickhall/detail/storage.hpp>
#include <tickhall/detail/watch.hpp>
#include <tickhall/error.hpp>

namespace tickhall::detail {

void Column::mark_all(Stamp now) {
  const std::uint32_t chunks = (values.size() + chunk_rows - 1) / chunk_rows;
  std::fill_n(any.begin(), chunks, now);
  std::fill_n(all.begin(), chunks, now);
  latest = now;
}

void Column::set_stamp(std::uint32_t row, Stamp stamp) {
  const std::uint32_t chunk = row / chunk_rows;
  if (all[chunk] > stamp) [[unlikely]] {
    const Stamp whole = std::exchange(all[chunk], 0);
    for (Stamp& own : std::span(rows).subspan(chunk * chunk_rows, chunk_rows)) own = std::max(own, whole);
  }
  rows[row] = stamp;
  any[chunk] = std::max(any[chunk], stamp);
  latest = std::max(latest, stamp);
}

void Storage::require_no_walk() const {
  if (walks_ != 0) [[unlikely]] {
    throw UsageError("entities cannot be spawned, destroyed, added to or removed from inside each(): use Commands");
  }
}

std::size_t Storage::alive_count() const {
  std::size_t count = 0;
  for (const std::unique_ptr<Table>& table : tables_) count += table->dead ? 0 : table->size();
  return count;
}

Entity Storage::reserve() {
  if (free_.empty()) {
    if (slots_.size() > Entity::max_index) throw UsageError("a world holds at most 16,777,215 entities");
    slots_.emplace_back();
    return Entity::from(static_cast<std::uint32_t>(slots_.size() - 1), 0);
  }
  const std::uint32_t index = free_.back();
  free_.pop_back();
  return Entity::from(index, slots_[index].generation);
}

void Storage::reserve_at(Entity entity) {
  invariant(entity.index() != 0, "a copied handle names a slot");
  copies_handles_ = true;
  if (entity.index() >= slots_.size()) slots_.resize(entity.index() + 1);
  Slot& slot = slots_[entity.index()];
  if (slot.table != nullptr) erase(slot.table->entities[slot.row]);
  slot.generation = entity.generation();
}

std::uint32_t Storage::append_row(Table& table, Entity entity) {
  const std::uint32_t row = table.size();
  if (!table.columns.empty() && row == table.columns.front().rows.size()) [[unlikely]] {
    for (Column& column : table.columns) {
      column.rows.resize(row + chunk_rows);
      column.any.push_back(0);
      column.all.push_back(0);
    }
  }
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

void Storage::close_gap(Table& table, std::uint32_t row) {
  const std::uint32_t last = table.size() - 1;
  for (Column& column : table.columns) {
    column.values.close_gap(row);
    if (row != last) column.set_stamp(row, column.stamp(last));
  }
  if (row != last) {
    table.entities[row] = table.entities[last];
    slots_[table.entities[row].index()].row = row;
  }
  table.entities.pop_back();
  ++table.version;
}

void Storage::move(Entity entity, Table& to) {
  require_no_walk();
  const Slot slot = slots_[entity.index()];
  Table& from = *slot.table;
  for (Watch* watch : from.watches) {
    if (!watch->match->has(to)) watch->leave(from, slot.row);
  }
  const std::uint32_t row = append_row(to, entity);
  for (Column& column : to.columns) {
    std::byte* value = column.values.append();
    if (const Column* source = from.column(column.id)) {
      source->values.relocate(slot.row, value);
      column.set_stamp(row, source->stamp(slot.row));
    } else {
      column.mark(row, now_);
    }
  }
  for (const Column& column : from.columns) {
    if (!to.has(column.id)) column.values.destroy(slot.row);
  }
  close_gap(from, slot.row);
  for (Watch* watch : to.watches) {
    if (!watch->match->has(from)) watch->enter(entity);
  }
}

void Storage::erase(Entity entity) {
  require_no_walk();
  Slot& slot = slots_[entity.index()];
  Table& table = *slot.table;
  for (Watch* watch : table.watches) watch->leave(table, slot.row);
  for (const Column& column : table.columns) column.values.destroy(slot.row);
  close_gap(table, slot.row);
  slot.table = nullptr;
  // A slot that has used up its generations is retired, so that no handle ever comes back.
  if (slot.generation == Entity::max_generation || copies_handles_) return;
  ++slot.generation;
  free_.push_back(entity.index());
}

Table& Storage::toggled(Table& from, TypeId type) {
  if (type >= from.toggled.size()) from.toggled.resize(type + 1);
  if (from.toggled[type] == nullptr) {
    scratch_ = from.types;
    if (std::erase(scratch_, type) == 0) scratch_.push_back(type);
    from.toggled[type] = &table(scratch_, from.dead);
  }
  return *from.toggled[type];
}

void Storage::destroy(Entity entity) {
  const Slot* slot = find(entity);
  if (slot == nullptr || slot->table->dead) return;
  scratch_.clear();
  for (const TypeId type : slot->table->types) {
    if (types_[type].info->kind == Kind::state) scratch_.push_back(type);
  }
  if (scratch_.empty()) return erase(entity);
  move(entity, table(scratch_, true));
}

std::byte* Storage::add(Entity entity, TypeId type) {
  const Slot* slot = find(entity);
  if (slot == nullptr || slot->table->dead) return nullptr;
  if (!slot->table->has(type)) {
    move(entity, toggled(*slot->table, type));
  } else if (const Column* column = slot->table->column(type)) {
    column->values.destroy(slot->row);
  }
  return edit(entity, type);
}

void Storage::remove(Entity entity, TypeId type) {
  const Slot* slot = find(entity);
  if (slot == nullptr || !slot->table->has(type)) return;
  if (slot->table->dead && slot->table->types.size() == 1) return erase(entity);
  move(entity, toggled(*slot->table, type));
}

}  // namespace tickhall::detail
