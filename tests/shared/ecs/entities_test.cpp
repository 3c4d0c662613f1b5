#include <set>
#include <thread>

#include <gtest/gtest.h>

#include "parts.hpp"
#include "support/allocation_counter.hpp"

namespace tickhall::test {
namespace {

TEST(Entities, SpawnGivesDefaultsAlsoInReusedStorage) {
  World world;
  world.destroy(world.spawn(Health{99}, Mana{98}));
  const Entity entity = world.spawn(Health{}, Mana{7});
  EXPECT_EQ(world.get<Health>(entity)->points, 10);
  EXPECT_EQ(world.get<Mana>(entity)->points, 7);
}

TEST(Entities, ComponentsComeAndGoAndTagsTakeNoStorage) {
  World world;
  const Entity entity = world.spawn(Health{3});
  world.add(entity, Frozen{}, Mana{4});
  EXPECT_TRUE(world.has<Frozen>(entity));
  EXPECT_EQ(detail::storage_of(world).find(entity)->table->columns.size(), 2U);
  world.remove<Health, Frozen>(entity);
  EXPECT_FALSE(world.has<Frozen>(entity));
  EXPECT_EQ(world.get<Health>(entity), nullptr);
  EXPECT_EQ(world.get<Mana>(entity)->points, 4);
}

TEST(Entities, AddingAgainReplacesAndRemovingAgainDoesNothing) {
  World world;
  world.add_system(Phase::input, "watch", watch_health);
  const Entity entity = world.spawn(Health{1});
  step(world);
  world.add(entity, Health{2});
  world.remove<Mana>(entity);
  EXPECT_EQ(step(world), "~2");
  world.destroy(entity);
  const Entity successor = world.spawn(Mana{});
  world.destroy(entity);
  EXPECT_EQ(step(world), "-2");
  EXPECT_TRUE(world.alive(successor));
}

TEST(Entities, AHandleNeverComesBack) {
  World world;
  std::set<Entity> handles;
  for (int round = 0; round < 1000; ++round) {
    const Entity entity = world.spawn(Health{});
    EXPECT_EQ(entity.index(), 1U);
    EXPECT_TRUE(handles.insert(entity).second);
    world.destroy(entity);
  }
  world.spawn(Health{});
  for (const Entity old : handles) EXPECT_FALSE(world.alive(old));
  EXPECT_FALSE(world.alive(Entity{}));
}

TEST(Entities, ASlotIsRetiredAfterItsLastGeneration) {
  World world;
  detail::storage_of(world).reset(std::vector<std::uint32_t>{0, Entity::max_generation}, std::vector<std::uint32_t>{1});
  const Entity last = world.spawn();
  EXPECT_LT(last.id, std::uint64_t{1} << 53);
  world.destroy(last);
  EXPECT_EQ(world.spawn().index(), 2U);
  EXPECT_FALSE(world.alive(last));
}

TEST(Entities, WorldsShareNothing) {
  const auto count_to = [](int ticks, std::size_t& length) {
    World world;
    world.add_system(Phase::input, "count", [](Log& log, Commands& commands) {
      log.text += 'x';
      commands.spawn(Health{}, Frozen{});
    });
    for (int tick = 0; tick < ticks; ++tick) world.step();
    length = world.singleton<Log>().text.size() + world.size();
  };
  std::size_t first = 0;
  std::size_t second = 0;
  std::thread other(count_to, 300, std::ref(first));
  count_to(500, second);
  other.join();
  EXPECT_EQ(first, 600U);
  EXPECT_EQ(second, 1000U);
}

TEST(Entities, AWarmTickOfSpawningAndDestroyingAllocatesNothing) {
  struct Spark {
    int age = 0;
  };
  struct Popped {
    int age = 0;
  };
  World world;
  world.add_system(Phase::input, "churn", [](Query<Spark> sparks, Commands& commands) {
    sparks.each([&](Entity entity, Spark& spark) {
      if (++spark.age == 3) commands.add(entity, Popped{});
      if (spark.age == 6) commands.destroy(entity);
    });
    for (int count = 0; count < 500; ++count) commands.spawn(Spark{});
  });
  world.add_system(Phase::scoring, "listen", [](Added<Spark>, Changed<Spark>, Removed<Spark>) {});
  const std::size_t cold = allocations_on_this_thread();
  for (int tick = 0; tick < 20; ++tick) world.step();
  const std::size_t warm = allocations_on_this_thread();
  for (int tick = 0; tick < 20; ++tick) world.step();
  EXPECT_GT(warm, cold);
  EXPECT_EQ(allocations_on_this_thread(), warm);
  EXPECT_EQ(world.size(), 3000U);
}

TEST(Entities, ComponentsThatOwnMemoryAreMovedAndFreed) {
  struct Owner {
    std::shared_ptr<int> shared;
  };
  const auto shared = std::make_shared<int>(7);
  {
    World world;
    std::vector<Entity> entities(40);
    for (Entity& entity : entities) entity = world.spawn(Owner{shared});
    world.add(entities[3], Frozen{});
    world.add(entities[4], Owner{});
    world.destroy(entities[0]);
    world.remove<Owner>(entities[1]);
    EXPECT_EQ(shared.use_count(), 38);
    EXPECT_EQ(world.get<Owner>(entities[3])->shared, shared);
  }
  EXPECT_EQ(shared.use_count(), 1);
}

}  // namespace
}  // namespace tickhall::test
