// Rigid bodies for a game: call add_physics, then give entities a Position and a Body. See docs/physics.md.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <tickhall/detail/physics.hpp>
#include <tickhall/game.hpp>

namespace tickhall {

namespace detail {
class PhysicsWorld;
}

/// Bodies move in Phase::physics, before the systems that are added to that phase after this call.
void add_physics(Game& game, Vec3 gravity = {0, -9.81F, 0});

struct Ray {
  Vec3 from{0, 0, 0};
  Vec3 to{0, 0, 0};
  /// The groups that stop it. Sensors never do.
  std::uint16_t mask = 0xffff;
  Entity ignore;
};

struct RayHit {
  Entity entity;
  Vec3 point{0, 0, 0};
  Vec3 normal{0, 0, 0};
  float distance = 0;
};

/// A system parameter, taken as `const Physics&`: the bodies as the last physics step left them.
class Physics {
 public:
  static constexpr Kind tickhall_kind = Kind::resource;

  Physics();
  Physics(Physics&&) noexcept;
  Physics& operator=(Physics&&) noexcept;
  ~Physics();

  /// The nearest body on the way. One that the ray starts inside does not count.
  std::optional<RayHit> cast(const Ray& ray) const;

  std::size_t body_count() const;

 private:
  friend detail::PhysicsWorld& world_of(Physics& physics) { return *physics.world_; }
  friend void reset(Physics& physics, Vec3 gravity);

  std::unique_ptr<detail::PhysicsWorld> world_;
};

}  // namespace tickhall
