// Warns of a clip, a joint, a model or a sound that a game names and has not loaded. Clients pass such a name over.
#pragma once

#include <tickhall/assets.hpp>
#include <tickhall/ecs.hpp>

namespace tickhall::detail {

/// It does nothing for a game that loads no art.
class NameCheck {
 public:
  NameCheck(World& world, const Assets& assets);

  /// Call it after each tick. It looks at every sound, and at the entities once a second.
  void look();

 private:
  void check_asset(std::string_view field, AssetId name) const;
  void check_entities() const;

  World& world_;
  const Assets& assets_;
  EventQueue& sounds_;
  EventCursor next_sound_;
};

}  // namespace tickhall::detail
