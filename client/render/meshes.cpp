#include "render/meshes.hpp"

#include <cmath>
#include <initializer_list>

#include <glm/gtc/constants.hpp>

namespace tickhall::detail {
namespace {

/// Winds the triangle to face the way that its normals do, and leaves it out if it has no area.
void add_triangle(Mesh& mesh, std::size_t a, std::size_t b, std::size_t c) {
  const auto at = [&](std::size_t i) { return mesh.vertices[i].base + mesh.vertices[i].normal * mesh.rounding.x; };
  const Vec3 normal = mesh.vertices[a].normal + mesh.vertices[b].normal + mesh.vertices[c].normal;
  const float facing = glm::dot(glm::cross(at(b) - at(a), at(c) - at(a)), normal);
  if (std::abs(facing) < 1e-6F) return;
  if (facing < 0) std::swap(b, c);
  for (const std::size_t index : {a, b, c}) mesh.indices.push_back(static_cast<std::uint16_t>(index));
}

void add_quad(Mesh& mesh, std::size_t a, std::size_t b, std::size_t c, std::size_t d) {
  add_triangle(mesh, a, b, c);
  add_triangle(mesh, a, c, d);
}

/// Joins the last `rows` by `columns` vertices into a surface.
void stitch(Mesh& mesh, std::size_t rows, std::size_t columns) {
  const std::size_t first = mesh.vertices.size() - rows * columns;
  for (std::size_t row = 0; row + 1 < rows; ++row) {
    for (std::size_t column = 0; column + 1 < columns; ++column) {
      const std::size_t i = first + row * columns + column;
      if ((row + column) % 2 == 0) {
        add_quad(mesh, i, i + 1, i + columns + 1, i + columns);
      } else {
        add_quad(mesh, i + 1, i + columns + 1, i + columns, i);
      }
    }
  }
}

Vec2 on_circle(int step, int steps) {
  const float angle = glm::two_pi<float>() * static_cast<float>(step) / static_cast<float>(steps);
  return {std::cos(angle), std::sin(angle)};
}

/// A point of an outline, as distance from the y axis and height.
struct OutlinePoint {
  Vec2 base;
  Vec2 normal;
};

void add_lathed(Mesh& mesh, const std::vector<OutlinePoint>& outline, int segments) {
  for (const auto& [base, normal] : outline) {
    for (int step = 0; step <= segments; ++step) {
      const Vec2 way = on_circle(step % segments, segments);
      mesh.vertices.push_back(
          {{base.x * way.x, base.y, base.x * way.y}, {normal.x * way.x, normal.y, normal.x * way.y}});
    }
  }
  stitch(mesh, outline.size(), segments + 1);
}

void add_cap(Mesh& mesh, float y, int segments) { add_lathed(mesh, {{{0, y}, {0, y}}, {{1, y}, {0, y}}}, segments); }

std::vector<OutlinePoint> round_outline(ShapeKind kind, int segments) {
  std::vector<OutlinePoint> outline;
  if (kind == ShapeKind::torus) {
    constexpr Vec2 tube{0.16F, 1};
    for (int step = 0; step <= segments / 2; ++step) {
      const Vec2 way = on_circle(step, segments / 2);
      outline.push_back({Vec2{1 - tube.x, 0} + way * tube, way / tube});
    }
    return outline;
  }
  for (int step = -segments / 4; step <= segments / 4; ++step) {
    const Vec2 way = on_circle(step, segments);
    if (kind == ShapeKind::sphere) outline.push_back({way, way});
    if (kind == ShapeKind::capsule && step <= 0) outline.push_back({{0, -1}, way});
    if (kind == ShapeKind::capsule && step >= 0) outline.push_back({{0, 1}, way});
  }
  return outline;
}

/// A flat face of a convex shape that has (0, -0.5, 0.1) inside it.
void add_face(Mesh& mesh, const std::vector<Vec3>& corners) {
  Vec3 normal = glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
  if (glm::dot(normal, corners[0] - Vec3{0, -0.5F, 0.1F}) < 0) normal = -normal;
  const std::size_t first = mesh.vertices.size();
  for (const Vec3 corner : corners) mesh.vertices.push_back({corner, normal});
  for (std::size_t i = 2; i < corners.size(); ++i) add_triangle(mesh, first, first + i - 1, first + i);
}

/// Corners are numbered by a bit for each axis, and each has a vertex for each of its three faces.
void add_box(Mesh& mesh) {
  const auto vertex = [](int corner, int axis) { return static_cast<std::size_t>(corner) * 3 + axis; };
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 base = Vec3(corner & 1, corner >> 1 & 1, corner >> 2) * 2.0F - 1.0F;
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) mesh.vertices.push_back({base, base * axis});
    add_triangle(mesh, vertex(corner, 0), vertex(corner, 1), vertex(corner, 2));
  }
  for (int axis = 0; axis < 3; ++axis) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    for (const int side : {0, 1 << axis}) {
      add_quad(mesh, vertex(side, axis), vertex(side | 1 << u, axis), vertex(side | 1 << u | 1 << v, axis),
               vertex(side | 1 << v, axis));
    }
    for (const int edge : {0, 1 << u, 1 << v, 1 << u | 1 << v}) {
      add_quad(mesh, vertex(edge, u), vertex(edge | 1 << axis, u), vertex(edge | 1 << axis, v), vertex(edge, v));
    }
  }
}

