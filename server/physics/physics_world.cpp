#include "physics/physics_world.hpp"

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

PhysicsWorld::PhysicsWorld(Vec3 gravity)
    : configuration_(small_pools()),
      dispatcher_(&configuration_),
      ground_(0, nullptr, nullptr),
      dynamics_(&dispatcher_, &broadphase_, &solver_, &configuration_),
      gravity_(finite({}, "Gravity", gravity)) {
  dynamics_.getDispatchInfo().m_deterministicOverlappingPairs = true;
  dynamics_.setForceUpdateAllAabbs(false);
  ground_.setActivationState(ISLAND_SLEEPING);
}

PhysicsWorld::~PhysicsWorld() {
  for (; !objects_.empty(); objects_.pop_back()) detach(*objects_.back());
}

PhysicsObject& PhysicsWorld::add(Entity entity, const Body& body, const Pose& pose, const Pivot* pivot, bool asleep) {
  check_body(entity, body);
  if (pivot != nullptr) check_pivot(entity, *pivot);
  const Pose sound = checked(entity, pose);

  PhysicsObject& object = *objects_.emplace_back(std::make_unique<PhysicsObject>(entity, body));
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
  for (const std::unique_ptr<PhysicsObject>& object : objects_) {
    object->fresh = object->asks_for_contacts = false;
    if (object->rigid.isActive()) object->begin_step(seconds);
  }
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
