// An entity that a client should have.
#pragma once

#include <cstdint>

#include <tickhall/tick.hpp>

#include "frame/sample.hpp"

namespace tickhall::detail::codec {

/// How much of an entity a client may see. Each level includes those before it.
enum class Access : std::uint8_t { none, everyone, team, owner };

constexpr bool admits(Access access, Audience audience) {
  return access >= (audience == Audience::owner  ? Access::owner
                    : audience == Audience::team ? Access::team
                                                 : Access::everyone);
}

/// What the search for near entities has read on its way, which spares the list reading it again.
struct Sighting {
  Place place;           ///< Absent if the entity was found some other way.
  Tick rest_changed_at;  ///< Nothing else in its block has changed since.
};

struct Wanted {
  std::uint32_t slot = 0;
  Access access = Access::everyone;
  Sighting seen;
};

}  // namespace tickhall::detail::codec
