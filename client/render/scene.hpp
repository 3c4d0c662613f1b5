// Everything that one frame draws, in the layouts that the shaders read.
#pragma once

#include <array>
#include <vector>

#include "render/art/art_lists.hpp"
#include "render/local_controls.hpp"
#include "render/look.hpp"
#include "render/sheet.hpp"

namespace tickhall::detail {

inline constexpr std::size_t shape_kinds = static_cast<std::size_t>(ShapeKind::terrain) + 1;

/// More than these in a frame are left out, which bounds what a server can make a client allocate.
inline constexpr std::size_t max_shapes = std::size_t{1} << 18;
inline constexpr std::size_t max_sprites = std::size_t{1} << 20;
inline constexpr std::size_t max_blobs = std::size_t{1} << 15;

struct ShapeInstance {
  Vec3 position;
  /// Its own x, y and z in the world, each as long as half its size.
  std::array<Vec3, 3> axes;
  Colour colour;
  Colour flash;
  Finish finish = Finish::matte;
  Pattern pattern = Pattern::plain;
  /// Then it casts no shadow from the sun, and its own does not fall on it.
  bool has_drop_shadow = false;
  /// The number, from 1, of the view that leaves it out.
  std::uint8_t hidden_in = 0;
};

struct SpriteInstance {
  Vec3 position;
  /// Radians anticlockwise on the screen.
  float angle = 0;
  /// The width is negative if it is mirrored.
  Vec2 size;
  SheetFrame frame;
  Colour colour;
  Colour flash;
  bool smooth = false;
};

/// A soft round spot: a particle, a halo or a drop shadow.
struct Blob {
  Vec3 position;
  float radius = 0;
  Colour colour;
  enum class Kind : std::uint8_t { dust, spark, halo } kind = Kind::dust;
};

/// A local player's part of the window.
struct SeatArea {
  Entity avatar;
  Rect pixels;
  std::size_t view = 0;
};

struct Scene {
  PixelSize window;
  ShownMoment moment;
  std::shared_ptr<const AssetPack> assets;
  std::shared_ptr<const Sheet> sheet;
  std::vector<View> views;
  std::vector<SeatArea> seats;
  LocalControls controls;

  Sky sky;
  std::array<std::vector<ShapeInstance>, shape_kinds> shapes;
  std::vector<SpriteInstance> sprites;
  std::vector<Blob> blobs;
  std::vector<Blob> drop_shadows;
  ArtLists art;
};

/// Replaces the scene's sky and lists with the world's, at the scene's moment. `effects` may be null.
void compose_world(const World& world, const World* effects, Scene& scene);

/// Adds those of `ghosts` that stand elsewhere than in `world`, or are not in it, see-through.
void compose_ghosts(const World& world, const World& ghosts, const ShownMoment& moment, Scene& scene);

/// The nearest shape, model or sprite along a ray. `slack` widens sprites by that many metres.
Entity pick_along(const World& world, const Scene& scene, Vec3 origin, Vec3 direction, float slack, Entity ignored);

/// What a camera keeps out of, and what hides a name: each opaque shape and still model that is not a player's.
class Walls {
 public:
  Walls(const World& world, const ShownMoment& moment);

  /// The share of the way from `from` to `to` that a ball of that radius gets. A wall that it starts in is no obstacle.
  float free_share(Vec3 from, Vec3 to, float radius = 0) const;

 private:
  std::vector<std::pair<ShapeKind, ShapeInstance>> walls_;
  std::vector<ModelSolid> models_;
};

}  // namespace tickhall::detail
