// The one kind of shape that everything collides as, and the two questions that are asked of a pair of them.
#pragma once

#include <optional>
#include <span>

#include <tickhall/presentation.hpp>

#include "collision/box_tree.hpp"
#include "collision/maths.hpp"

namespace tickhall::detail::motion {

/// All points within `radius` of a core, which is the hull of `centre + axes * corner` over its corners.
struct Convex {
  std::span<const Vector> corners;
  Axes axes{1};
  Vector centre{0};
  double radius = 0;

  /// The point of the core that is furthest that way.
  Vector furthest(Vector way) const;
  Box bounds() const;
  Convex placed(const Axes& rotation, Vector position) const {
    return {corners, rotation * axes, position + rotation * centre, radius};
  }
};

Convex ball(Vector centre, double radius);
/// Around the line between two points.
Convex rod(Vector from, Vector to, double radius);
Convex triangle(Vector a, Vector b, Vector c);
/// As the client draws it, around the origin. Nothing for a torus or terrain, which are not convex.
std::optional<Convex> convex_of(ShapeKind kind, Vector size);

struct Gap {
  /// Negative where they overlap.
  double metres = 0;
  /// From the second shape towards the first, and the nearest point on the second.
  Vector normal{up};
  Vector point{0};
  /// Then `normal` and `metres` give a way out, which need not be the shortest.
  bool cores_meet = false;
};

Gap gap_between(const Convex& first, const Convex& second);

/// A move is stopped only if it would come within `trigger` metres, and then stops `rest` metres away. With `rest` the
/// larger, what slides along one surface passes the edge of the next without touching it.
struct Margins {
  double trigger = 1e-4;
  double rest = 1e-4;
};

struct Approach {
  /// Of the way.
  double share = 0;
  Gap gap;
};

/// Where `mover` is stopped by `other` on its way, however long that is. Nothing stops one whose core starts inside.
std::optional<Approach> approach(Convex mover, Vector way, const Convex& other, Margins margins = {});

}  // namespace tickhall::detail::motion
