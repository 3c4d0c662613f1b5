#include "support/replication/churn.hpp"

#include <string>

namespace tickhall::test {
namespace {

template <class T>
void toggle(World& world, Entity entity, T component) {
  if (world.has<T>(entity)) return world.remove<T>(entity);
  world.add(entity, component);
}

}  // namespace

World cargo_world() {
  World world;
  world.use<ComponentsSchema, ReplicationSchema, CargoSchema>();
  return world;
}

Churn::Churn(World& world, int population, std::uint64_t seed) : world_(world), rng_{seed}, population_(population) {
  while (entities_.size() < population_) spawn();
}

Crate Churn::any_crate() {
  Crate crate{.label = "crate " + std::to_string(rng_.below(1000)),
              .grade = static_cast<Grade>(rng_.below(3)),
              .sealed = rng_.chance(0.5F),
              .serial = static_cast<std::int64_t>(rng_.next()),
              .weight = rng_.unit(),
              .tilt = rng_.unit()};
  if (!entities_.empty()) crate.next = entities_.back();
  for (std::uint32_t left = rng_.below(4); left != 0; --left)
    crate.notches.push_back(static_cast<std::int16_t>(rng_.next()));
  return crate;
}

void Churn::spawn() {
  const Entity entity = world_.spawn(Position{rng_.between(-20, 20), rng_.between(-20, 20), 0});
  if (rng_.chance(0.6F)) world_.add(entity, Velocity{rng_.between(-5, 5), rng_.between(-5, 5), 0});
  if (rng_.chance(0.3F)) world_.add(entity, Rotation{});
  if (rng_.chance(0.3F)) world_.add(entity, any_crate());
  if (rng_.chance(0.2F)) restrict(entity);
  entities_.push_back(entity);
}

void Churn::restrict(Entity entity) {
  if (avatars_.empty()) return;
  const Entity avatar = avatars_[rng_.below(static_cast<std::uint32_t>(avatars_.size()))];
  world_.add(entity, Owner{avatar});
  if (rng_.chance(0.5F)) toggle(world_, entity, Secret{rng_.below(1000)});
  if (rng_.chance(0.5F)) toggle(world_, entity, Orders{rng_.below(1000)});
  if (rng_.chance(0.3F)) toggle(world_, entity, Team{static_cast<std::uint16_t>(rng_.below(3))});
  if (rng_.chance(0.5F)) toggle(world_, entity, Visibility{static_cast<VisibleTo>(rng_.below(3)), rng_.chance(0.2F)});
}

void Churn::alter(Entity entity) {
  switch (rng_.below(8)) {
    case 0:
      return toggle(world_, entity, any_crate());
    case 1:
      return toggle(world_, entity, Stamped{});
    case 2:
      return toggle(world_, entity, Velocity{rng_.between(-5, 5), rng_.between(-5, 5), 0});
    case 3:
      return toggle(world_, entity, Rotation{});
    case 4:
      return toggle(world_, entity, Position{rng_.between(-20, 20), rng_.between(-20, 20), 0});
    case 5:
      return restrict(entity);
    default:
      if (Crate* crate = world_.edit<Crate>(entity)) crate->sealed = !crate->sealed;
  }
}

void Churn::step() {
  world_.each<Position, Velocity>([](Position& position, Velocity& velocity) {
    position = Position::of(position.vec() + velocity.vec() / 60.0F);
    if (std::abs(position.x) > 20) velocity.x = std::copysign(velocity.x, -position.x);
    if (std::abs(position.y) > 20) velocity.y = std::copysign(velocity.y, -position.y);
  });
  world_.each<Rotation, const Velocity>([](Rotation& rotation, const Velocity& velocity) {
    rotation.value = glm::normalize(rotation.value * Quat(1, velocity.x / 100, velocity.y / 100, 0.01F));
  });
  const auto any = [&] { return rng_.below(static_cast<std::uint32_t>(entities_.size())); };
  for (std::size_t i = 0; i < population_ / 100 + 1; ++i) {
    if (rng_.chance(entities_.size() > population_ ? 0.2F : 0.4F)) spawn();
    if (entities_.size() > 1 && rng_.chance(0.3F)) {
      std::swap(entities_[any()], entities_.back());
      world_.destroy(entities_.back());
      entities_.pop_back();
    }
    alter(entities_[any()]);
  }
  if (rng_.chance(0.1F)) world_.singleton<Weather>() = {rng_.between(-8, 8), rng_.below(365)};
  if (rng_.chance(0.33F)) world_.emit(Bell{.number = bells_++});
}

}  // namespace tickhall::test
