// A world's data, without templates: entities, tables, singletons, event queues and change stamps.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <tickhall/detail/event_queue.hpp>
#include <tickhall/detail/prefetch.hpp>
#include <tickhall/detail/table.hpp>

namespace tickhall::detail {

/// The stamp up to which a listener has seen the world. Storage rewrites it when it renumbers stamps.
using ChangeCursor = std::shared_ptr<Stamp>;

class Crew;
class Storage;

/// An entity that is to be destroyed.
struct Doomed {
  Entity entity;

  static void apply_all(Storage& storage, std::span<const Doomed> all);
};

/// Is shown each entity just before it is destroyed. It may only read.
struct DestroyObserver {
  virtual ~DestroyObserver() = default;
  virtual void destroying(Entity entity) = 0;
};

class Storage {
 public:
  struct Slot {
    Table* table = nullptr;  ///< Null while the slot is free or only reserved.
    std::uint32_t row = 0;
    std::uint32_t generation = 0;
  };

  struct Type {
    const TypeInfo* info = nullptr;
    bool declared = false;       ///< Named by World::use or by a system, rather than only met on the way.
    std::uint32_t watchers = 0;  ///< Watches that report changes to it.
    std::unique_ptr<Values> singleton;
    std::unique_ptr<EventQueue> events;
  };

  Storage();
  ~Storage();
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  // Types

  TypeId id(const TypeInfo& type) {
    return type.index < ids_.size() && ids_[type.index] != no_type ? ids_[type.index] : add_type(type);
  }
  template <class T>
  TypeId id() {
    return id(type_info<T>());
  }
  TypeId declare(const TypeInfo& type);

  /// Declares the types stored so far. From now on, storing any other undeclared type is a UsageError.
  void seal();
  bool sealed() const { return sealed_; }

  /// By TypeId. Asking about a new type invalidates the span.
  std::span<const Type> types() const { return types_; }

  // Entities

  /// Where an entity is, be it alive or only the state components of a destroyed one.
  const Slot* find(Entity entity) const {
    if (entity.index() >= slots_.size()) return nullptr;
    const Slot& slot = slots_[entity.index()];
    return slot.table != nullptr && Entity::from(entity.index(), slot.generation) == entity ? &slot : nullptr;
  }
  bool alive(Entity entity) const {
    const Slot* slot = find(entity);
    return slot != nullptr && !slot->table->dead;
  }
  std::size_t alive_count() const;
  void prefetch(Entity entity) const {
    if (entity.index() < slots_.size()) start_loading(&slots_[entity.index()]);
  }

  /// A handle for an entity that `place` will bring to life.
  Entity reserve() {
    require_alone();
    if (free_.empty()) return reserve_new();
    const std::uint32_t index = free_.back();
    free_.pop_back();
    return Entity::from(index, slots_[index].generation);
  }

  /// The same for a world that copies another's handles, and therefore never chooses its own. Whatever held the slot
  /// is dropped.
  void reserve_at(Entity entity);

  /// Puts a reserved entity in a table and returns its row, whose values the caller must construct.
  std::uint32_t place(Entity entity, Table& table);

  /// The same for several: the caller fills in the new rows' entities, and then calls `settle`.
  std::uint32_t extend(Table& table, std::uint32_t count);
  void settle(Table& table, std::uint32_t first_row);

  void destroy(Entity entity);

  /// Destroys the first, and with it those that follow from the same table, a column at a time. Returns how many.
  std::size_t destroy_some(std::span<const Doomed> doomed);

  /// It is told for as long as somebody else holds it too.
  void observe_destruction(std::shared_ptr<DestroyObserver> observer);

  /// Memory in which the caller must construct the component. Null for a tag, or if the entity is dead.
  std::byte* add(Entity entity, TypeId type);
  void remove(Entity entity, TypeId type);

