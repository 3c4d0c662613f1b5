#include "schema/checkpoint.hpp"

#include <array>

#include <grown.hpp>
#include <gtest/gtest.h>
#include <sample.hpp>

#include <tickhall/ecs.hpp>

#include "schema/world_hash.hpp"

namespace tickhall::detail {
namespace {

using sample::Cell;
using sample::Marked;
using sample::Split;
using sample::Tally;

struct Membrane {
  static constexpr Kind tickhall_kind = Kind::state;
  int handle = 0;
};

struct Counted {
  static constexpr Kind tickhall_kind = Kind::resource;
  std::size_t changes = 0;
};

/// Folds whatever a system sees, and the order in which it sees it, into the world.
void fold(Tally& tally, std::uint64_t value) { tally.digest = Rng{tally.digest + value}.next(); }

void notice(Added<Cell, Not<Marked>> added, Changed<Cell> changed, Removed<Cell> removed, Events<Split> splits,
            Tally& tally) {
  for (const auto& [entity, cell] : added) fold(tally, entity.id + 1);
  for (const auto& [entity, cell] : changed) fold(tally, entity.id * 3 + cell.energy);
  for (const auto& [entity, cell] : removed) fold(tally, entity.id * 5 + cell.energy);
  for (const Split& split : splits) fold(tally, split.cell.id * 7 + split.energy);
}

void live(Query<Cell> cells, Commands& commands, Random& random, Emit<Split> emit) {
  if (cells.count() < 40) commands.spawn(Cell{});
  cells.each([&](Entity entity, Cell& cell) {
    switch (random.below(24)) {
      case 0:
        return commands.destroy(entity);
      case 1:
        return emit({commands.spawn(Cell{.parent = entity}), cell.energy});
      case 2:
        return commands.add(entity, Marked{});
      case 3:
        return commands.remove<Marked>(entity);
      case 4:
        return commands.add(entity, Membrane{1});
      case 5:
        cell.energy += cells.contains(cell.parent) ? 1 : 2;
        return;
      default:
        return;
    }
  });
}

void free_membranes(Query<With<Membrane>, Not<Cell>> orphans, Commands& commands) {
  orphans.each([&](Entity entity) { commands.remove<Membrane>(entity); });
}

World culture() {
  World world;
  world.use<sample::SampleSchema>();
  world.add_system(Phase::input, "early", notice);
  world.add_system(Phase::movement, "live", live);
  world.add_system(Phase::physics, "free", free_membranes, {.every = 4});
  world.add_system(Phase::scoring, "slow", notice, {.every = 7});
  world.add_system(Phase::scoring, "resting", notice);
  return world;
}

TEST(Checkpoint, SaveLoadAndStepEqualsJustStepping) {
  World original = culture();
  original.pause_system("resting");
  WorldHasher original_hasher;
  for (int round = 0; round < 30; ++round) {
    World copy = culture();
    WorldHasher copy_hasher;
    const Result<LoadReport> loaded = load_checkpoint(copy, save_checkpoint(original));
    ASSERT_TRUE(loaded) << loaded.error().message;
    EXPECT_TRUE(loaded->dropped.empty());
    for (int tick = 0; tick < 11; ++tick) {
      original.step();
      copy.step();
      ASSERT_EQ(copy.singleton<Tally>().digest, original.singleton<Tally>().digest) << original.tick().value;
      ASSERT_EQ(copy_hasher.hash(copy), original_hasher.hash(original));
    }
  }
}

/// A world whose one system counts the cells that have changed.
template <class AnyCell>
World counting_changes() {
  World world;
  world.add_system(Phase::scoring, "count",
                   [](Changed<AnyCell> changed, Counted& counted) { counted.changes = changed.size(); });
  return world;
}

TEST(Checkpoint, AnUnheardChangeSurvivesAWriteToItsNeighbourAfterLoading) {
  World world = counting_changes<Cell>();
  const std::array cells{world.spawn(Cell{}), world.spawn(Cell{}), world.spawn(Cell{})};
  world.step();
  ++world.edit<Cell>(cells[0])->energy;
  const Bytes saved = save_checkpoint(world);
  World copy = counting_changes<Cell>();
  ASSERT_TRUE(load_checkpoint(copy, saved));
  EXPECT_TRUE(save_checkpoint(copy) == saved);
  ++copy.edit<Cell>(cells[1])->energy;
  copy.step();
  EXPECT_EQ(copy.singleton<Counted>().changes, 2U);
}

TEST(Checkpoint, AnUnheardChangeSurvivesTheMergingOfTwoTables) {
  World world = counting_changes<Cell>();
  const Entity plain = world.spawn(Cell{});
  world.spawn(Cell{}, Marked{});
  world.step();
  ++world.edit<Cell>(plain)->energy;
  World without_marks = counting_changes<grown::Cell>();
  ASSERT_TRUE(load_checkpoint(without_marks, save_checkpoint(world)));
  without_marks.step();
  EXPECT_EQ(without_marks.singleton<Counted>().changes, 1U);
}

TEST(Checkpoint, StoredHandlesKeepTheirMeaning) {
  World world = culture();
  const Entity dead = world.spawn(Cell{});
  world.destroy(dead);
  const Entity parent = world.spawn(Cell{.parent = dead});
  const Entity child = world.spawn(Cell{.parent = parent});
  World copy = culture();
  ASSERT_TRUE(load_checkpoint(copy, save_checkpoint(world)));
  EXPECT_TRUE(copy.alive(copy.get<Cell>(child)->parent));
  EXPECT_FALSE(copy.alive(copy.get<Cell>(parent)->parent));
}

TEST(Checkpoint, StateComesBackEmptyWithARebuildAndNothingIsAddedAgain) {
  const auto make = [] {
    World world;
    world.add_system(Phase::physics, "bodies", [](SystemRun run, Added<Cell> added, Query<Membrane>, Tally& tally) {
      tally.digest = added.size() + (run.rebuild ? 100 : 0);
    });
    return world;
  };
  World world = make();
  const Entity entity = world.spawn(Cell{}, Membrane{9});
  world.step();
  World copy = make();
  ASSERT_TRUE(load_checkpoint(copy, save_checkpoint(world)));
  copy.step();
  EXPECT_EQ(copy.get<Membrane>(entity)->handle, 0);
  EXPECT_EQ(copy.singleton<Tally>().digest, 100U);
}

TEST(Checkpoint, FieldsAreMatchedByName) {
  World old_world;
  const Entity entity =
      old_world.spawn(Cell{.alive = true, .energy = 42, .mood = sample::Mood::angry, .parent = {77}}, Marked{});
  World new_world;
  new_world.use<grown::GrownSchema>();
  const Result<LoadReport> loaded = load_checkpoint(new_world, save_checkpoint(old_world));
  ASSERT_TRUE(loaded) << loaded.error().message;
  EXPECT_EQ(*new_world.get<grown::Cell>(entity), (grown::Cell{rgb(0x102030), {77}, 42, grown::Mood::angry}));
  EXPECT_EQ(loaded->dropped, (std::vector<std::string>{"Cell.alive", "Marked"}));
}

TEST(Checkpoint, DamageIsRefusedOrLeavesAWorldThatSteps) {
  World world = culture();
  for (int tick = 0; tick < 40; ++tick) world.step();
  const Bytes good = save_checkpoint(world);
  Rng random{3};
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    Bytes bad = good;
    bad[random.below(bad.size())] ^= 1U << random.below(7);
    World copy = culture();
    if (load_checkpoint(copy, bad)) {
      copy.step();
    } else {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(WorldHash, SeesEveryValueButNoPadding) {
  World world = culture();
  const Entity entity = world.spawn(Cell{});
  WorldHasher hasher;
  const std::uint64_t before = hasher.hash(world);
  reinterpret_cast<std::byte*>(world.edit<Cell>(entity))[1] ^= std::byte{0x55};
  EXPECT_EQ(hasher.hash(world), before);
  ++world.edit<Cell>(entity)->energy;
  EXPECT_NE(hasher.hash(world), before);
  --world.edit<Cell>(entity)->energy;
  world.singleton<Random>().next();
  EXPECT_NE(hasher.hash(world), before);
}

}  // namespace
}  // namespace tickhall::detail