void add_disc(Mesh& mesh, int segments) {
  for (const float side : {1.0F, -1.0F}) {
    for (const float radius : {0.0F, 1.0F}) {
      for (int step = 0; step <= segments; ++step) {
        mesh.vertices.push_back({Vec3(on_circle(step % segments, segments) * radius, 0), {0, 0, side}});
      }
    }
    stitch(mesh, 2, segments + 1);
  }
}

void add_wedge(Mesh& mesh) {
  add_face(mesh, {{-1, -1, -1}, {1, -1, -1}, {1, -1, 1}, {-1, -1, 1}});
  add_face(mesh, {{-1, -1, 1}, {1, -1, 1}, {1, 1, 1}, {-1, 1, 1}});
  add_face(mesh, {{-1, -1, -1}, {1, -1, -1}, {1, 1, 1}, {-1, 1, 1}});
  for (const float x : {-1.0F, 1.0F}) add_face(mesh, {{x, -1, -1}, {x, -1, 1}, {x, 1, 1}});
}

/// Faces from each side of a square up or down to a point.
void add_peak(Mesh& mesh, const std::vector<Vec3>& square, float y) {
  for (std::size_t i = 0; i < 4; ++i) add_face(mesh, {square[i], square[(i + 1) % 4], {0, y, 0}});
}

/// A flat grid, which the vertex shader raises.
void add_terrain(Mesh& mesh) {
  constexpr int cells = 20;
  for (int z = 0; z <= cells; ++z) {
    for (int x = 0; x <= cells; ++x) {
      mesh.vertices.push_back({Vec3(2 * x - cells, 0, 2 * z - cells) / float{cells}, {0, 1, 0}});
    }
  }
  stitch(mesh, cells + 1, cells + 1);
}

}  // namespace

Mesh make_mesh(ShapeKind kind, bool fine) {
  const int segments = fine ? 32 : 12;
  Mesh mesh;
  switch (kind) {
    case ShapeKind::box:
      if (fine) mesh.rounding = {0.12F, 0.05F};
      add_box(mesh);
      break;
    case ShapeKind::capsule:
      mesh.rounding = {1, 1e9F};
      [[fallthrough]];
    case ShapeKind::sphere:
    case ShapeKind::torus:
      add_lathed(mesh, round_outline(kind, segments), segments);
      break;
    case ShapeKind::cylinder:
      add_lathed(mesh, {{{1, -1}, {1, 0}}, {{1, 1}, {1, 0}}}, segments);
      add_cap(mesh, -1, segments);
      add_cap(mesh, 1, segments);
      break;
    case ShapeKind::cone:
      // The short ring at the tip keeps the sides from shading as facets.
      add_lathed(mesh, {{{1, -1}, {2, 1}}, {{0.3F, 0.4F}, {2, 1}}, {{0, 1}, {2, 1}}}, segments);
      add_cap(mesh, -1, segments);
      break;
    case ShapeKind::disc:
      add_disc(mesh, 64);
      break;
    case ShapeKind::wedge:
      add_wedge(mesh);
      break;
    case ShapeKind::pyramid:
      add_face(mesh, {{-1, -1, -1}, {1, -1, -1}, {1, -1, 1}, {-1, -1, 1}});
      add_peak(mesh, {{-1, -1, -1}, {1, -1, -1}, {1, -1, 1}, {-1, -1, 1}}, 1);
      break;
    case ShapeKind::gem:
      for (const float y : {-1.0F, 1.0F}) add_peak(mesh, {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}}, y);
      break;
    case ShapeKind::terrain:
      add_terrain(mesh);
      break;
  }
  return mesh;
}

}  // namespace tickhall::detail
