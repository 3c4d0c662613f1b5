// One Bullet body, made from an entity's components and from nothing else.
#pragma once

#include <memory>
#include <optional>

#include <BulletCollision/CollisionShapes/btCollisionShape.h>
#include <BulletDynamics/ConstraintSolver/btTypedConstraint.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include <tickhall/physics.hpp>

#include "game/body_link.hpp"

namespace tickhall::detail {

inline btVector3 to_bullet(Vec3 v) { return {v.x, v.y, v.z}; }
inline btQuaternion to_bullet(Quat q) { return {q.x, q.y, q.z, q.w}; }
inline Vec3 from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
inline Quat from_bullet(const btQuaternion& q) { return {q.w(), q.x(), q.y(), q.z()}; }

struct Pose {
  Vec3 position{0, 0, 0};
  Quat rotation{1, 0, 0, 0};
  Vec3 velocity{0, 0, 0};
  Vec3 spin{0, 0, 0};
};

/// Throws UsageError for a value that is not finite.
Pose checked(Entity entity, const Pose& pose);

struct PhysicsObject {
  PhysicsObject(Entity owner, const Body& settings, const BodyForm& form);

  static PhysicsObject& of(const btCollisionObject& object) {
    return *static_cast<PhysicsObject*>(object.getUserPointer());
  }

  bool dynamic() const { return body.kind == BodyKind::dynamic; }
  bool meets(const PhysicsObject& other) const {
    return (body.group & other.body.mask) != 0 && (other.body.group & body.mask) != 0;
  }
  bool resting() const { return !rigid.isActive() && !driven_on; }
  Pose pose() const;
  void set_pose(const Pose& pose);
  /// Makes `joint`, between this body and `ground`, which is fixed at the origin.
  void pin(const Pivot& to, btRigidBody& ground);
  void wake();
  void sleep();

  /// Applies the spring and the speed limit, and notes how the step finds it.
  void begin_step(float seconds);
  /// Moves a kinematic body, and lets a dynamic one that has been still for long enough sleep.
  void end_step(float seconds);

  Entity entity;
  Body body;
  /// It is kinematic, and goes wherever its components have been put.
  bool driven;
  /// It has been driven somewhere in this tick; and the broadphase has yet to be told.
  bool driven_on = false;
  bool unlisted = false;
  std::unique_ptr<btCollisionShape> shape;
  btRigidBody rigid;
  std::optional<Pivot> pivot;
  std::unique_ptr<btTypedConstraint> joint;
  /// Of the largest sphere that fits inside.
  float inner_radius;
  /// As the current step found it.
  btVector3 start{0, 0, 0};
  btVector3 start_velocity{0, 0, 0};
  btVector3 start_spin{0, 0, 0};
  /// In PhysicsWorld::objects.
  std::size_t index = 0;
  /// Whether the entity has Asleep.
  bool tagged_asleep = false;
  /// Made in this tick, so it has seen every component as it is now.
  bool fresh = false;
  /// Whether the entity has Touching. Set anew after each step.
  bool asks_for_contacts = false;
};

}  // namespace tickhall::detail
