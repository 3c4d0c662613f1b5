#include <gtest/gtest.h>

#include "parts.hpp"

namespace tickhall::test {
namespace {

class Reactive : public testing::Test {
 protected:
  Reactive() { world.add_system(Phase::scoring, "watch", watch_health); }

  /// An entity that the watcher has already seen.
  Entity known(int points) {
    const Entity entity = world.spawn(Health{points});
    step(world);
    return entity;
  }

  World world;
};

TEST_F(Reactive, LaterSystemsSeeAnEventThisTickAndEarlierOnesTheNext) {
  world.add_system(Phase::input, "early",
                   [](Added<Health> added, Log& log) { log.add("early", static_cast<int>(added.size())); });
  world.add_system(Phase::movement, "spawn", [](Commands& commands, const Time& time) {
    if (time.tick == Tick{1}) commands.spawn(Health{1});
  });
  EXPECT_EQ(step(world), "early0 +1");
  EXPECT_EQ(step(world), "early1");
  EXPECT_EQ(step(world), "early0");
}

TEST_F(Reactive, ASystemThatRunsEveryTenthTickMissesNothing) {
  world.remove_system("watch");
  world.add_system(Phase::scoring, "slow", watch_health, {.every = 10});
  const Entity first = world.spawn(Health{1});
  const Entity second = world.spawn(Health{2});
  for (int tick = 1; tick < 10; ++tick) EXPECT_EQ(step(world), "");
  EXPECT_EQ(step(world), "+1 +2");
  world.destroy(first);
  for (int tick = 11; tick < 20; ++tick) {
    if (tick < 14) ++world.edit<Health>(second)->points;
    step(world);
  }
  EXPECT_EQ(step(world), "-1 ~5");
}

TEST_F(Reactive, OnlyTheEntityAndComponentWrittenAreChanged) {
  world.spawn(Health{1}, Mana{});
  world.spawn(Health{2}, Mana{});
  step(world);
  world.each<Health, Mana>([](Health& health, Mana& mana) {
    ++mana.points;
    if (health.points == 2) health.points = 3;
  });
  EXPECT_EQ(step(world), "~3");
}

TEST_F(Reactive, ASystemIsNotWokenByItsOwnWrites) {
  const Entity entity = known(1);
  world.add_system(Phase::input, "double",
                   [](Query<Health> all, Changed<Health> changed, Commands& commands, Log& log) {
                     all.each([&](Entity each, Health& health) {
                       health.points *= 2;
                       commands.add(each, health);
                     });
                     log.add("woken", static_cast<int>(changed.size()));
                   });
  step(world);
  EXPECT_EQ(step(world), "woken0 ~4");
  world.edit<Health>(entity)->points = 50;
  EXPECT_EQ(step(world), "woken1 ~100");
}

TEST_F(Reactive, AddedThenWrittenIsOnlyAddedAndAddedThenRemovedIsNothing) {
  world.edit<Health>(world.spawn(Health{1}))->points = 2;
  world.remove<Health>(world.spawn(Health{3}));
  world.destroy(world.spawn(Health{4}));
  EXPECT_EQ(step(world), "+2");
}

TEST_F(Reactive, RemovedThenAddedAgainIsBoth) {
  const Entity entity = known(1);
  world.remove<Health>(entity);
  world.add(entity, Health{2});
  world.remove<Health>(entity);
  world.add(entity, Health{3});
  EXPECT_EQ(step(world), "-1 +3");
  EXPECT_EQ(world.get<Health>(entity)->points, 3);
}

TEST_F(Reactive, EveryListenerReadsTheDestroyedEntitysOwnValues) {
  world.add_system(Phase::input, "slow",
                   [](Removed<Mana> removed, Log& log) {
                     for (const auto& [entity, mana] : removed) log.add("mana", mana.points);
                   },
                   {.every = 2});
  const Entity entity = world.spawn(Health{1}, Mana{2});
  step(world);
  step(world);
  world.destroy(entity);
  ASSERT_EQ(world.spawn(Health{8}, Mana{9}).index(), entity.index());
  EXPECT_EQ(step(world), "-1 +8");
  EXPECT_EQ(step(world), "mana2");
}

TEST_F(Reactive, ANotTermAddsAndRemoves) {
  const Entity entity = known(1);
  world.add_system(Phase::input, "warm",
                   [](Added<Health, Not<Frozen>> thawed, Removed<Health, Not<Frozen>> froze, Log& log) {
                     for (const auto& [which, health] : thawed) log.add("thawed", health.points);
                     for (const auto& [which, health] : froze) log.add("froze", health.points);
                   });
  step(world);
  world.add(entity, Frozen{});
  EXPECT_EQ(step(world), "froze1");
  world.remove<Frozen>(entity);
  EXPECT_EQ(step(world), "thawed1");
}

TEST_F(Reactive, ChangesSurviveTheStampsWrapping) {
  const Entity written = known(1);
  known(2);
  for (int round = 0; round < 5; ++round) {
    detail::storage_of(world).skip_stamps((1U << 31) - 100);
    step(world);
    world.edit<Health>(written)->points = round;
    detail::storage_of(world).skip_stamps(200);
    EXPECT_EQ(step(world), "~" + std::to_string(round));
    EXPECT_EQ(step(world), "");
  }
}

TEST(Throwing, WhatACallbackWroteBeforeItThrewCountsAsChanged) {
  World world;
  world.add_system(Phase::input, "watch", watch_health);
  world.spawn(Health{1});
  world.spawn(Health{2});
  step(world);
  EXPECT_THROW(
      world.each<Health>([](Health& health) { health.points == 1 ? health.points = 7 : throw UsageError("no"); }),
      UsageError);
  EXPECT_EQ(step(world), "~7");
}

}  // namespace
}  // namespace tickhall::test
