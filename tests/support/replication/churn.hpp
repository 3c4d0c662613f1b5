// A seeded world in which everything that replication must cope with keeps happening.
#pragma once

#include <vector>

#include <cargo.hpp>

#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>
#include <tickhall/random.hpp>
#include <tickhall/replication.hpp>

namespace tickhall::test {

/// An empty world that knows the engine's basic components and those of cargo.fbs.
World cargo_world();

/// Entities move and turn in a square of 40 m, and are spawned, destroyed, added to, removed from and edited.
class Churn {
 public:
  Churn(World& world, int population, std::uint64_t seed = 1);

  /// From now on some entities get these owners, teams and restrictions.
  void share_among(std::vector<Entity> avatars) { avatars_ = std::move(avatars); }

  /// One tick's changes. About one in three rings a Bell; their numbers count up from 0.
  void step();
  std::uint32_t bells() const { return bells_; }

 private:
  void spawn();
  void alter(Entity entity);
  void restrict(Entity entity);
  Crate any_crate();

  World& world_;
  Rng rng_;
  std::size_t population_;
  std::vector<Entity> entities_;
  std::vector<Entity> avatars_;
  std::uint32_t bells_ = 0;
};

}  // namespace tickhall::test
