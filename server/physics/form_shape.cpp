#include "physics/form_shape.hpp"

#include <vector>

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btBvhTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btCompoundShape.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/CollisionShapes/btTriangleMesh.h>

#include "physics/physics_object.hpp"

namespace tickhall::detail {
namespace {

/// Bullet needs some room around a hull, and its own 4 cm would show.
constexpr float hull_margin = 0.005F;

struct OwnTriangles {
  btTriangleMesh triangles;
};

struct MeshShape : private OwnTriangles, btBvhTriangleMeshShape {
  explicit MeshShape(const motion::Form& form) : btBvhTriangleMeshShape(filled(triangles, form), true) {}

  static btTriangleMesh* filled(btTriangleMesh& mesh, const motion::Form& form) {
    for (std::size_t index = 0; index < form.mesh->asset->indices.size() / 3; ++index) {
      const motion::Axes corners = form.mesh->triangle_at(index).axes;
      mesh.addTriangle(to_bullet(Vec3(corners[0] * form.scale)), to_bullet(Vec3(corners[1] * form.scale)),
                       to_bullet(Vec3(corners[2] * form.scale)));
    }
    return &mesh;
  }
};

struct CompoundShape : btCompoundShape {
  std::vector<std::unique_ptr<btCollisionShape>> parts;
};

std::unique_ptr<btCollisionShape> hull_of(const motion::Convex& piece) {
  auto hull = std::make_unique<btConvexHullShape>();
  hull->setMargin(std::max(static_cast<float>(piece.radius), hull_margin));
  for (const motion::Vector& corner : piece.corners)
    hull->addPoint(to_bullet(Vec3(piece.centre + piece.axes * corner)), false);
  hull->recalcLocalAabb();
  return hull;
}

std::unique_ptr<btCollisionShape> hull_of_mesh(const motion::Form& form) {
  const std::vector<motion::Vector> corners(form.mesh->asset->points.begin(), form.mesh->asset->points.end());
  return hull_of({corners, motion::Axes({form.scale.x, 0, 0}, {0, form.scale.y, 0}, {0, 0, form.scale.z})});
}

/// Boxes rest on each other far better as such than as hulls.
bool is_plain_box(const motion::Convex& piece) {
  const motion::Vector half = piece.bounds().half();
  return piece.corners.size() == 8 && piece.centre == motion::Vector(0) &&
         half == glm::abs(motion::Vector(piece.axes[0].x, piece.axes[1].y, piece.axes[2].z));
}

}  // namespace

std::unique_ptr<btCollisionShape> shape_of(const motion::Form& form, bool dynamic) {
  if (form.mesh && dynamic) return hull_of_mesh(form);
  if (form.mesh) return std::make_unique<MeshShape>(form);
  if (form.pieces.size() == 1) {
    if (is_plain_box(form.pieces.front())) return std::make_unique<btBoxShape>(to_bullet(Vec3(form.bounds.half())));
    return hull_of(form.pieces.front());
  }
  auto compound = std::make_unique<CompoundShape>();
  for (const motion::Convex& piece : form.pieces)
    compound->addChildShape(btTransform::getIdentity(), compound->parts.emplace_back(hull_of(piece)).get());
  return compound;
}

}  // namespace tickhall::detail
