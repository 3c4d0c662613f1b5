// Turns a map's outlines into walls that stand across its plane.
#pragma once

#include "import/tiled/tiled.hpp"

namespace tickhall::detail::tiled {

struct Outline {
  std::vector<Vec2> points;
  bool closed = true;
};

/// From an object's own place, turned as it is.
Vec2 turned_by(const Json& object, Vec2 offset);
/// Of a rectangle, ellipse, polygon or polyline, where it lies in its layer or tile. Empty for a point.
Outline outline_of(const Json& object);

class Walls {
 public:
  /// Where two closed outlines share an edge there is none, so nothing catches on the seam between two tiles.
  void add(Outline outline);
  /// In metres with y up, reaching `depth` each way along z.
  MeshAsset mesh(float metres_a_pixel, float depth) const;

 private:
  /// In sixteenths of a pixel.
  using Point = std::pair<std::int64_t, std::int64_t>;

  std::set<std::pair<Point, Point>> edges_;
};

}  // namespace tickhall::detail::tiled
