#include "physics/physics_world.hpp"

#include <utility>

#include "physics/checks.hpp"

namespace tickhall {
namespace detail {
namespace {

/// The default pools reserve over 4 MB a world. Past these, Bullet uses the heap.
btDefaultCollisionConstructionInfo small_pools() {
  btDefaultCollisionConstructionInfo info;
  info.m_defaultMaxPersistentManifoldPoolSize = 64;
  info.m_defaultMaxCollisionAlgorithmPoolSize = 64;
  return info;
}

}  // namespace

void PhysicsWorld::Dynamics::predictUnconstraintMotion(btScalar seconds) {
  for (int index = 0; index < m_nonStaticRigidBodies.size(); ++index) {
    btRigidBody& body = *m_nonStaticRigidBodies[index];
    if (!body.isActive() || body.isKinematicObject()) continue;
    body.applyDamping(seconds);
    body.predictIntegratedTransform(seconds, body.getInterpolationWorldTransform());
  }
}

bool PhysicsWorld::Pairing::needBroadphaseCollision(btBroadphaseProxy* first, btBroadphaseProxy* second) const {
  const PhysicsObject& a = PhysicsObject::of(*static_cast<btCollisionObject*>(first->m_clientObject));
  const PhysicsObject& b = PhysicsObject::of(*static_cast<btCollisionObject*>(second->m_clientObject));
  return a.meets(b) && (!(a.driven || b.driven) || a.dynamic() || b.dynamic() || a.body.sensor || b.body.sensor);
}

PhysicsWorld::PhysicsWorld(Vec3 gravity)
    : configuration_(small_pools()),
      dispatcher_(&configuration_),
      ground_(0, nullptr, nullptr),
      dynamics_(&dispatcher_, &broadphase_, &solver_, &configuration_),
      gravity_(finite({}, "Gravity", gravity)) {
  dynamics_.getDispatchInfo().m_deterministicOverlappingPairs = true;
  broadphase_.getOverlappingPairCache()->setOverlapFilterCallback(&pairing_);
  dynamics_.setForceUpdateAllAabbs(false);
  ground_.setActivationState(ISLAND_SLEEPING);
}

PhysicsWorld::~PhysicsWorld() {
  for (; !objects_.empty(); objects_.pop_back()) detach(*objects_.back());
}

PhysicsObject& PhysicsWorld::add(Entity entity, const Body& body, const BodyForm& form, const Pose& pose,
                                 const Pivot* pivot, bool asleep) {
  check_body(entity, body);
  if (pivot != nullptr) check_pivot(entity, *pivot);
  const Pose sound = checked(entity, pose);

  PhysicsObject& object = *objects_.emplace_back(std::make_unique<PhysicsObject>(entity, body, form));
  object.index = objects_.size() - 1;
  object.set_pose(sound);
  object.rigid.setGravity(to_bullet(gravity_ * body.gravity_scale));
  dynamics_.addRigidBody(&object.rigid, body.group, body.mask);
  if (pivot != nullptr && object.dynamic()) {
    object.pin(*pivot, ground_);
    dynamics_.addConstraint(object.joint.get());
  }
  object.wake();
  if (asleep) object.sleep();
  object.tagged_asleep = asleep;
  return object;
}

void PhysicsWorld::detach(PhysicsObject& object) {
  if (object.joint) dynamics_.removeConstraint(object.joint.get());
  dynamics_.removeRigidBody(&object.rigid);
}

void PhysicsWorld::remove(PhysicsObject& object) {
  if (!object.body.sensor) wake_around(object);
  detach(object);
  const std::size_t index = object.index;
  std::swap(objects_[index], objects_.back());
  objects_[index]->index = index;
  objects_.pop_back();
}

void PhysicsWorld::move(PhysicsObject& object, const Pose& pose) {
  const Pose sound = checked(object.entity, pose);
  const bool jumps = to_bullet(pose.position) != object.rigid.getWorldTransform().getOrigin();
  if (jumps || !object.dynamic()) wake_around(object);
  object.set_pose(sound);
  object.wake();
  if (jumps || !object.dynamic()) dynamics_.updateSingleAabb(&object.rigid);
  if (!object.dynamic()) wake_around(object);
}

void PhysicsWorld::drive(PhysicsObject& object, Pose pose, float seconds) {
  // Metres in a tick. Further than this is a teleport, which flings nothing aside.
  constexpr float longest_step = 2;
  constexpr float least = 1e-4F;
  const Pose from = object.pose();
  pose = checked(object.entity, pose);
  const Vec3 way = pose.position - from.position;
  const Quat turn = pose.rotation * glm::conjugate(from.rotation);
  const Vec3 angle = Vec3(turn.x, turn.y, turn.z) * (turn.w < 0 ? -2.0F : 2.0F);
  const bool rests = glm::length(way) < least && glm::length(angle) < least;
  object.driven_on = !rests;
  if (rests && !object.rigid.isActive()) return;
  if (rests || glm::length(way) > longest_step) return move(object, {pose.position, pose.rotation});

  // Mostly there is nothing to push or to set off, and then Bullet need not even know where it is.
  object.set_pose({pose.position, pose.rotation});
  object.unlisted = any_unlisted_ = true;
  btVector3 lowest;
  btVector3 highest;
  object.rigid.getAabb(lowest, highest);
  const btVector3 behind = to_bullet(glm::abs(way) + 0.04F);
  bool matters = false;
  each_in_box(lowest - behind, highest + behind, [&](PhysicsObject& other) {
    if (&other == &object || !object.meets(other)) return;
    matters = matters || other.dynamic() || other.body.sensor || object.body.sensor;
    if (other.dynamic()) other.wake();
  });
  if (matters) object.set_pose({from.position, from.rotation, way / seconds, angle / seconds});
  object.wake();
}

void PhysicsWorld::list_driven_bodies() {
  if (!std::exchange(any_unlisted_, false)) return;
  for (const std::unique_ptr<PhysicsObject>& object : objects_) {
    if (std::exchange(object->unlisted, false)) dynamics_.updateSingleAabb(&object->rigid);
  }
}

void PhysicsWorld::wake_around(const PhysicsObject& object) {
  const btBroadphaseProxy& bounds = *object.rigid.getBroadphaseHandle();
  each_in_box(bounds.m_aabbMin, bounds.m_aabbMax, [&](PhysicsObject& other) {
    if (object.meets(other) && other.dynamic()) other.wake();
  });
}

void PhysicsWorld::set_gravity(Vec3 gravity) {
  if (gravity == gravity_) return;
  gravity_ = finite({}, "Gravity", gravity);
  for (const std::unique_ptr<PhysicsObject>& object : objects_) {
    object->rigid.setGravity(to_bullet(gravity_ * object->body.gravity_scale));
    object->wake();
  }
}

void PhysicsWorld::step(float seconds) {
  touches_.clear();
  bool any_awake = false;
  for (const std::unique_ptr<PhysicsObject>& object : objects_) {
    object->fresh = object->asks_for_contacts = false;
    if (!object->rigid.isActive()) continue;
    object->begin_step(seconds);
    any_awake = true;
  }
  if (!any_awake) return;
  list_driven_bodies();
  dynamics_.stepSimulation(seconds, 0);
  for (const std::unique_ptr<PhysicsObject>& object : objects_) {
    if (object->rigid.isActive()) object->end_step(seconds);
  }
  for (const std::unique_ptr<PhysicsObject>& object : objects_) {
    if (!object->rigid.isActive()) continue;
    const btVector3& position = object->rigid.getWorldTransform().getOrigin();
    finite(object->entity, "after a step, the Position", from_bullet(position));
    if (object->dynamic()) stop_at_first_obstacle(*object);
    // Bullet's bounds cover the way that it expected the body to take, with 2 cm to spare. Rays rely on them.
    const bool deflected = position.distance2(object->start + object->start_velocity * seconds) > 0.02F * 0.02F;
    if (deflected || !object->dynamic()) dynamics_.updateSingleAabb(&object->rigid);
  }
}

}  // namespace detail

Physics::Physics() { reset(*this, {0, 0, 0}); }
Physics::Physics(Physics&&) noexcept = default;
Physics& Physics::operator=(Physics&&) noexcept = default;
Physics::~Physics() = default;

void reset(Physics& physics, Vec3 gravity) { physics.world_ = std::make_unique<detail::PhysicsWorld>(gravity); }
std::optional<RayHit> Physics::cast(const Ray& ray) const { return world_->cast(ray); }
std::size_t Physics::body_count() const { return world_->objects().size(); }

}  // namespace tickhall