  /// Null for a tag or an absent component.
  std::byte* get(Entity entity, TypeId type) const {
    allow_read(type);
    const Slot* slot = find(entity);
    const Column* column = slot != nullptr ? slot->table->column(type) : nullptr;
    return column != nullptr ? column->values.at(slot->row) : nullptr;
  }

  /// The same, marking it as changed.
  std::byte* edit(Entity entity, TypeId type) {
    const Slot* slot = find(entity);
    return slot != nullptr ? edit(*slot, type) : nullptr;
  }
  std::byte* edit(Slot slot, TypeId type) {
    require_alone();
    Column* column = slot.table->column(type);
    if (column == nullptr) return nullptr;
    column->stamps.mark(slot.row, moment_);
    return column->values.at(slot.row);
  }

  // Tables and queries

  std::span<const std::unique_ptr<Table>> tables() const { return tables_; }

  /// The table with exactly these types, in any order.
  Table& table(std::span<const TypeId> types, bool dead = false);

  /// A place to remember the table for a bundle_index.
  Table*& bundle_table(std::uint32_t bundle) {
    if (bundle >= bundles_.size()) bundles_.resize(bundle + 1);
    return bundles_[bundle];
  }

  const Match& match(std::span<const TypeId> required, std::span<const TypeId> excluded);

  /// Starts a watch with every matching entity as added.
  void start_watch(Watch& watch);
  void stop_watch(Watch& watch);
  bool watched(TypeId type) const { return types_[type].watchers != 0; }

  /// While one exists, a structural change is a UsageError and not a dangling pointer.
  class Walk {
   public:
    explicit Walk(Storage& storage) : storage_(storage) {
      if (!storage_.spread_) ++storage_.walks_;
    }
    ~Walk() {
      if (!storage_.spread_) --storage_.walks_;
    }
    Walk(const Walk&) = delete;
    Walk& operator=(const Walk&) = delete;

   private:
    Storage& storage_;
  };

  // Walks on several threads

  /// It must outlive the storage. Without one, the caller does all the parts.
  void use_crew(Crew& crew) { crew_ = &crew; }

  /// Calls `work(part)` for each part, on any threads. Meanwhile the world can only be read, and `written` not even
  /// that. The same is refused on one thread, so that a mistake shows on any machine.
  void spread(std::size_t parts, std::span<const TypeId> written, const std::function<void(std::size_t)>& work);
  bool spreading() const { return spread_; }
  void require_alone() const {
    if (spread_) [[unlikely]]
      refuse_while_spread();
  }
  void allow_read(TypeId type) const {
    if (spread_) [[unlikely]]
      check_spread_read(type);
  }

  // Singletons and events, both made on first use

  std::byte* singleton(TypeId type);
  EventQueue& events(TypeId type);

  // Changes

  Moment moment() const { return moment_; }

  /// A listener that has seen every write so far. Drop it when it stops listening.
  ChangeCursor make_cursor();

  /// Moves a cursor past every write so far. Read the stamps first: this may make them all look alike.
  void advance(Stamp& cursor);

  /// Gives all stamps and cursors the smallest values that keep their order. World::step calls it long before
  /// stamps would wrap, so do not keep a stamp across a step except in a ChangeCursor.
  void renumber_stamps();
  void skip_stamps(Stamp count) { moment_.now += count; }

  // Warnings

  /// For a mistake that released games may live with. Each is said once: to the listener, or else on stderr.
  void warn(const std::string& mistake);
  void on_warning(std::function<void(const std::string&)> listener) { warning_listener_ = std::move(listener); }

  // Checkpoints

  /// By entity index. Slot 0 is never used.
  std::span<const Slot> slots() const { return slots_; }

  /// The last is reused first.
  std::span<const std::uint32_t> free_slots() const { return free_; }

  /// Drops every entity and table without telling any watch, and starts again with these empty slots.
  void reset(std::span<const std::uint32_t> generations, std::span<const std::uint32_t> free_slots);

