// Entities, their components, and the systems that step them.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include <tickhall/detail/parameters.hpp>

namespace tickhall {

class World;

namespace detail {
Storage& storage_of(const World& world);
Schedule& schedule_of(const World& world);
}  // namespace detail

/// Worlds share nothing, so each can run on its own thread. One world is for one thread at a time, even to read.
class World {
 public:
  World();
  ~World();
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;

  /// Makes types known by name, for snapshots, saves and prefabs. A generated schema stands for all of its types.
  template <class... Types>
  void use() {
    (use_type(static_cast<const Types*>(nullptr)), ...);
  }

  // Entities. Inside a system or an `each`, use Commands.

  template <class... Components>
  Entity spawn(Components... components) {
    auto spawn = detail::make_spawn(*storage_, components...);
    spawn.apply_all(*storage_, {&spawn, 1});
    return spawn.entity;
  }

  /// Does nothing to a dead entity.
  void destroy(Entity entity) { storage_->destroy(entity); }
  bool alive(Entity entity) const { return storage_->alive(entity); }

  /// How many entities are alive.
  std::size_t size() const { return storage_->alive_count(); }

  /// A component that is present is replaced, which counts as a change.
  template <class... Components>
  void add(Entity entity, Components... components) {
    (detail::add_component(*storage_, entity, components), ...);
  }

  template <class... Components>
  void remove(Entity entity) {
    (storage_->remove(entity, storage_->id<Components>()), ...);
  }

  template <class T>
  bool has(Entity entity) const {
    const detail::Storage::Slot* slot = storage_->find(entity);
    return slot != nullptr && slot->table->has(storage_->id<T>());
  }

  /// Null if absent. Valid until an entity is spawned, destroyed, added to or removed from.
  template <class T>
  const T* get(Entity entity) const {
    static_assert(!std::is_empty_v<T>, "a tag has no value: use has<T>()");
    return detail::value_at<T>(storage_->get(entity, storage_->id<T>()));
  }

  /// The same for writing. It counts as a change.
  template <class T>
  T* edit(Entity entity) {
    static_assert(!std::is_empty_v<T>, "a tag has no value: use has<T>()");
    return detail::value_at<T>(storage_->edit(entity, storage_->id<T>()));
  }

  // Queries

  template <class... Terms>
  Query<Terms...> query() {
    return Query<Terms...>(*storage_);
  }
  template <class... Terms>
  Query<Terms...> query() const {
    static_assert(!(detail::Term<Terms>::writes || ...), "this world is read-only: ask for `const T`");
    return Query<Terms...>(*storage_);
  }

  template <class... Terms, class Callback>
  void each(Callback callback) {
    query<Terms...>().each(std::move(callback));
  }
  template <class... Terms, class Callback>
    requires detail::LosesWrites<Callback, Terms...>
  TICKHALL_LOSES_WRITES void each(Callback callback) {
    detail::each_row(detail::Fetched<Terms...>{}, *storage_,
                     detail::match_uses(*storage_, {detail::use_of<Terms>()...}), callback);
  }
  template <class... Terms, class Callback>
  void each(Callback callback) const {
    query<Terms...>().each(std::move(callback));
  }

  template <class... Terms>
  std::size_t count() const {
    return Query<Terms...>(*storage_).count();
  }

  // Singletons and events

  /// Made with its defaults on first use. Its address never changes.
  template <class T>
  T& singleton() {
    return find_singleton<T>();
  }
  template <class T>
  const T& singleton() const {
    return find_singleton<T>();
  }

  template <class T>
  void emit(const T& event) {
    detail::event_queue<T>(*storage_).push(reinterpret_cast<const std::byte*>(&event));
  }

  template <class T>
  EventReader<T> listen() const {
    return EventReader<T>(*storage_);
  }

  // Systems

  /// `function` is a function or a lambda without captures; its parameters say what it reads and writes.
  template <class Function>
  [[gnu::cold]] void add_system(Phase phase, std::string_view name, Function function, SystemOptions options = {}) {
    if constexpr (requires { +function; }) {
      std::unique_ptr<detail::System> system = schedule_->make(phase, name, std::move(options));
      detail::bind_system({*storage_, schedule_->commands(), *system}, +function);
      schedule_->add(std::move(system));
    } else {
      static_assert(sizeof(Function) == 0,
                    "a system keeps no state of its own, so it captures nothing and names its parameters' types: "
                    "put the data in a singleton");
    }
  }

  void remove_system(std::string_view name) { schedule_->remove(name); }

  /// Nothing is kept for a paused system. When resumed, it starts afresh.
  void pause_system(std::string_view name) { schedule_->set_paused(name, true); }
  void resume_system(std::string_view name) { schedule_->set_paused(name, false); }

  /// In running order.
  std::vector<SystemInfo> systems() const;

  /// Advances Time by one tick and runs the systems.
  void step();
  Tick tick() const { return singleton<Time>().tick; }

 private:
  friend detail::Storage& detail::storage_of(const World& world);
  friend detail::Schedule& detail::schedule_of(const World& world);

  template <class T>
  void use_type(const T* /*type*/) {
    if constexpr (requires { T::tickhall_use(*this); }) {
      T::tickhall_use(*this);
    } else {
      storage_->declare(detail::type_info<T>());
    }
  }

  template <class T>
  T& find_singleton() const {
    static_assert(detail::is_singleton<T>, "mark this type as a singleton: (singleton) in its schema");
    static_assert(!std::is_empty_v<T>, "a singleton needs at least one field");
    return *detail::value_at<T>(storage_->singleton(storage_->id<T>()));
  }

  std::unique_ptr<detail::Storage> storage_;
  std::unique_ptr<detail::Schedule> schedule_;
};

}  // namespace tickhall
