#include "physics/physics_object.hpp"

#include <algorithm>

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletDynamics/ConstraintSolver/btHingeConstraint.h>
#include <BulletDynamics/ConstraintSolver/btPoint2PointConstraint.h>
#include <LinearMath/btTransformUtil.h>

#include "physics/checks.hpp"
#include "physics/form_shape.hpp"

namespace tickhall::detail {
namespace {

constexpr float max_speed = 1000;
constexpr float max_spin = 200;
/// Below both of these, in metres and radians a second, for `seconds_to_sleep`, a body may sleep.
constexpr float still_speed = 0.15F;
constexpr float still_spin = 0.25F;
constexpr float seconds_to_sleep = 0.5F;

Body with_form(Body body, const BodyForm& given) {
  if (given.driven) {
    body.kind = BodyKind::kinematic;
    body.upright = false;
  }
  if (given.form.empty()) return body;
  body.shape = BodyShape::box;
  body.size = given.form.bounds.half() * 2.0;
  return body;
}

std::unique_ptr<btCollisionShape> make_shape(const Body& body, const motion::Form& form) {
  if (!form.empty()) return shape_of(form, body.kind == BodyKind::dynamic);
  if (body.shape == BodyShape::sphere) return std::make_unique<btSphereShape>(body.size.x / 2);
  if (body.shape == BodyShape::capsule)
    return std::make_unique<btCapsuleShape>(body.size.x / 2, std::max(body.size.y - body.size.x, 0.0F));
  return std::make_unique<btBoxShape>(to_bullet(body.size / 2.0F));
}

btRigidBody::btRigidBodyConstructionInfo construction(const Body& body, btCollisionShape& shape) {
  const float mass = body.kind == BodyKind::dynamic ? body.mass : 0;
  btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &shape);
  if (mass > 0 && !body.upright) shape.calculateLocalInertia(mass, info.m_localInertia);
  info.m_friction = body.friction;
  info.m_restitution = body.restitution;
  info.m_linearDamping = body.damping;
  info.m_angularDamping = body.spin_damping;
  info.m_linearSleepingThreshold = still_speed;
  info.m_angularSleepingThreshold = std::min(still_spin, still_speed / shape.getAngularMotionDisc());
  return info;
}

btVector3 at_most(const btVector3& vector, float length) {
  return vector.length2() > length * length ? vector * (length / vector.length()) : vector;
}

}  // namespace

Pose checked(Entity entity, const Pose& pose) {
  return {finite(entity, "Position", pose.position), unit_rotation(entity, "Rotation", pose.rotation),
          finite(entity, "Velocity", pose.velocity), finite(entity, "Spin", pose.spin)};
}

PhysicsObject::PhysicsObject(Entity owner, const Body& settings, const BodyForm& form)
    : entity(owner),
      body(with_form(settings, form)),
      driven(form.driven),
      shape(make_shape(body, form.form)),
      rigid(construction(body, *shape)),
      inner_radius((body.shape == BodyShape::box ? std::min({body.size.x, body.size.y, body.size.z}) : body.size.x) /
                   2) {
  rigid.setUserPointer(this);
  // Gravity is set body by body. Gyroscopic forces cost more than they show.
  rigid.setFlags(BT_DISABLE_WORLD_GRAVITY);
  if (body.kind == BodyKind::kinematic) rigid.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
  if (body.sensor) rigid.setCollisionFlags(rigid.getCollisionFlags() | btCollisionObject::CF_NO_CONTACT_RESPONSE);
}

Pose PhysicsObject::pose() const {
  return {from_bullet(rigid.getWorldTransform().getOrigin()), from_bullet(rigid.getOrientation()),
          from_bullet(rigid.getLinearVelocity()), from_bullet(rigid.getAngularVelocity())};
}

void PhysicsObject::set_pose(const Pose& pose) {
  const btTransform place(to_bullet(pose.rotation), to_bullet(pose.position));
  if (body.kind != BodyKind::fixed) {
    rigid.setLinearVelocity(to_bullet(pose.velocity));
    if (!body.upright) rigid.setAngularVelocity(to_bullet(pose.spin));
  }
  rigid.setCenterOfMassTransform(place);
  rigid.setInterpolationWorldTransform(place);
  start = place.getOrigin();
}

void PhysicsObject::pin(const Pivot& to, btRigidBody& ground) {
  pivot = to;
  pivot->rest = glm::normalize(to.rest);
  // A slow swing must not fall asleep where it turns back.
  rigid.setSleepingThresholds(still_speed, 0.005F);
  if (glm::length(to.axis) < 1e-6F) {
    joint = std::make_unique<btPoint2PointConstraint>(rigid, ground, to_bullet(to.offset), to_bullet(to.anchor));
  } else {
    const Vec3 axis = glm::normalize(to.axis);
    joint = std::make_unique<btHingeConstraint>(rigid, ground, to_bullet(to.offset), to_bullet(to.anchor),
                                                to_bullet(axis), to_bullet(pivot->rest * axis));
  }
}

void PhysicsObject::wake() {
  if (dynamic()) {
    rigid.activate();
  } else {
    // A moving kinematic body keeps whatever it touches awake; a resting one must not.
    const bool moves = !rigid.getLinearVelocity().isZero() || !rigid.getAngularVelocity().isZero();
    rigid.forceActivationState(moves ? DISABLE_DEACTIVATION : ISLAND_SLEEPING);
  }
}

void PhysicsObject::sleep() {
  if (dynamic()) rigid.forceActivationState(ISLAND_SLEEPING);
}

void PhysicsObject::begin_step(float seconds) {
  if (pivot && pivot->spring > 0) {
    const Quat away = from_bullet(rigid.getOrientation()) * glm::conjugate(pivot->rest);
    const Vec3 angle = Vec3(away.x, away.y, away.z) * (away.w < 0 ? -2.0F : 2.0F);
    rigid.setAngularVelocity(rigid.getAngularVelocity() - to_bullet(angle * (pivot->spring * seconds)));
  }
  start = rigid.getWorldTransform().getOrigin();
  start_velocity = at_most(rigid.getLinearVelocity(), max_speed);
  start_spin = at_most(rigid.getAngularVelocity(), max_spin);
  rigid.setLinearVelocity(start_velocity);
  rigid.setAngularVelocity(start_spin);
}

void PhysicsObject::end_step(float seconds) {
  if (body.kind == BodyKind::kinematic) {
    btTransform next;
    btTransformUtil::integrateTransform(rigid.getWorldTransform(), start_velocity, start_spin, seconds, next);
    rigid.setCenterOfMassTransform(next);
  } else if (rigid.getDeactivationTime() > seconds_to_sleep) {
    // Bullet's own wait is a global of the process, so it is skipped rather than shortened.
    rigid.setDeactivationTime(gDeactivationTime + 1);
  }
}

}  // namespace tickhall::detail