 private:
  static constexpr TypeId no_type = 0xFFFF;

  TypeId add_type(const TypeInfo& type);
  void require_declared(TypeId type) const;
  void require_no_walk() const;
  [[noreturn]] static void refuse_while_spread();
  void check_spread_read(TypeId type) const;
  Entity reserve_new();
  bool satisfies(const Table& table, const Match& match) const;
  void offer(Table& table, Match& match) const;
  Table& toggled(Table& from, TypeId type);
  Table& find_toggled(Table& from, TypeId type);
  void keep_only_state(Entity entity, const Table& from);
  std::uint32_t append_row(Table& table, Entity entity);
  void move(Entity entity, Table& to);
  void tell_of_destruction(Entity entity) const;
  void erase(Entity entity);
  bool vacate(Slot& slot) const;
  void drop_row(Table& table, std::uint32_t row);

  std::vector<TypeId> ids_;  ///< By TypeInfo::index.
  std::vector<Type> types_;
  LargeVector<Slot> slots_;
  std::vector<std::uint32_t> free_;
  std::vector<std::unique_ptr<Table>> tables_;
  std::vector<Table*> bundles_;
  std::vector<std::unique_ptr<Match>> matches_;
  std::vector<Watch*> watches_;
  std::vector<ChangeCursor> cursors_;
  std::vector<std::shared_ptr<DestroyObserver>> destroy_observers_;
  std::vector<std::string> warnings_;
  std::function<void(const std::string&)> warning_listener_;
  std::vector<TypeId> scratch_;
  Moment moment_;
  int walks_ = 0;
  Crew* crew_ = nullptr;
  std::span<const TypeId> spread_writes_;
  bool spread_ = false;
  bool sealed_ = false;
  bool copies_handles_ = false;
};

template <class T>
struct Held {
  T value;
};

/// A reserved entity and the components that it is to have.
template <class... Components>
struct Spawn : Held<Components>... {
  static_assert((is_component<Components> && ...),
                "singletons and events cannot be put on an entity: take one as T& or Emit<T>");

  Entity entity;

  /// Brings them all to life, a column at a time.
  static void apply_all(Storage& storage, std::span<Spawn> spawns) {
    const TypeId ids[] = {storage.id<Components>()..., 0};
    Table*& known = storage.bundle_table(bundle_index<Components...>());
    Table& table = known != nullptr ? *known : *(known = &storage.table({ids, sizeof...(Components)}));
    const std::uint32_t first = storage.extend(table, static_cast<std::uint32_t>(spawns.size()));
    Entity* entities = &table.entities[first];
    for (const Spawn& spawn : spawns) *entities++ = spawn.entity;
    const TypeId* id = ids;
    (construct<Components>(table.column(*id++), first, spawns), ...);
    storage.settle(table, first);
  }

  template <class T>
  static void construct([[maybe_unused]] Column* column, [[maybe_unused]] std::uint32_t first,
                        [[maybe_unused]] std::span<Spawn> spawns) {
    if constexpr (!std::is_empty_v<T>) {
      T* next = value_at<T>(column->values.at(first));
      for (Held<T>& held : spawns) new (next++) T(std::move(held.value));
    }
  }
};

template <class... Components>
auto make_spawn(Storage& storage, Components&... components) {
  if constexpr (((occurrences<Components, Components...> == 1) && ...)) {
    return Spawn<Components...>{{std::move(components)}..., storage.reserve()};
  } else {
    static_assert(sizeof...(Components) == 0, "an entity has each component at most once");
    return Spawn<>{};
  }
}

template <class T>
void add_component(Storage& storage, Entity entity, T& component) {
  static_assert(is_component<T>, "singletons and events cannot be put on an entity: take one as T& or Emit<T>");
  if (std::byte* value = storage.add(entity, storage.id<T>())) new (value) T(std::move(component));
}

}  // namespace tickhall::detail
