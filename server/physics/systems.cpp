// Keeps the Bullet world in step with the components, in both directions.
#include "game/last_steps.hpp"
#include "physics/checks.hpp"
#include "physics/contacts.hpp"
#include "physics/physics_world.hpp"

namespace tickhall {
namespace detail {
namespace {

/// All that a body is made from.
using Blueprints = Query<const Body, const Position, Optional<const Rotation>, Optional<const Velocity>,
                         Optional<const Spin>, Optional<const Pivot>>;
using Handles = Query<BodyHandle>;
using Sleepers = Query<Asleep>;

Pose pose_of(const Blueprints& bodies, Entity entity) {
  Pose pose{.position = bodies.get<Position>(entity)->vec()};
  if (const auto* rotation = bodies.get<Rotation>(entity)) pose.rotation = rotation->value;
  if (const auto* velocity = bodies.get<Velocity>(entity)) pose.velocity = velocity->vec();
  if (const auto* spin = bodies.get<Spin>(entity)) pose.spin = spin->vec();
  return pose;
}

PhysicsObject& make_object(PhysicsWorld& world, const Blueprints& bodies, const BodyLink& link, Entity entity,
                           bool asleep) {
  return world.add(entity, *bodies.get<Body>(entity), link.form_of(entity), pose_of(bodies, entity),
                   bodies.get<Pivot>(entity), asleep);
}

/// Bullet's caches are in no checkpoint. A match that drops them runs on exactly like one that is loaded.
void rebuild_bodies(SystemRun run, Handles handles, Blueprints bodies, Sleepers sleepers, const Gravity& gravity,
                    const BodyLink& link, Physics& physics) {
  if (!run.rebuild) return;
  reset(physics, gravity);
  handles.each([&](Entity entity, BodyHandle& handle) {
    handle.object = bodies.contains(entity)
                        ? &make_object(world_of(physics), bodies, link, entity, sleepers.contains(entity))
                        : nullptr;
  });
}

void drop_bodies(Query<BodyHandle, Not<Body>> bodiless, Query<BodyHandle, With<Body>, Not<Position>> placeless,
                 Physics& physics, Commands& commands) {
  const auto drop = [&](Entity entity, BodyHandle& handle) {
    if (handle.object != nullptr) world_of(physics).remove(*std::exchange(handle.object, nullptr));
    commands.remove<BodyHandle>(entity);
  };
  bodiless.each(drop);
  placeless.each(drop);
}

/// Gives a new body the components that physics writes.
void complete(const Blueprints& bodies, Entity entity, Commands& commands) {
  const Body& body = *bodies.get<Body>(entity);
  if (body.kind == BodyKind::fixed) return;
  if (bodies.get<Velocity>(entity) == nullptr) commands.add(entity, Velocity{});
  if (body.upright) return;
  if (bodies.get<Rotation>(entity) == nullptr) commands.add(entity, Rotation{});
  if (bodies.get<Spin>(entity) == nullptr) commands.add(entity, Spin{});
}

void check_bodies(Query<With<Body>, Not<Position>> placeless, Warnings warnings) {
  if (!placeless.empty()) warnings.add("a Body does nothing without a Position: give its entity one");
}

void make_bodies(Query<With<Body>, With<Position>, Not<BodyHandle>> unmade, Added<With<Body>, With<Position>> added,
                 Changed<Body> changed, Added<Pivot> pinned, Changed<Pivot> repinned, Removed<With<Pivot>> unpinned,
                 Handles handles, Blueprints bodies, Sleepers sleepers, const Gravity& gravity, const BodyLink& link,
                 Physics& physics, Commands& commands) {
  PhysicsWorld& world = world_of(physics);
  world.set_gravity(gravity.vec());
  const auto make = [&](Entity entity) {
    PhysicsObject& object = make_object(world, bodies, link, entity, sleepers.contains(entity));
    object.fresh = true;
    if (!object.dynamic() && !object.tagged_asleep) world.wake_around(object);
    if (!object.driven) complete(bodies, entity, commands);
    return &object;
  };
  const auto remake = [&](const auto& reports) {
    for (const auto& report : reports) {
      BodyHandle* handle = handles.edit<BodyHandle>(std::get<Entity>(report));
      if (handle == nullptr) continue;
      if (handle->object != nullptr) world.remove(*std::exchange(handle->object, nullptr));
      handle->object = make(std::get<Entity>(report));
      handle->object->wake();
    }
  };
  remake(added);
  remake(changed);
  remake(pinned);
  remake(repinned);
  remake(unpinned);
  unmade.each([&](Entity entity) { commands.add(entity, BodyHandle{make(entity)}); });
}

void apply_impulse(PhysicsObject& object, const Impulse& impulse) {
  const Vec3 push = finite(impulse.entity, "Impulse.push", impulse.push);
  const Vec3 twist = finite(impulse.entity, "Impulse.twist", impulse.twist);
  if (!object.dynamic() || (push == Vec3(0) && twist == Vec3(0))) return;
  object.rigid.applyImpulse(to_bullet(push), to_bullet(finite(impulse.entity, "Impulse.offset", impulse.offset)));
  object.rigid.applyTorqueImpulse(to_bullet(twist));
  object.wake();
}

using Results = Query<Position, Optional<Rotation>, Optional<Velocity>, Optional<Spin>, With<Body>>;

template <class T>
void write_result(const Results& results, Entity entity, const T& value) {
  const T* current = results.get<T>(entity);
  if (current != nullptr && !(*current == value)) *results.edit<T>(entity) = value;
}

void write_results(PhysicsObject& object, const Results& results, Commands& commands) {
  const bool asleep = !object.rigid.isActive();
  if (object.driven) return;
  if (asleep && (object.tagged_asleep || !object.dynamic())) return;
  const Pose pose = checked(object.entity, object.pose());
  write_result(results, object.entity, Position::of(pose.position));
  write_result(results, object.entity, Velocity::of(pose.velocity));
  if (!object.body.upright) {
    write_result(results, object.entity, Rotation{pose.rotation});
    write_result(results, object.entity, Spin::of(pose.spin));
  }
  if (std::exchange(object.tagged_asleep, asleep) == asleep) return;
  asleep ? commands.add(object.entity, Asleep{}) : commands.remove<Asleep>(object.entity);
}

/// One system both reads the game's changes and writes the results, since a system is not woken by its own writes.
void step_bodies(Changed<Position, With<Body>> moved, Changed<Rotation, With<Body>> turned,
                 Changed<Velocity, With<Body>> sped, Changed<Spin, With<Body>> spun,
                 Added<Rotation, With<Body>> given_rotation, Added<Asleep, With<Body>> lulled,
                 Removed<Asleep, With<Body>> roused, Events<Impulse> impulses, Query<const BodyHandle> handles,
                 Blueprints bodies, Results results, Physics& physics, const Time& time, Commands& commands) {
  PhysicsWorld& world = world_of(physics);
  const auto each_object = [&](const auto& reports, auto act) {
    for (const auto& report : reports) {
      const BodyHandle* handle = handles.get<BodyHandle>(std::get<Entity>(report));
      if (handle != nullptr && !handle->object->fresh && !handle->object->driven) act(*handle->object);
    }
  };
  const auto move = [&](PhysicsObject& object) { world.move(object, pose_of(bodies, object.entity)); };
  each_object(roused, [](PhysicsObject& object) {
    if (std::exchange(object.tagged_asleep, false)) object.wake();
  });
  each_object(lulled, [](PhysicsObject& object) {
    if (!std::exchange(object.tagged_asleep, true)) object.sleep();
  });
  each_object(moved, move);
  each_object(turned, move);
  each_object(given_rotation, move);
  each_object(sped, move);
  each_object(spun, move);
  for (const Impulse& impulse : impulses) {
    if (const auto* handle = handles.get<BodyHandle>(impulse.entity)) apply_impulse(*handle->object, impulse);
  }
  for (const std::unique_ptr<PhysicsObject>& object : world.objects()) {
    if (object->driven) world.drive(*object, pose_of(bodies, object->entity), time.step);
  }

  world.step(time.step);
  for (const std::unique_ptr<PhysicsObject>& object : world.objects()) write_results(*object, results, commands);
}

}  // namespace
}  // namespace detail

void add_physics(Game& game, Vec3 gravity) {
  game.use<PhysicsSchema>();
  game.world().singleton<Gravity>() = Gravity::of(gravity);
  reset(game.world().singleton<Physics>(), gravity);

  // No system may cast a ray into a world that is yet to be rebuilt.
  game.add_system(Phase::input, "tickhall.rebuild_bodies", detail::rebuild_bodies,
                  detail::first_in(game.world(), Phase::input));
  game.add_system(Phase::physics, "tickhall.drop_bodies", detail::drop_bodies);
  game.add_system(Phase::physics, "tickhall.make_bodies", detail::make_bodies);
  game.add_system(Phase::physics, "tickhall.step_bodies", detail::step_bodies);
  game.add_system(Phase::physics, "tickhall.report_contacts", detail::report_contacts);
  game.add_system(Phase::presentation, "tickhall.check_bodies", detail::check_bodies);
}

}  // namespace tickhall
