// Keeps a render-only World showing a Replica as it was at a chosen moment, between snapshots.
#pragma once

#include <memory>
#include <optional>

#include <tickhall/ecs/entity.hpp>

#include "mirror/blend.hpp"

namespace tickhall {
class World;
}

namespace tickhall::detail {

class Replica;

/// The world gets the server's entities under the server's ids, with those components, singletons and events that it
/// knows (`world.use<Schema>()` first), matched by name and their fields by path. Its owner may add other components
/// to them, and overwrite values after each `show`, but must not spawn or destroy entities in it.
class Mirror {
 public:
  /// Both must outlive the Mirror, and a Replica has at most one. The first `show` removes any entities that an
  /// earlier Mirror left in the world. Motion is continued for at most `max_extrapolation` ticks past the last news.
  Mirror(Replica& replica, World& world, double max_extrapolation = 6);
  ~Mirror();
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;

  /// Brings the world to `tick`, which may have a fraction. Spawns, removals, plain fields and events take effect
  /// when their tick is reached, and `interpolated` fields are blended. Only `Replica::clear` lets time go back.
  void show(double tick);

  /// As of the last `show`.
  std::optional<Blend> blend_of(Entity entity) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
