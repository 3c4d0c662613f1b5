// A copy of a world's entities and singletons, and how those of two set-ups correspond.
#pragma once

#include <map>
#include <vector>

#include <tickhall/ecs/world.hpp>

#include "schema/native.hpp"

namespace tickhall::detail {

struct Stock {
  /// By type, without padding. Empty for a tag, or a type that is not from a schema.
  using Parts = std::map<TypeId, std::vector<std::byte>>;

  explicit Stock(const World& world);

  /// Changes every entity that a value names.
  void rename(const std::function<Entity(Entity)>& renamed);

  std::vector<const Descriptor*> descriptors;  ///< By type; may be null.
  std::map<Entity, Parts> entities;
  Parts singletons;
};

/// For each entity of `after` that has one, its counterpart in `before`. Both are of the same world. A set-up names
/// nothing that it spawns, so the most alike are paired first, and equals in the order of their ids.
std::map<Entity, Entity> pair_entities(Stock before, Stock after, TypeId position);

}  // namespace tickhall::detail
