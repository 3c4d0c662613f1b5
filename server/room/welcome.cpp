#include "room/welcome.hpp"

#include <algorithm>

#include <tickhall/aim.hpp>
#include <tickhall/widgets.hpp>

#include "assets/pack.hpp"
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

Result<Shipment> shipment_for(const Simulation& simulation, Bytes descriptors) {
  if (descriptors.size() > max_descriptors_size) {
    return Error{"the game's component descriptors take " + std::to_string(descriptors.size()) +
                 " bytes, and the limit is " + std::to_string(max_descriptors_size)};
  }
  const AssetStore& store = store_of(simulation.assets());
  Shipment all;
  all.add("", make_parcel(std::move(descriptors)), ParcelRole::descriptors);
  if (store.blob()) all.add("", store.blob(), ParcelRole::blob);
  const Shipment loaded = store.pack().shipment();
  all.catalogue.insert(all.catalogue.end(), loaded.catalogue.begin(), loaded.catalogue.end());
  all.parcels.insert(all.parcels.end(), loaded.parcels.begin(), loaded.parcels.end());
  return all;
}

Welcome describe_game(const Simulation& simulation, const Shipment& shipment) {
  return {.game = std::string(simulation.definition().name),
          .tick_rate = static_cast<std::uint16_t>(simulation.settings().tick_rate),
          .catalogue = shipment.catalogue,
          .actions = simulation.actions(),
          .uses_mouse = uses_mouse(simulation)};
}

}  // namespace tickhall::detail
