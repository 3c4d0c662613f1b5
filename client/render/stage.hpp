// What the client shows of a world, worked out without GL: views, eased cameras, particles and what to draw.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include <tickhall/presentation.hpp>

#include "render/geometry.hpp"

namespace tickhall {
class World;
}

namespace tickhall::detail {

struct AssetPack;
struct LocalControls;
struct Scene;

struct Showing {
  PixelSize window{1280, 720};
  /// The fractional tick that the world shows, which drives animations.
  double tick = 0;
  double tick_rate = 60;
  /// Match time since the last frame, which drives easing and particles: 0 while paused.
  float seconds = 0;
  /// The local players, or the one that a viewer follows; at most 4. With none it shows the shared camera, or else
  /// the leading player's.
  std::span<const Entity> avatars;
  /// Replaces the game's cameras, for flying freely.
  std::optional<Eye> eye;
  const LocalControls* controls = nullptr;
  /// More to draw, which must last until the next frame.
  const World* effects = nullptr;
  /// Another run of the match. What stands elsewhere in it is drawn see-through. It too must last.
  const World* ghosts = nullptr;
  double ghost_tick = 0;
};

/// Makes a world mirror all that the stock client shows.
void use_shown_components(World& world);

class Stage {
 public:
  Stage();
  ~Stage();

  /// `assets` may be null.
  void set_assets(std::shared_ptr<const AssetPack> assets);

  /// Call once a frame, drawn or not. `world` must have been given to use_shown_components.
  void advance(const World& world, const Showing& showing);

  void play(const Burst& burst);
  void play(const Shake& shake);

  /// Drops particles and makes the cameras jump: after a seek or a new connection.
  void cut();

  /// As of the last `advance`. There is always at least one.
  std::span<const View> views() const;

  /// The one that a local player looks through.
  const View& view_of(Entity avatar) const;

  /// The nearest shape, model or sprite under a pixel, or no entity.
  Entity pick(const World& world, Vec2 pixel) const;

  /// The pixel at which the first view shows a point, unless that is behind its camera.
  std::optional<Vec2> project(Vec3 point) const;

  /// Lists everything to draw. The Renderer calls this.
  const Scene& compose(const World& world);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
