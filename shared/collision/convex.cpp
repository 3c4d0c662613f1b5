#include "collision/convex.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

namespace tickhall::detail::motion {
namespace {

constexpr std::array<Vector, 1> point_corners{{{0, 0, 0}}};
constexpr std::array<Vector, 2> rod_corners{{{0, -1, 0}, {0, 1, 0}}};
constexpr std::array<Vector, 3> triangle_corners{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
constexpr std::array<Vector, 6> gem_corners{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
constexpr std::array<Vector, 5> pyramid_corners{{{-1, -1, -1}, {1, -1, -1}, {-1, -1, 1}, {1, -1, 1}, {0, 1, 0}}};
/// The first six are a wedge.
constexpr std::array<Vector, 8> box_corners{
    {{-1, -1, -1}, {1, -1, -1}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1}, {-1, 1, -1}, {1, 1, -1}}};

/// With as many sides as are drawn.
std::vector<Vector> round_corners(ShapeKind kind) {
  constexpr int sides = 32;
  std::vector<Vector> corners;
  for (int side = 0; side < sides; ++side) {
    const double x = cosine(360.0 * side / sides);
    const double z = sine(360.0 * side / sides);
    corners.push_back(kind == ShapeKind::disc ? Vector{x, z, 0} : Vector{x, -1, z});
    if (kind == ShapeKind::cylinder) corners.emplace_back(x, 1, z);
  }
  if (kind == ShapeKind::cone) corners.push_back(up);
  return corners;
}

/// A point of the first core less one of the second, and that second one.
struct Difference {
  Vector between{0};
  Vector on_second{0};
};

/// Up to four of them, and the point of their hull that is nearest to the origin.
struct Simplex {
  std::array<Difference, 4> points{};
  std::size_t size = 0;
  Difference nearest;
};

/// Fills in `nearest` if that lies within the simplex rather than on its border.
bool find_nearest_within(Simplex& simplex) {
  const auto& [a, b, c, d] = simplex.points;
  const Vector ab = b.between - a.between;
  const Vector ac = c.between - a.between;
  simplex.nearest = a;
  if (simplex.size == 2) {
    const double share = -glm::dot(a.between, ab) / std::max(glm::dot(ab, ab), 1e-300);
    simplex.nearest = {a.between + ab * share, glm::mix(a.on_second, b.on_second, share)};
    return share > 0 && share < 1;
  }
  const Vector normal = glm::cross(ab, ac);
  if (simplex.size == 3) {
    const double area = glm::dot(normal, normal);
    if (!(area > 1e-18 * glm::dot(ab, ab) * glm::dot(ac, ac))) return false;
    const double of_b = glm::dot(glm::cross(ac, a.between), normal) / area;
    const double of_c = glm::dot(glm::cross(a.between, ab), normal) / area;
    // Going by the normal keeps its direction exact, however near the origin is.
    simplex.nearest = {normal * (glm::dot(normal, a.between) / area),
                       a.on_second + (b.on_second - a.on_second) * of_b + (c.on_second - a.on_second) * of_c};
    return of_b > 0 && of_c > 0 && of_b + of_c < 1;
  }
  if (simplex.size == 4) {
    const Vector ad = d.between - a.between;
    const double volume = glm::dot(normal, ad);
    if (!(volume * volume > 1e-18 * glm::dot(normal, normal) * glm::dot(ad, ad))) return false;
    const Vector shares = -Vector(glm::dot(a.between, glm::cross(ac, ad)), glm::dot(a.between, glm::cross(ad, ab)),
                                  glm::dot(a.between, normal)) /
                          volume;
    simplex.nearest.between = Vector(0);
    return shares.x >= 0 && shares.y >= 0 && shares.z >= 0 && shares.x + shares.y + shares.z <= 1;
  }
  return true;
}

/// The face of `old` plus `added` that is nearest to the origin, or `old` if that is no nearer.
Simplex grown(const Simplex& old, const Difference& added) {
  Simplex best = old;
  for (unsigned kept = 0; kept < 1U << old.size; ++kept) {
    Simplex face{{added}, 1};
    for (std::size_t index = 0; index < old.size; ++index) {
      if ((kept >> index & 1) != 0) face.points[face.size++] = old.points[index];
    }
    if (find_nearest_within(face) &&
        glm::dot(face.nearest.between, face.nearest.between) < glm::dot(best.nearest.between, best.nearest.between))
      best = face;
  }
  return best;
}

/// For a core that lies wholly over one face of a box, which is what nearly every question is about.
std::optional<Gap> gap_over_face(const Convex& first, const Convex& box) {
  if (box.corners.size() != box_corners.size() || box.corners.data() != box_corners.data() || first.corners.size() > 2)
    return std::nullopt;
  const Axes& axes = box.axes;
  const Vector squares{glm::dot(axes[0], axes[0]), glm::dot(axes[1], axes[1]), glm::dot(axes[2], axes[2])};
  const Vector skews{glm::dot(axes[0], axes[1]), glm::dot(axes[1], axes[2]), glm::dot(axes[2], axes[0])};
  if (!(glm::dot(skews, skews) < 1e-24 * squares.x * squares.y * squares.z)) return std::nullopt;
  const Vector middle = (first.centre - box.centre) * axes / squares;
  const int axis = std::abs(middle.y) > 1 ? 1 : std::abs(middle.x) > 1 ? 0 : 2;
  const Vector normal = axes[axis] * (std::copysign(1.0, middle[axis]) / std::sqrt(squares[axis]));
  const Vector nearest = first.furthest(-normal);
  Vector own = glm::abs((nearest - box.centre) * axes / squares);
  const double distance = glm::dot(nearest - box.centre, normal) - std::sqrt(squares[axis]);
  own[axis] = 0;
  if (!(distance > 1e-7 && own.x <= 1 && own.y <= 1 && own.z <= 1)) return std::nullopt;
  return Gap{distance - first.radius, normal, nearest - normal * distance};
}

/// Up, if that is no further than the first shape is tall: whatever is put into a floor should come to stand on it.
Gap way_out(const Convex& first, const Convex& second) {
  const auto along = [&](Vector way) {
    const double depth = glm::dot(second.furthest(way) - first.furthest(-way), way) + first.radius + second.radius;
    return Gap{-depth, way, first.centre, true};
  };
  Gap best = along(up);
  if (const Box box = first.bounds(); -best.metres <= box.high.y - box.low.y) return best;
  const Axes& axes = second.axes;
  for (const Vector axis : {axes[0], axes[1], axes[2], glm::cross(axes[1] - axes[0], axes[2] - axes[0])}) {
    for (const double sign : {1.0, -1.0}) {
      if (const Gap gap = along(unit_or(axis * sign, up)); gap.metres > best.metres) best = gap;
    }
  }
  return best;
}

}  // namespace

Vector Convex::furthest(Vector way) const {
  const Vector own = way * axes;
  const Vector* best = corners.data();
  double most = -std::numeric_limits<double>::infinity();
  for (const Vector& corner : corners) {
    const double reach = glm::dot(corner, own);
    best = reach > most ? &corner : best;
    most = std::max(most, reach);
  }
  return centre + axes * *best;
}

Box Convex::bounds() const {
  if (corners.data() == triangle_corners.data())
    return {centre + glm::min(axes[0], glm::min(axes[1], axes[2])),
            centre + glm::max(axes[0], glm::max(axes[1], axes[2]))};
  const Vector half = glm::abs(axes[0]) + glm::abs(axes[1]) + glm::abs(axes[2]) + radius;
  return {centre - half, centre + half};
}

Convex ball(Vector centre, double radius) { return {point_corners, Axes(0), centre, radius}; }

Convex rod(Vector from, Vector to, double radius) {
  return {rod_corners, Axes(Vector(0), (to - from) / 2.0, Vector(0)), (from + to) / 2.0, radius};
}

Convex triangle(Vector a, Vector b, Vector c) { return {triangle_corners, Axes(a, b, c)}; }

std::optional<Convex> convex_of(ShapeKind kind, Vector size) {
  static const std::vector<Vector> cylinder = round_corners(ShapeKind::cylinder);
  static const std::vector<Vector> cone = round_corners(ShapeKind::cone);
  static const std::vector<Vector> disc = round_corners(ShapeKind::disc);
  const Vector half = glm::abs(within(size, farthest)) / 2.0;
  const auto hull = [&](std::span<const Vector> corners) {
    return Convex{corners, Axes({half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z})};
  };
  const Vector reach = up * std::max(half.y - half.x, 0.0);
  switch (kind) {
    case ShapeKind::box:
      return hull(box_corners);
    case ShapeKind::sphere:
      return ball(Vector(0), half.x);
    case ShapeKind::capsule:
      return rod(-reach, reach, half.x);
    case ShapeKind::cylinder:
      return hull(cylinder);
    case ShapeKind::cone:
      return hull(cone);
    case ShapeKind::disc:
      return hull(disc);
    case ShapeKind::wedge:
      return hull(std::span(box_corners).first(6));
    case ShapeKind::pyramid:
      return hull(pyramid_corners);
    case ShapeKind::gem:
      return hull(gem_corners);
    default:
      return std::nullopt;
  }
}

/// Gilbert, Johnson and Keerthi's method, on the cores.
Gap gap_between(const Convex& first, const Convex& second) {
  if (const std::optional<Gap> gap = gap_over_face(first, second)) return *gap;
  const auto furthest = [&](Vector way) {
    const Vector on_second = second.furthest(-way);
    return Difference{first.furthest(way) - on_second, on_second};
  };
  const Difference start = furthest(second.centre - first.centre);
  Simplex simplex{{start}, 1, start};
  constexpr int most_steps = 48;
  constexpr double touching = 1e-14;
  for (int step = 0; step < most_steps; ++step) {
    const Vector nearest = simplex.nearest.between;
    const double squared = glm::dot(nearest, nearest);
    if (!(squared > touching)) break;
    const Difference next = furthest(-nearest);
    if (squared - glm::dot(nearest, next.between) <= 1e-11 * squared) break;
    simplex = grown(simplex, next);
    if (simplex.nearest.between == nearest) break;
  }
  const double distance = glm::length(simplex.nearest.between);
  if (!(distance * distance > touching)) return way_out(first, second);
  const Vector normal = simplex.nearest.between / distance;
  return {distance - first.radius - second.radius, normal, simplex.nearest.on_second + normal * second.radius};
}

/// Along a straight way, the gap between convex shapes is a convex function. So Newton's method never steps past a
/// touch.
std::optional<Approach> approach(Convex mover, Vector way, const Convex& other, Margins margins) {
  constexpr int most_steps = 32;
  constexpr double near_enough = 1e-5;
  constexpr double least_closing = 1e-6;
  const Vector start = mover.centre;
  std::optional<Approach> rest;
  Approach now{0, gap_between(mover, other)};
  if (now.gap.cores_meet) return std::nullopt;
  for (int step = 0; step < most_steps; ++step) {
    const double closing = -glm::dot(way, now.gap.normal);
    if (!(closing > least_closing) || now.gap.metres - closing * (1 - now.share) > margins.trigger) return std::nullopt;
    if (!rest && now.gap.metres <= margins.rest + near_enough) rest = now;
    if (now.gap.metres <= margins.trigger + near_enough) break;
    const Approach before = now;
    now.share += (now.gap.metres - (rest ? margins.trigger : margins.rest)) / closing;
    mover.centre = start + way * now.share;
    now.gap = gap_between(mover, other);
    // Far from the origin, rounding can take a ray the last tenth of a millimetre.
    if (now.gap.cores_meet) return rest.value_or(Approach{now.share, {0, before.gap.normal, mover.centre}});
  }
  return rest.value_or(now);
}

}  // namespace tickhall::detail::motion
