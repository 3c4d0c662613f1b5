// One frame of a match, live or recorded, as the rest of the client sees it.
#pragma once

#include <string_view>
#include <vector>

#include <tickhall/ecs/entity.hpp>

namespace tickhall {
class World;
}

namespace tickhall::detail {

struct LocalControls;
class Replica;
struct ShownAssets;

/// It borrows from the LiveMatch, ReplayPlayer or Viewer that gave it, until that is next updated.
struct ShownMatch {
  const World& world;
  const World& effects;
  const Replica* replica = nullptr;  ///< Null for a viewed file, and can be while reconnecting.
  std::string_view game;
  const ShownAssets& assets;
  /// Grows when the world is replaced, and with it perhaps the assets.
  int generation = 0;

  double tick = 0;
  double tick_rate = 60;
  float seconds = 0;    ///< Match time since the last frame.
  bool jumped = false;  ///< Time did not flow here from the last frame.
  bool audible = true;
  std::vector<Entity> local_avatars;
  const LocalControls* controls = nullptr;  ///< Null for a recording.
  float correction = 0;
  const World* ghosts = nullptr;  ///< Of a second recording, at `ghost_tick`.
  double ghost_tick = 0;
};

}  // namespace tickhall::detail
