#include <gtest/gtest.h>

#include "parts.hpp"

namespace tickhall::test {
namespace {

TEST(Queries, TermsAreRequiredOptionalOrExcluded) {
  World world;
  world.add_system(Phase::input, "list",
                   [](Query<const Health, Optional<const Mana>, Not<Frozen>> warm, Query<Frozen> frozen, Log& log) {
                     warm.each([&](const Health& health, const Mana* mana) {
                       log.add("", health.points + (mana != nullptr ? mana->points : 0));
                     });
                     log.add("frozen", static_cast<int>(frozen.count()));
                   });
  world.spawn(Health{1});
  world.spawn(Health{20}, Mana{2});
  world.spawn(Health{3}, Frozen{});
  world.spawn(Mana{4});
  EXPECT_EQ(step(world), "1 22 frozen1");
}

TEST(Queries, SpansAreWholeColumnsAndWritingThemIsAChange) {
  World world;
  for (int points = 0; points < 3; ++points) world.spawn(Health{points}, Mana{10});
  world.add_system(Phase::movement, "heal", [](Query<Health, const Mana> query) {
    query.each_span([](std::span<Health> health, std::span<const Mana> mana) {
      for (std::size_t row = 0; row < health.size(); ++row) health[row].points += mana[row].points;
    });
  });
  world.add_system(Phase::scoring, "watch", watch_health);
  EXPECT_EQ(step(world), "+10 +11 +12");
  EXPECT_EQ(step(world), "~20 ~21 ~22");
}

TEST(Queries, FindGivesTheFirstMatchAndChangesNothing) {
  World world;
  world.add_system(Phase::scoring, "watch", watch_health);
  world.spawn(Health{1});
  const Entity plain = world.spawn(Health{2});
  const Entity mage = world.spawn(Health{2}, Mana{7});
  step(world);
  const auto query = world.query<Health, Optional<Mana>>();
  EXPECT_EQ(query.find([](const Health& health, const Mana*) { return health.points == 2; }), plain);
  EXPECT_EQ(query.find([](const Health&, const Mana* mana) { return mana; }), mage);
  EXPECT_EQ(query.find([&](Entity entity, const Health&, const Mana*) { return entity > mage; }), Entity{});
  EXPECT_EQ(step(world), "");
}

TEST(Queries, AQueryAnswersOnlyForEntitiesThatMatchIt) {
  World world;
  const Entity warm = world.spawn(Health{1});
  const Entity frozen = world.spawn(Health{2}, Frozen{});
  const auto query = world.query<Health, Not<Frozen>>();
  EXPECT_EQ(query.first(), warm);
  EXPECT_EQ(query.get<Health>(warm)->points, 1);
  EXPECT_EQ(query.get<Health>(frozen), nullptr);
  EXPECT_EQ(query.edit<Health>(frozen), nullptr);
}

TEST(Queries, EachOfVisitsTheListedEntitiesThatMatchInOrder) {
  World world;
  world.add_system(Phase::scoring, "watch", watch_health);
  std::vector<Entity> listed(70, world.spawn(Health{0}, Frozen{}));
  listed[69] = world.spawn(Health{1});
  listed[2] = world.spawn(Health{2}, Mana{});
  world.spawn(Health{3});
  world.destroy(listed[40] = world.spawn(Health{4}));
  step(world);
  int next = 10;
  world.query<Health, Not<Frozen>>().each_of(listed, [&](Health& health) { health.points = next++; });
  EXPECT_EQ(step(world), "~11 ~10");
}

template <std::size_t Bytes>
void expect_only_written_rows_to_change() {
  struct Sized {
    std::uint8_t bytes[Bytes]{};
  };
  World world;
  for (int points = 0; points < 300; ++points) world.spawn(Sized{}, Health{points});
  world.add_system(Phase::input, "list", [](Changed<Sized> changed, Query<const Health> all, Log& log) {
    for (const auto& [entity, sized] : changed) log.add("", all.template get<Health>(entity)->points);
  });
  step(world);
  Log expected;
  world.each<Sized, const Health>([&](Sized& sized, const Health& health) {
    if (health.points % 7 != 0 && (health.points < 120 || health.points > 170)) return;
    ++sized.bytes[health.points % Bytes];
    expected.add("", health.points);
  });
  EXPECT_EQ(step(world), expected.text) << Bytes;
}

TEST(Queries, AWriteToAnyByteOfAComponentOfAnySizeIsNoticed) {
  expect_only_written_rows_to_change<3>();
  expect_only_written_rows_to_change<4>();
  expect_only_written_rows_to_change<8>();
  expect_only_written_rows_to_change<12>();
  expect_only_written_rows_to_change<16>();
  expect_only_written_rows_to_change<100>();
  expect_only_written_rows_to_change<600>();
}

struct Handle {
  static constexpr Kind tickhall_kind = Kind::state;
  int file = 0;
};

TEST(Queries, NoQueryYieldsADeadEntity) {
  World world;
  const Entity living = world.spawn();
  world.destroy(world.spawn(Health{}));
  world.destroy(world.spawn(Health{}, Handle{}));
  std::vector<Entity> seen;
  world.each<Not<Frozen>>([&](Entity entity) { seen.push_back(entity); });
  EXPECT_EQ(seen, std::vector{living});
  EXPECT_EQ(world.count<Optional<Handle>>(), 1U);
}

TEST(Queries, AStateComponentOutlivesItsEntityUntilRemoved) {
  World world;
  const Entity entity = world.spawn(Health{}, Handle{7});
  world.destroy(entity);
  world.add(entity, Mana{});
  EXPECT_FALSE(world.alive(entity));
  EXPECT_EQ(world.count<Health>() + world.count<Mana>(), 0U);
  EXPECT_NE(world.spawn().index(), entity.index());
  world.add_system(Phase::physics, "free", [](Query<const Handle, Not<Health>> orphans, Commands& commands, Log& log) {
    orphans.each([&](Entity orphan, const Handle& handle) {
      log.add("close", handle.file);
      commands.remove<Handle>(orphan);
    });
  });
  EXPECT_EQ(step(world), "close7");
  EXPECT_EQ(step(world), "");
  EXPECT_EQ(world.spawn().index(), entity.index());
}

TEST(Queries, CommandsApplyInOrderWhenTheSystemEnds) {
  World world;
  const Entity doomed = world.spawn(Health{1});
  world.add_system(Phase::input, "replace", [](Query<const Health> query, Commands& commands, Log& log) {
    query.each([&](Entity entity, const Health& health) {
      const Entity child = commands.spawn(Health{health.points + 1}, Frozen{});
      commands.add(child, Mana{1});
      commands.remove<Mana, Frozen>(child);
      commands.add(child, Mana{2});
      commands.destroy(entity);
      commands.add(entity, Mana{3});
    });
    log.add("during", static_cast<int>(query.count()));
  });
  world.add_system(Phase::input, "after", [](Query<const Health, const Mana, Not<Frozen>> query, Log& log) {
    query.each([&](const Health& health, const Mana& mana) { log.add("after", health.points * 10 + mana.points); });
  });
  EXPECT_EQ(step(world), "during1 after22");
  EXPECT_FALSE(world.alive(doomed));
  EXPECT_EQ(world.size(), 1U);
}

TEST(Queries, ChangingTheWorldInsideEachIsRefused) {
  World world;
  world.spawn(Health{});
  const std::string error =
      usage_error_of([&] { world.each<Health>([&](Entity entity, Health&) { world.destroy(entity); }); });
  EXPECT_TRUE(error.ends_with("use Commands")) << error;
  EXPECT_EQ(world.size(), 1U);
}

}  // namespace
}  // namespace tickhall::test
