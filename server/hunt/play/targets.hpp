// Picks things for players to go to, and finds what a move means in the world as it is.
#pragma once

#include <optional>

#include <tickhall/ecs/world.hpp>

#include "hunt/play/move.hpp"
#include "schema/native.hpp"

namespace tickhall::detail {

class Targets {
 public:
  /// The world must outlive it.
  explicit Targets(const World& world);

  /// Never `avatar` itself. No entity if nothing else has that component.
  Entity find(MoveTarget target, Entity avatar) const;
  /// Each kind of thing is as likely as any other, however few there are of it, but scenery is less so.
  MoveTarget pick(Rng& random, bool placed) const;
  /// In the order in which they are shown.
  std::vector<Entity> offered_widgets(Entity avatar) const;

  std::string_view name_of(MoveTarget target) const { return types_[target.type].info->name; }

 private:
  std::vector<Entity> holders(TypeId type) const;

  const World& world_;
  std::vector<NativeType> types_;
  std::vector<bool> common_;  ///< Beside `types_`: those that say nothing of what a thing is for.
};

}  // namespace tickhall::detail
