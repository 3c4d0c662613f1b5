// A map's tilesets, and the layers that are stamped with their tiles.
#pragma once

#include "import/tiled/tiled.hpp"

namespace tickhall::detail::tiled {

/// Its catcher knows in which layer.
struct TileOutOfRange : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr std::uint32_t flipped_across = 1U << 31;
inline constexpr std::uint32_t flipped_down = 1U << 30;
inline constexpr std::uint32_t flipped_diagonally = 1U << 29;
inline constexpr std::uint32_t tile_number_bits = (1U << 28) - 1;

struct Tileset {
  Json json;
  ArtFiles::Path file;
  /// Those that the tileset says more about.
  std::map<std::uint32_t, Json> tiles;
};

/// A rectangle of a picture.
struct TileImage {
  art::Tileset source;
  std::array<std::uint16_t, 4> area{};

  Vec2 size() const { return {area[2], area[3]}; }
};

struct TileRef {
  const Tileset* tileset = nullptr;
  std::uint32_t id = 0;

  /// An empty object if the tileset says nothing about it.
  const Json& json() const;
  friend auto operator<=>(const TileRef&, const TileRef&) = default;
};

class Tilesets {
 public:
  Tilesets(ArtFiles& files, Imported& imported, const Json& map);

  /// `entry` is the tileset itself, or has the `source` of one.
  const Tileset& open(const Json& entry, const ArtFiles::Path& from);
  TileRef find(std::uint32_t gid) const;
  const TileImage& image_of(TileRef tile);
  /// The whole of the image of a tileset, a tile or a layer.
  TileImage whole_image(const Json& owner, const ArtFiles::Path& from);

 private:
  ArtFiles& files_;
  Imported& imported_;
  std::map<std::string, Tileset> open_;
  std::map<std::uint32_t, const Tileset*> by_first_gid_;
  std::map<TileRef, TileImage> images_;
};

/// Where a tile's picture goes: its top left corner, and its top and left edges from there.
struct Quad {
  Vec2 corner{0};
  Vec2 across{0};
  Vec2 down{0};

  /// Fills the rectangle, with the flips of `gid`.
  static Quad over(Vec2 corner, Vec2 size, std::uint32_t gid = 0);
  Vec2 at(Vec2 share) const { return corner + across * share.x + down * share.y; }
};

class LayerBuilder {
 public:
  LayerBuilder(Tilesets& tilesets, float metres_a_pixel)
      : tilesets_(tilesets), scale_(metres_a_pixel, -metres_a_pixel) {}

  void stamp(TileRef tile, const Quad& quad);
  void stamp(const TileImage& image, const Quad& quad) { add_stamp(add_tile(image), quad); }

  art::TileLayer layer;

 private:
  std::uint32_t add_tile(const TileImage& image);
  void add_stamp(std::uint32_t tile, const Quad& quad);

  Tilesets& tilesets_;
  Vec2 scale_;
  std::map<TileRef, std::uint32_t> tiles_;
};

}  // namespace tickhall::detail::tiled
