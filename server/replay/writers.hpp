// Finds out which systems write some fields in one tick.
#pragma once

#include "replay/rerun.hpp"

namespace tickhall::detail {

struct WatchedField {
  /// Empty for whether the entity is there at all.
  std::string component;
  /// A field or a path into one. Empty for whether the component is there, or how many such events there are.
  std::string field;
  /// None for every entity that has the component.
  Entity entity;
};

struct FieldWrite {
  /// Empty for what comes before the systems: seats, pads and commands.
  std::string system;
  /// Its place in the tick.
  std::size_t order = 0;
  /// With each one's new value as JSON. Singletons and events have no entity.
  std::vector<std::pair<Entity, std::string>> values;
};

/// Steps on to `tick`, and gives each field's writes in that tick. If the game throws, those up to then.
std::vector<std::vector<FieldWrite>> watch_writes(Rerun& rerun, Tick tick, std::span<const WatchedField> fields);

}  // namespace tickhall::detail
