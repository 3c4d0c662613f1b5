// The triangles of each kind of shape.
#pragma once

#include <cstdint>
#include <vector>

#include <tickhall/presentation.hpp>

namespace tickhall::detail {

/// On a shape of half size `h` with edges of radius `r`, a vertex is at `base * (h - r) + normal * r`. So a bevel or
/// a capsule's end stays round however the shape is stretched.
struct MeshVertex {
  Vec3 base;
  Vec3 normal;
};

struct Mesh {
  std::vector<MeshVertex> vertices;
  /// Triangles, anticlockwise from outside.
  std::vector<std::uint16_t> indices;
  /// The edges' radius as a share of the least half size, and at most in metres.
  Vec2 rounding{0, 0};
};

/// `fine` gives rounder circles, and bevels on a box.
Mesh make_mesh(ShapeKind kind, bool fine);

}  // namespace tickhall::detail
