#include "game/missing_parts.hpp"

#include <algorithm>

#include <tickhall/character_data.hpp>
#include <tickhall/detail/physics.hpp>
#include <tickhall/detail/screens.hpp>
#include <tickhall/error.hpp>

#include "schema/descriptor.hpp"

namespace tickhall::detail {
namespace {

/// The call that a type needs, and one system which that call adds.
struct Driver {
  std::string_view call;
  std::string_view system;
};

template <class T>
constexpr Driver driver_of() {
  if (std::is_same_v<T, Body>) return {"add_physics", "tickhall.step_bodies"};
  if (std::is_same_v<T, Timer>) return {"add_timers", "tickhall.timers"};
  if (T::tickhall_name.starts_with("tickhall.")) return {"add_characters", "tickhall.act"};
  return {"add_screens", "tickhall.screens"};
}

/// It goes by the type and not its name, since a game may have a Body or a Timer of its own.
template <class T>
bool lacks_driver(const World& world) {
  const auto is_it = [](const Storage::Type& type) { return type.info == &type_info<T>(); };
  return std::ranges::any_of(storage_of(world).types(), is_it) &&
         std::ranges::count(world.systems(), driver_of<T>().system, &SystemInfo::name) == 0;
}

template <class T>
[[noreturn]] void throw_undriven() {
  throw UsageError(std::string(bare_name(T::tickhall_name)) + " does nothing by itself: in the game's set-up, call " +
                   std::string(driver_of<T>().call) + "(game)");
}

template <class Component>
void refuse_any(Query<With<Component>> holders) {
  if (!holders.empty()) throw_undriven<Component>();
}

/// To be registered is no mistake, as it may have come with the rest of its schema.
template <class Component>
void refuse_undriven_entities(World& world) {
  if (!lacks_driver<Component>(world)) return;
  refuse_any(world.query<With<Component>>());
  world.add_system(Phase::presentation, "tickhall.refuse_" + std::string(Component::tickhall_name),
                   refuse_any<Component>);
}

template <class T>
void refuse_undriven_readers(const World& world) {
  if (!lacks_driver<T>(world)) return;
  for (const SystemInfo& system : world.systems()) {
    if (std::ranges::count(system.access, T::tickhall_name, &SystemAccess::type) != 0) throw_undriven<T>();
  }
}

}  // namespace

void refuse_missing_parts(World& world) {
  refuse_undriven_readers<Screens>(world);
  refuse_undriven_readers<ScreenChanged>(world);
  refuse_undriven_entities<During>(world);
  refuse_undriven_entities<Timer>(world);
  refuse_undriven_entities<Body>(world);
  refuse_undriven_entities<Character>(world);
  refuse_undriven_entities<Collider>(world);
  refuse_undriven_entities<Path>(world);
  refuse_undriven_entities<Actions>(world);
  refuse_undriven_entities<Hitboxes>(world);
}

}  // namespace tickhall::detail
