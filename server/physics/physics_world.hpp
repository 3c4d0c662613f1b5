// A Bullet world and the bodies in it. It knows entities only as names.
#pragma once

#include <span>
#include <vector>

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <BulletCollision/CollisionDispatch/btDefaultCollisionConfiguration.h>
#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>
#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include <tickhall/physics.hpp>

#include "physics/physics_object.hpp"

namespace tickhall::detail {

/// Links an entity to its body, which the PhysicsWorld owns. It is null after a load, until the rebuild.
struct BodyHandle {
  static constexpr Kind tickhall_kind = Kind::state;
  PhysicsObject* object = nullptr;
};

class PhysicsWorld {
 public:
  explicit PhysicsWorld(Vec3 gravity);
  ~PhysicsWorld();
  PhysicsWorld(const PhysicsWorld&) = delete;
  PhysicsWorld& operator=(const PhysicsWorld&) = delete;

  PhysicsObject& add(Entity entity, const Body& body, const BodyForm& form, const Pose& pose, const Pivot* pivot,
                     bool asleep);
  void remove(PhysicsObject& object);
  void move(PhysicsObject& object, const Pose& pose);
  /// Gives a driven body the speed that takes it to `pose` in the next step.
  void drive(PhysicsObject& object, Pose pose, float seconds);
  void wake_around(const PhysicsObject& object);
  void set_gravity(Vec3 gravity);

  void step(float seconds);

  std::span<const std::unique_ptr<PhysicsObject>> objects() const { return objects_; }
  /// Every touch in the last step of a body that asks, once from each side, sorted along with `others`.
  std::span<const Contact> touches(std::span<const Contact> others);
  std::optional<RayHit> cast(const Ray& ray);

 private:
  struct Dynamics : btDiscreteDynamicsWorld {
    using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;
    /// Kinematic bodies have the velocity that the game gave them, not one that Bullet derives.
    void saveKinematicState(btScalar /*seconds*/) override {}
    /// stop_at_first_obstacle does this job.
    void createPredictiveContacts(btScalar /*seconds*/) override {}
    /// As Bullet's, but it skips the sleepers.
    void predictUnconstraintMotion(btScalar seconds) override;
  };

  /// Characters and paths find their own way round all that no force moves.
  struct Pairing : btOverlapFilterCallback {
    bool needBroadphaseCollision(btBroadphaseProxy* first, btBroadphaseProxy* second) const override;
  };

  template <class Visit>
  void each_in_box(const btVector3& lowest, const btVector3& highest, Visit visit) {
    struct Visitor : btBroadphaseAabbCallback {
      explicit Visitor(Visit& function) : call(&function) {}
      bool process(const btBroadphaseProxy* proxy) override {
        (*call)(PhysicsObject::of(*static_cast<btCollisionObject*>(proxy->m_clientObject)));
        return true;
      }
      Visit* call;
    } visitor(visit);
    broadphase_.aabbTest(lowest, highest, visitor);
  }

  void list_driven_bodies();
  void detach(PhysicsObject& object);
  void stop_at_first_obstacle(PhysicsObject& object);
  void note_touch(const PhysicsObject& a, const PhysicsObject& b, const btVector3& point, const btVector3& normal);

  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_;
  Pairing pairing_;
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  /// What pivots hold on to. Bullet's own is shared by all threads.
  btRigidBody ground_;
  Dynamics dynamics_;
  Vec3 gravity_;
  std::vector<std::unique_ptr<PhysicsObject>> objects_;
  std::vector<Contact> touches_;
  bool any_unlisted_ = false;
};

}  // namespace tickhall::detail
