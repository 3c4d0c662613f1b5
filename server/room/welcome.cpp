#include "room/welcome.hpp"

#include <algorithm>

#include <tickhall/aim.hpp>
#include <tickhall/widgets.hpp>

#include "base/text.hpp"
#include "game/simulation.hpp"

namespace tickhall::detail {
namespace {

/// Avatars get their components only once they are seated, which a click may do. So it goes by what the game reads.
bool uses_mouse(const Simulation& simulation) {
  for (const SystemInfo& system : simulation.world().systems()) {
    // The engine's own take an Aim or a Pointer in every game, in case there is one.
    if (system.name.starts_with("tickhall.")) continue;
    for (const std::string_view type : {Aim::tickhall_name, Pointer::tickhall_name, Chose::tickhall_name}) {
      if (std::ranges::count(system.access, type, &SystemAccess::type) != 0) return true;
    }
  }
  return std::ranges::any_of(simulation.actions(),
                             [](const NamedAction& action) { return to_lower(action.key).starts_with("mouse"); });
}

}  // namespace

Welcome describe_game(const Simulation& simulation, const RoomContent& content) {
  return {.game = std::string(simulation.definition().name),
          .tick_rate = static_cast<std::uint16_t>(simulation.settings().tick_rate),
          .descriptors_size = static_cast<std::uint32_t>(content.descriptors().size()),
          .assets_size = static_cast<std::uint32_t>(content.assets().size()),
          .content_hash = content.hash(),
          .actions = simulation.actions(),
          .uses_mouse = uses_mouse(simulation)};
}

}  // namespace tickhall::detail
