// How entities enter, leave and move between tables.
#include <algorithm>
#include <array>

#include <tickhall/detail/storage.hpp>
#include <tickhall/detail/watch.hpp>
#include <tickhall/error.hpp>

namespace tickhall::detail {

namespace {

[[noreturn, gnu::noinline]] void refuse_change_in_walk() {
  throw UsageError("entities cannot be spawned, destroyed, added to or removed from inside each(): use Commands");
}

/// Fills the place of a value that has ended or moved out with the column's last.
[[gnu::always_inline]] inline void close_gap(Column& column, std::uint32_t row, std::uint32_t last, Moment moment) {
  column.stamps.set(row, column.stamps.of(last, moment), moment);
  column.values.close_gap(row);
}

/// The same for several rows in turn. Unless a system watches, only the chunks' stamps matter.
void close_gaps(Column& column, std::span<const std::uint32_t> rows, Moment moment, bool watched) {
  const Stamp* const chunks = column.stamps.chunks.data();
  std::uint32_t last = column.values.size();
  for (const std::uint32_t row : rows) {
    --last;
    if (watched || chunks[last / chunk_rows] > chunks[row / chunk_rows])
      column.stamps.set(row, watched ? column.stamps.of(last, moment) : chunks[last / chunk_rows], moment);
  }
  column.values.close_gaps(rows);
}

[[gnu::always_inline]] inline void make_room_for_stamps(Table& table, std::size_t rows) {
  if (table.columns.empty() || rows <= table.columns.front().stamps.capacity()) return;
  for (Column& column : table.columns) column.stamps.reserve(rows);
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
  if (row % chunk_rows == 0) make_room_for_stamps(table, row + 1);
  table.entities.push_back(entity);
  ++table.version;
  Slot& slot = slots_[entity.index()];
  slot.table = &table;
  slot.row = row;
  return row;
}

std::uint32_t Storage::place(Entity entity, Table& table) {
  const std::uint32_t row = extend(table, 1);
  table.entities[row] = entity;
  settle(table, row);
  return row;
}

std::uint32_t Storage::extend(Table& table, std::uint32_t count) {
  require_no_walk();
  const std::uint32_t first = table.size();
  make_room_for_stamps(table, first + count);
  table.entities.resize(first + count);
  for (Column& column : table.columns) {
    column.values.append(count);
    column.stamps.mark_range(first, count, moment_);
  }
  return first;
}

void Storage::settle(Table& table, std::uint32_t first_row) {
  ++table.version;
  const std::span<const Entity> entities = std::span(table.entities).subspan(first_row);
  Slot* const slots = slots_.data();
  for (const Entity entity : entities) {
    slots[entity.index()].table = &table;
    slots[entity.index()].row = first_row++;
  }
  for (Watch* watch : table.watches) {
    for (const Entity entity : entities) watch->enter(entity);
  }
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
      target->stamps.set(row, source.stamps.of(slot.row, moment_), moment_);
      source.values.relocate(slot.row, target->values.append());
    } else {
      source.values.destroy(slot.row);
    }
    close_gap(source, slot.row, last, moment_);
  }
  drop_row(from, slot.row);
  for (Watch* watch : to.watches) {
    if (!watch->match->has(from)) watch->enter(entity);
  }
}

/// Returns whether the slot may be used again. One that has used up its generations is retired, so that no handle ever
/// comes back.
[[gnu::always_inline]] inline bool Storage::vacate(Slot& slot) const {
  slot.table = nullptr;
  if (slot.generation == Entity::max_generation || copies_handles_) return false;
  ++slot.generation;
  return true;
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
    close_gap(column, row, last, moment_);
  }
  drop_row(table, row);
  if (vacate(slot)) free_.push_back(entity.index());
}

void Storage::observe_destruction(std::shared_ptr<DestroyObserver> observer) {
  std::erase_if(destroy_observers_, [](const auto& other) { return other.use_count() == 1; });
  destroy_observers_.push_back(std::move(observer));
}

void Storage::tell_of_destruction(Entity entity) const {
  for (const std::shared_ptr<DestroyObserver>& observer : destroy_observers_) {
    if (observer.use_count() > 1) observer->destroying(entity);
  }
}

void Doomed::apply_all(Storage& storage, std::span<const Doomed> all) {
  while (!all.empty()) all = all.subspan(storage.destroy_some(all));
}

std::size_t Storage::destroy_some(std::span<const Doomed> doomed) {
  const Slot* const first = find(doomed.front().entity);
  if (first == nullptr) return 1;
  Table& table = *first->table;
  if (doomed.size() == 1 || table.has_state || table.has_destructors || !table.watches.empty()) {
    destroy(doomed.front().entity);
    return 1;
  }
  require_no_walk();
  constexpr std::size_t most = 256;
  for (std::size_t at = 0; !destroy_observers_.empty() && at < std::min(doomed.size(), most); ++at) {
    if (const Slot* found = find(doomed[at].entity); found == nullptr || found->table != &table) break;
    tell_of_destruction(doomed[at].entity);
  }
  std::array<std::uint32_t, most> rows;
  std::array<std::uint32_t, most> freed;
  std::size_t count = 0;
  std::size_t freed_count = 0;
  Slot* const slots = slots_.data();
  Entity* const held = table.entities.data();
  std::uint32_t size = table.size();
  for (const auto [entity] : doomed.first(std::min(doomed.size(), most))) {
    if (const Slot* found = find(entity); found == nullptr || found->table != &table) break;
    Slot& slot = slots[entity.index()];
    const std::uint32_t row = rows[count++] = slot.row;
    const Entity last = held[row] = held[--size];
    slots[last.index()].row = row;
    if (vacate(slot)) freed[freed_count++] = entity.index();
  }
  free_.insert(free_.end(), freed.begin(), freed.begin() + static_cast<std::ptrdiff_t>(freed_count));
  table.entities.resize(size);
  ++table.version;
  for (Column& column : table.columns) close_gaps(column, {rows.data(), count}, moment_, watched(column.id));
  return count;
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
  if (!destroy_observers_.empty()) tell_of_destruction(entity);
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
  column->stamps.mark(slot->row, moment_);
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
