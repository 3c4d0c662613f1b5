// Storage's catalogue: types, tables, matches, watches and stamps. Rows are in storage_rows.cpp.
#include <algorithm>
#include <cstdio>
#include <string>

#include <tickhall/detail/storage.hpp>
#include <tickhall/detail/watch.hpp>
#include <tickhall/error.hpp>

#include "ecs/plain_type.hpp"

namespace tickhall::detail {

Storage::Storage() : slots_(1) {}

Storage::~Storage() {
  // State components may hold handles into a resource, so they go first.
  tables_.clear();
}

TypeId Storage::add_type(const TypeInfo& type) {
  require_alone();
  if (types_.size() == no_type) throw UsageError("a world holds at most 65,535 types");
  if (type.index >= ids_.size()) ids_.resize(type.index + 1, no_type);
  types_.push_back({.info = &type});
  return ids_[type.index] = static_cast<TypeId>(types_.size() - 1);
}

TypeId Storage::declare(const TypeInfo& type) {
  const TypeId type_id = id(type);
  if (!sealed_) types_[type_id].declared = true;
  return type_id;
}

void Storage::seal() {
  for (Type& type : types_) type.declared |= type.singleton || type.events;
  for (const std::unique_ptr<Table>& table : tables_) {
    for (const TypeId type : table->types) types_[type].declared = true;
  }
  sealed_ = true;
}

void Storage::require_declared(TypeId type) const {
  const TypeInfo& info = *types_[type].info;
  if (!sealed_ || types_[type].declared || info.kind == Kind::resource) return;
  const std::string name(info.name);
  if (info.schema.empty() && info.kind != Kind::state) refuse_plain_type(info);
  throw UsageError(
      name + " is not registered: in the game's set-up, call game.use<" + name.substr(name.rfind('.') + 1) +
      ">(), or the function that it comes with, such as add_physics, add_characters, add_screens or add_timers");
}

Table& Storage::table(std::span<const TypeId> types, bool dead) {
  const auto existing = std::ranges::find_if(tables_, [&](const std::unique_ptr<Table>& table) {
    return table->dead == dead && table->types.size() == types.size() &&
           std::ranges::all_of(types, [&](TypeId type) { return table->has(type); });
  });
  if (existing != tables_.end()) return **existing;

  require_no_walk();
  for (const TypeId type : types) require_declared(type);
  Table& table = *tables_.emplace_back(std::make_unique<Table>());
  table.index = static_cast<std::uint32_t>(tables_.size() - 1);
  table.dead = dead;
  table.types.assign(types.begin(), types.end());
  std::ranges::sort(table.types);
  table.contains.resize(types.empty() ? 0 : table.types.back() + 1);
  table.columns_by_type.resize(table.contains.size());
  table.columns.reserve(types.size());
  for (const TypeId type : table.types) {
    table.contains[type] = 1;
    const TypeInfo& info = *types_[type].info;
    table.has_state |= info.kind == Kind::state;
    table.has_destructors |= info.destroy != nullptr;
    if (info.size != 0) table.columns_by_type[type] = &table.columns.emplace_back(type, info);
  }
  for (const std::unique_ptr<Match>& match : matches_) offer(table, *match);
  for (Watch* watch : watches_) {
    if (watch->match->has(table)) table.watches.push_back(watch);
  }
  return table;
}

bool Storage::satisfies(const Table& table, const Match& match) const {
  const auto present = [&](TypeId type) { return table.has(type); };
  // A dead table has only state components, so any requirement that it meets is for one of those.
  return !(table.dead && match.required.empty()) && std::ranges::all_of(match.required, present) &&
         std::ranges::none_of(match.excluded, present);
}

void Storage::offer(Table& table, Match& match) const {
  match.matches.push_back(satisfies(table, match) ? 1 : 0);
  if (match.has(table)) match.tables.push_back(&table);
}

const Match& Storage::match(std::span<const TypeId> required, std::span<const TypeId> excluded) {
  for (const std::unique_ptr<Match>& match : matches_) {
    if (std::ranges::equal(match->required, required) && std::ranges::equal(match->excluded, excluded)) return *match;
  }
  require_alone();
  Match& match = *matches_.emplace_back(std::make_unique<Match>());
  match.required.assign(required.begin(), required.end());
  match.excluded.assign(excluded.begin(), excluded.end());
  for (const std::unique_ptr<Table>& table : tables_) offer(*table, match);
  return match;
}

void Storage::start_watch(Watch& watch) {
  watches_.push_back(&watch);
  for (const TypeId type : watch.watched) ++types_[type].watchers;
  for (Table* table : watch.match->tables) {
    table->watches.push_back(&watch);
    for (const Entity entity : table->entities) watch.enter(entity);
  }
}

void Storage::stop_watch(Watch& watch) {
  if (std::erase(watches_, &watch) != 0) {
    for (const TypeId type : watch.watched) --types_[type].watchers;
  }
  for (Table* table : watch.match->tables) std::erase(table->watches, &watch);
  watch.clear();
}

std::byte* Storage::singleton(TypeId type) {
  Type& entry = types_[type];
  if (!entry.singleton) {
    require_alone();
    require_declared(type);
    entry.singleton = std::make_unique<Values>(*entry.info);
    entry.info->construct(entry.singleton->append());
  }
  return entry.singleton->at(0);
}

EventQueue& Storage::events(TypeId type) {
  require_alone();
  Type& entry = types_[type];
  if (!entry.events) {
    require_declared(type);
    entry.events = std::make_unique<EventQueue>(*entry.info);
  }
  return *entry.events;
}

ChangeCursor Storage::make_cursor() {
  std::erase_if(cursors_, [](const ChangeCursor& cursor) { return cursor.use_count() == 1; });
  ChangeCursor cursor = cursors_.emplace_back(std::make_shared<Stamp>());
  advance(*cursor);
  return cursor;
}

void Storage::advance(Stamp& cursor) {
  moment_.passed = cursor = moment_.now++;
  for (const ChangeCursor& other : cursors_) {
    if (other.use_count() > 1) moment_.passed = std::min(moment_.passed, *other);
  }
}

void Storage::renumber_stamps() {
  std::vector<Stamp> seen{0};
  for (const ChangeCursor& cursor : cursors_) seen.push_back(*cursor);
  std::ranges::sort(seen);
  // A stamp becomes the number of cursors to which it is news.
  const auto renumber = [&](Stamp& stamp) { stamp = std::ranges::lower_bound(seen, stamp) - seen.begin(); };
  for (const ChangeCursor& cursor : cursors_) renumber(*cursor);
  for (const std::unique_ptr<Table>& table : tables_) {
    for (Column& column : table->columns) {
      renumber(column.stamps.latest);
      renumber(column.stamps.latest_own);
      std::ranges::for_each(column.stamps.chunks, renumber);
      std::ranges::for_each(column.stamps.own, renumber);
    }
  }
  renumber(moment_.now);
  renumber(moment_.passed);
}

void Storage::warn(const std::string& mistake) {
  if (std::ranges::count(warnings_, mistake) != 0) return;
  warnings_.push_back(mistake);
  if (warning_listener_) return warning_listener_(mistake);
  std::fputs(("tickhall: warning: " + mistake + "\n").c_str(), stderr);
}

void Storage::reset(std::span<const std::uint32_t> generations, std::span<const std::uint32_t> free_slots) {
  for (Watch* watch : watches_) watch->clear();
  for (const std::unique_ptr<Match>& match : matches_) {
    match->tables.clear();
    match->matches.clear();
  }
  tables_.clear();
  bundles_.clear();
  slots_.clear();
  for (const std::uint32_t generation : generations) slots_.push_back({.generation = generation});
  free_.assign(free_slots.begin(), free_slots.end());
}

}  // namespace tickhall::detail
