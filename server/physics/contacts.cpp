#include "physics/contacts.hpp"

#include <algorithm>

namespace tickhall::detail {
namespace {

btVector3 velocity_before_step(const PhysicsObject& object, const btVector3& point) {
  if (!object.rigid.isActive()) return {0, 0, 0};
  return object.start_velocity + object.start_spin.cross(point - object.start);
}

}  // namespace

void PhysicsWorld::note_touch(const PhysicsObject& a, const PhysicsObject& b, const btVector3& point,
                              const btVector3& normal) {
  const float speed = std::max((velocity_before_step(b, point) - velocity_before_step(a, point)).dot(normal), 0.0F);
  touches_.push_back({a.entity, b.entity, from_bullet(point), from_bullet(normal), speed});
  touches_.push_back({b.entity, a.entity, from_bullet(point), -from_bullet(normal), speed});
}

std::span<const Contact> PhysicsWorld::touches(std::span<const Contact> others) {
  touches_.insert(touches_.end(), others.begin(), others.end());
  for (int index = 0; index < dispatcher_.getNumManifolds(); ++index) {
    const btPersistentManifold& manifold = *dispatcher_.getManifoldByIndexInternal(index);
    const PhysicsObject& a = PhysicsObject::of(*manifold.getBody0());
    const PhysicsObject& b = PhysicsObject::of(*manifold.getBody1());
    if (manifold.getNumContacts() == 0 || !(a.asks_for_contacts || b.asks_for_contacts)) continue;
    const btManifoldPoint* deepest = &manifold.getContactPoint(0);
    for (int point = 1; point < manifold.getNumContacts(); ++point) {
      if (manifold.getContactPoint(point).getDistance() < deepest->getDistance())
        deepest = &manifold.getContactPoint(point);
    }
    // Between large bodies, Bullet keeps points that are still far apart. Those count only if they pushed.
    constexpr float touching_distance = 0.02F;
    if (deepest->getDistance() > touching_distance && deepest->getAppliedImpulse() == 0) continue;

    if (a.rigid.isActive() || b.rigid.isActive())
      note_touch(a, b, deepest->getPositionWorldOnB(), deepest->m_normalWorldOnB);
  }
  sort_touches(touches_);
  return touches_;
}

void report_contacts(Query<Touching, const BodyHandle> askers, Query<const BodyHandle, With<Body>> bodies,
                     Physics& physics, const BodyLink& link, Emit<Contact> begin, Emit<ContactEnded> end) {
  if (askers.empty()) return;
  askers.each([](Touching&, const BodyHandle& own) { own.object->asks_for_contacts = true; });
  const std::span<const Contact> all = world_of(physics).touches(link.touches);
  askers.each([&](Entity entity, Touching& touching, const BodyHandle& own) {
    // Bullet does not look at a pair of resting bodies, and nothing has changed between them.
    update_touching(entity, touching, all, begin, end, [&](Entity other) {
      const BodyHandle* theirs = bodies.get<BodyHandle>(other);
      return theirs != nullptr && theirs->object->resting() && own.object->resting();
    });
  });
}

}  // namespace tickhall::detail
