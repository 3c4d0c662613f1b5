// One layer of a Tiled map: rectangles of pictures, stamped onto a plane in the order in which they are drawn.
#pragma once

#include <array>
#include <vector>

#include <tickhall/error.hpp>
#include <tickhall/fields.hpp>

#include "art/numbers.hpp"
#include "parcels/parcel.hpp"

namespace tickhall::detail::art {

inline constexpr std::size_t max_stamps = std::size_t{1} << 22;

struct Tileset {
  Digest picture{};
  /// Unless its alpha is 0, pixels of this colour are clear.
  Colour clear{0, 0, 0, 0};
};

struct Tile {
  std::uint32_t tileset = 0;
  /// Left, top, width and height in pixels.
  std::array<std::uint16_t, 4> area{};
  /// How many of the next frames are its own.
  std::uint32_t frames = 0;
};

struct TileFrame {
  std::uint32_t tile = 0;
  std::uint32_t milliseconds = 0;
};

/// In metres, y up: where the tile's top left corner goes, and its top and left edges from there.
struct Stamp {
  Vec2 corner{0};
  Vec2 across{1, 0};
  Vec2 down{0, -1};
  std::uint32_t tile = 0;
};

struct Layer {
  Colour tint{255, 255, 255, 255};
  /// 0 stays with the camera and 1 with the map. Looking at the origin, every layer is in its own place.
  Vec2 parallax{1};
  Vec2 parallax_origin{0};
  /// The metres after which it starts again along each axis, or 0.
  Vec2 repeat{0};
};

struct TileLayer {
  /// So many stamps are culled as one.
  static constexpr std::size_t run_length = 32;

  Layer layer;
  std::vector<Tileset> tilesets;
  std::vector<Tile> tiles;
  std::vector<TileFrame> frames;
  std::vector<Stamp> stamps;

  /// Checks all of the above, and works out the rest.
  Status complete();

  /// The tile that stands for an animated one at that time.
  const Tile& shown(std::uint32_t tile, double seconds) const;

  std::vector<Bounds> runs;
  Bounds bounds;
  std::vector<std::uint32_t> first_frames;
  /// When each frame ends, in milliseconds from the start of its tile's first.
  std::vector<double> frame_ends;
};

}  // namespace tickhall::detail::art
