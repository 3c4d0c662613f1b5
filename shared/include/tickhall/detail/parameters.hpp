// Binds each kind of system parameter to the world. `Parameter<P>` is made once; `get()` gives each run's argument.
#pragma once

#include <tickhall/detail/schedule.hpp>
#include <tickhall/ecs/commands.hpp>
#include <tickhall/ecs/events.hpp>
#include <tickhall/ecs/query.hpp>
#include <tickhall/ecs/reactive.hpp>

namespace tickhall::detail {

struct Binding {
  Storage& storage;
  CommandBuffer& commands;
  System& system;

  void declare_terms(std::initializer_list<TermUse> terms, bool may_write) const;
  Watch& add_watch(std::initializer_list<TermUse> terms) const;
  /// Returns its index among the system's readers.
  std::size_t add_reader(EventQueue& queue) const;
};

/// `Declared` is the parameter as written, `T` the same without const and reference.
template <class Declared, class T = std::remove_cvref_t<Declared>>
struct Parameter {
  static_assert(
      is_singleton<T> && std::is_lvalue_reference_v<Declared>,
      "a system's parameters are Query, Added, Changed, Removed, Events, Emit, SystemRun, Commands& and references "
      "to singletons: reach a component through Query<T>, or mark the type (singleton) in its schema");

  explicit Parameter(const Binding& binding) {
    binding.system.declare(binding.storage, type_info<T>(), !std::is_const_v<std::remove_reference_t<Declared>>);
    value = value_at<T>(binding.storage.singleton(binding.storage.id<T>()));
  }
  T& get() { return *value; }
  T* value;
};

template <class Declared, class... Terms>
struct Parameter<Declared, Query<Terms...>> {
  explicit Parameter(const Binding& binding) : query(binding.storage) {
    binding.declare_terms({use_of<Terms>()...}, true);
  }
  Query<Terms...>& get() { return query; }
  Query<Terms...> query;
};

template <class Range, class... Terms>
struct ReactiveParameter {
  explicit ReactiveParameter(const Binding& binding)
      : range{{binding.storage, binding.add_watch({use_of<Terms>()...})}} {}
  Range& get() { return range; }
  Range range;
};

template <class Declared, class... Terms>
struct Parameter<Declared, Added<Terms...>> : ReactiveParameter<Added<Terms...>, Terms...> {
  using ReactiveParameter<Added<Terms...>, Terms...>::ReactiveParameter;
};
template <class Declared, class... Terms>
struct Parameter<Declared, Changed<Terms...>> : ReactiveParameter<Changed<Terms...>, Terms...> {
  using ReactiveParameter<Changed<Terms...>, Terms...>::ReactiveParameter;
};
template <class Declared, class... Terms>
struct Parameter<Declared, Removed<Terms...>> : ReactiveParameter<Removed<Terms...>, Terms...> {
  using ReactiveParameter<Removed<Terms...>, Terms...>::ReactiveParameter;
};

template <class Declared>
struct Parameter<Declared, Commands> {
  explicit Parameter(const Binding& binding) : commands(binding.commands) {}
  Commands& get() { return commands; }
  Commands commands;
};

/// For the engine's own systems.
struct Warnings {
  void add(const std::string& mistake) const { storage->warn(mistake); }
  Storage* storage;
};

template <class Declared>
struct Parameter<Declared, Warnings> {
  explicit Parameter(const Binding& binding) : warnings{&binding.storage} {}
  Warnings& get() { return warnings; }
  Warnings warnings;
};

template <class Declared>
struct Parameter<Declared, SystemRun> {
  explicit Parameter(const Binding& binding) : special(&binding.system.run) {}
  const SystemRun& get() const { return *special; }
  const SystemRun* special;
};

template <class Declared, class T>
struct Parameter<Declared, Events<T>> {
  explicit Parameter(const Binding& binding)
      : system(&binding.system), index(binding.add_reader(declared_queue(binding))) {}
  static EventQueue& declared_queue(const Binding& binding) {
    binding.system.declare(binding.storage, type_info<T>(), false);
    return event_queue<T>(binding.storage);
  }
  Events<T>& get() {
    const System::Reader& reader = system->readers[index];
    return events = {take_events<T>(*reader.queue, *reader.cursor)};
  }
  System* system;
  std::size_t index;
  Events<T> events;
};

template <class Declared, class T>
struct Parameter<Declared, Emit<T>> {
  explicit Parameter(const Binding& binding) : emit(declared(binding)) {}
  static CommandBuffer& declared(const Binding& binding) {
    binding.system.declare(binding.storage, type_info<T>(), true);
    return binding.commands;
  }
  Emit<T>& get() { return emit; }
  Emit<T> emit;
};

/// A base list is constructed in order, so every compiler numbers a system's watches and readers alike.
template <std::size_t Index, class Declared>
struct NumberedParameter : Parameter<Declared> {
  using Parameter<Declared>::Parameter;
};

template <class Indices, class... Declared>
struct BoundSystem;

template <std::size_t... Index, class... Declared>
struct BoundSystem<std::index_sequence<Index...>, Declared...> final : SystemBody,
                                                                       NumberedParameter<Index, Declared>... {
  [[gnu::cold]] BoundSystem([[maybe_unused]] const Binding& binding, void (*system_function)(Declared...))
      : NumberedParameter<Index, Declared>(binding)..., function(system_function) {}
  void run() override { function(static_cast<NumberedParameter<Index, Declared>&>(*this).get()...); }
  void (*function)(Declared...);
};

template <class... Declared>
[[gnu::cold]] void bind_system(const Binding& binding, void (*function)(Declared...)) {
  binding.system.body.reset(new BoundSystem<std::index_sequence_for<Declared...>, Declared...>(binding, function));
}

template <class Returned, class... Declared>
void bind_system(const Binding& /*binding*/, Returned (* /*function*/)(Declared...)) {
  static_assert(std::is_void_v<Returned>, "a system returns void: put its result in a component or an event");
}

}  // namespace tickhall::detail
