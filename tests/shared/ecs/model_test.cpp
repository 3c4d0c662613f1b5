// Random operations on a World and on a naive model of one, which must agree.
#include <map>
#include <optional>
#include <set>

#include <gtest/gtest.h>

#include "parts.hpp"

namespace tickhall::test {
namespace {

using Points = std::map<Entity, int>;

/// What a listener to <Health, Not<Frozen>> is told.
struct Told {
  static constexpr Kind tickhall_kind = Kind::resource;
  Points added;
  Points changed;
  Points removed;
  bool repeated = false;
};

void tell(Added<Health, Not<Frozen>> added, Changed<Health, Not<Frozen>> changed, Removed<Health, Not<Frozen>> removed,
          Told& told) {
  told = {};
  for (const auto& [entity, health] : added) told.repeated |= !told.added.emplace(entity, health.points).second;
  for (const auto& [entity, health] : changed) told.repeated |= !told.changed.emplace(entity, health.points).second;
  for (const auto& [entity, health] : removed) told.repeated |= !told.removed.emplace(entity, health.points).second;
}

class Model {
 public:
  struct Thing {
    std::optional<int> health;
    std::optional<int> mana;
    bool frozen = false;

    bool listened() const { return health && !frozen; }
  };

  void set(Entity entity, std::optional<Thing> next, bool wrote_health = false) {
    const Thing before = things.contains(entity) ? things[entity] : Thing{};
    const bool listened = next && next->listened();
    if (listened && !before.listened()) added_.insert(entity);
    if (!listened && before.listened() && added_.erase(entity) == 0) removed_[entity] = *before.health;
    if (wrote_health) written_.insert(entity);
    if (next) {
      things[entity] = *next;
    } else {
      things.erase(entity);
    }
  }

  Told take_news() {
    Told told{.removed = std::exchange(removed_, {})};
    for (const auto& [entity, thing] : things) {
      if (added_.contains(entity)) {
        told.added[entity] = *thing.health;
      } else if (thing.listened() && written_.contains(entity)) {
        told.changed[entity] = *thing.health;
      }
    }
    added_.clear();
    written_.clear();
    return told;
  }

  std::map<Entity, Thing> things;

 private:
  std::set<Entity> added_;
  std::set<Entity> written_;
  Points removed_;
};

/// Adds one to the Health of everything with Mana: by spans, or entity by entity where it is even.
void bulk_write(World& world, Model& model, bool spans) {
  if (spans) {
    world.query<Health, With<Mana>>().each_span([](std::span<Health> column) {
      for (Health& health : column) ++health.points;
    });
  } else {
    world.each<Health, With<Mana>>([](Health& health) { health.points |= 1; });
  }
  for (auto [entity, thing] : model.things) {
    if (!thing.health || !thing.mana || (!spans && *thing.health % 2 != 0)) continue;
    ++*thing.health;
    model.set(entity, thing, true);
  }
}

void operate(World& world, Model& model, std::vector<Entity>& handles, Rng& random) {
  const int value = static_cast<int>(random.below(1000));
  const std::uint32_t choice = random.below(100);
  if (choice < 22 || handles.empty()) {
    handles.push_back(choice % 2 == 0 ? world.spawn(Health{value}) : world.spawn(Mana{value}, Health{value}));
    return model.set(handles.back(), Model::Thing{value, choice % 2 == 0 ? std::nullopt : std::optional(value)});
  }
  if (choice < 25) return bulk_write(world, model, choice == 22);

  // Handles of the dead are among those chosen.
  const Entity entity = handles[random.below(handles.size())];
  std::optional<Model::Thing> thing;
  if (model.things.contains(entity)) thing = model.things[entity];
  Model::Thing next = thing.value_or(Model::Thing{});
  const std::uint32_t operation = choice % 8;
  switch (operation) {
    case 0:
      world.destroy(entity), thing.reset();
      break;
    case 1:
      world.add(entity, Health{value}), next.health = value;
      break;
    case 2:
      world.remove<Health>(entity), next.health.reset();
      break;
    case 3:
      world.add(entity, Mana{value}), next.mana = value;
      break;
    case 4:
      world.remove<Mana>(entity), next.mana.reset();
      break;
    case 5:
      world.add(entity, Frozen{}), next.frozen = true;
      break;
    case 6:
      world.remove<Frozen>(entity), next.frozen = false;
      break;
    default:
      if (Health* health = world.edit<Health>(entity)) next.health = health->points = value;
  }
  model.set(entity, thing ? std::optional(next) : std::nullopt, operation == 1 || operation == 7);
}

TEST(EcsModel, AgreesWithANaiveWorld) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    Rng random{seed};
    World world;
    Model model;
    std::vector<Entity> handles;
    world.add_system(Phase::input, "tell", tell);
    for (int tick = 0; tick < 60; ++tick) {
      for (std::uint32_t left = random.below(50); left != 0; --left) operate(world, model, handles, random);
      if (random.chance(0.1F)) detail::storage_of(world).renumber_stamps();
      world.step();
      const Told expected = model.take_news();
      const Told& told = world.singleton<Told>();
      ASSERT_FALSE(told.repeated);
      ASSERT_EQ(told.added, expected.added);
      ASSERT_EQ(told.changed, expected.changed);
      ASSERT_EQ(told.removed, expected.removed);
      ASSERT_EQ(world.size(), model.things.size());
      world.each<Optional<const Health>, Optional<const Mana>, Optional<const Frozen>>(
          [&](Entity entity, const Health* health, const Mana* mana, const Frozen* frozen) {
            const Model::Thing& thing = model.things.at(entity);
            EXPECT_EQ(health != nullptr ? health->points : -1, thing.health.value_or(-1));
            EXPECT_EQ(mana != nullptr ? mana->points : -1, thing.mana.value_or(-1));
            EXPECT_EQ(frozen != nullptr, thing.frozen);
          });
    }
  }
}

}  // namespace
}  // namespace tickhall::test
