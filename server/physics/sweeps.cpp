// What lies along a line: for rays, and for bodies that move far in one step.
#include <algorithm>

#include <BulletCollision/CollisionShapes/btSphereShape.h>

#include "physics/checks.hpp"
#include "physics/physics_world.hpp"

namespace tickhall::detail {
namespace {

struct NearestSolid : btCollisionWorld::ClosestRayResultCallback {
  explicit NearestSolid(const Ray& cast)
      : ClosestRayResultCallback(to_bullet(cast.from), to_bullet(cast.to)), ray(cast) {}

  bool needsCollision(btBroadphaseProxy* proxy) const override {
    const PhysicsObject& object = PhysicsObject::of(*static_cast<btCollisionObject*>(proxy->m_clientObject));
    return (object.body.group & ray.mask) != 0 && !object.body.sensor && object.entity != ray.ignore;
  }

  Ray ray;
};

struct SweepHit {
  const PhysicsObject* other = nullptr;
  float fraction = 1;
  btVector3 centre{0, 0, 0};
  btVector3 point{0, 0, 0};
  btVector3 normal{0, 0, 0};
};

/// Where the core of `object` met `other` in the last step, if it then went on so deep that the next step could miss
/// the contact or push it out on the wrong side. It is swept as `other` sees it, since both may have moved.
std::optional<SweepHit> sweep(const PhysicsObject& object, PhysicsObject& other) {
  const btVector3 carried =
      other.rigid.isActive() ? other.rigid.getWorldTransform().getOrigin() - other.start : btVector3(0, 0, 0);
  const btVector3 from = object.start + carried;
  const btVector3& to = object.rigid.getWorldTransform().getOrigin();
  const float harmless_depth = object.inner_radius / 2;
  if (from.distance(to) < harmless_depth) return std::nullopt;

  // The core is a little small, so that the body stops just inside and the solver takes over.
  const btSphereShape core(object.inner_radius - std::min(0.02F, object.inner_radius / 4));
  btCollisionWorld::ClosestConvexResultCallback result(from, to);
  const btQuaternion unturned = btQuaternion::getIdentity();
  btCollisionWorld::objectQuerySingle(&core, btTransform(unturned, from), btTransform(unturned, to), &other.rigid,
                                      other.shape.get(), other.rigid.getWorldTransform(), result, 0);
  const float fraction = result.m_closestHitFraction;
  if (!result.hasHit() || fraction <= 0) return std::nullopt;
  if ((from - to).dot(result.m_hitNormalWorld) * (1 - fraction) < harmless_depth) return std::nullopt;
  return SweepHit{&other, fraction, from.lerp(to, fraction), result.m_hitPointWorld, result.m_hitNormalWorld};
}

}  // namespace

std::optional<RayHit> PhysicsWorld::cast(const Ray& ray) {
  list_driven_bodies();
  const float length = glm::distance(finite({}, "Ray.from", ray.from), finite({}, "Ray.to", ray.to));
  if (length < 1e-6F) return std::nullopt;
  NearestSolid nearest(ray);
  dynamics_.rayTest(nearest.m_rayFromWorld, nearest.m_rayToWorld, nearest);
  if (!nearest.hasHit()) return std::nullopt;
  return RayHit{PhysicsObject::of(*nearest.m_collisionObject).entity, from_bullet(nearest.m_hitPointWorld),
                from_bullet(nearest.m_hitNormalWorld), nearest.m_closestHitFraction * length};
}

// Bullet's own continuous mode brakes a body before it hits, which loses the bounce and the speed of the contact, and
// it passes through sensors unseen.
void PhysicsWorld::stop_at_first_obstacle(PhysicsObject& object) {
  btTransform place = object.rigid.getWorldTransform();
  if (place.getOrigin().distance2(object.start) < object.inner_radius * object.inner_radius / 4) return;

  btVector3 lowest = object.start;
  btVector3 highest = object.start;
  lowest.setMin(place.getOrigin());
  highest.setMax(place.getOrigin());
  const btVector3 margin(object.inner_radius, object.inner_radius, object.inner_radius);
  SweepHit obstacle;
  std::vector<SweepHit> crossed;
  each_in_box(lowest - margin, highest + margin, [&](PhysicsObject& other) {
    if (&other == &object || !object.meets(other)) return;
    const std::optional<SweepHit> hit = sweep(object, other);
    if (!hit) return;
    if (object.body.sensor || other.body.sensor) {
      crossed.push_back(*hit);
    } else if (hit->fraction < obstacle.fraction) {
      obstacle = *hit;
    }
  });

  for (const SweepHit& hit : crossed) {
    if (hit.fraction <= obstacle.fraction) note_touch(object, *hit.other, hit.point, hit.normal);
  }
  if (obstacle.other == nullptr) return;
  place.setOrigin(obstacle.centre);
  object.rigid.setCenterOfMassTransform(place);
}

}  // namespace tickhall::detail
