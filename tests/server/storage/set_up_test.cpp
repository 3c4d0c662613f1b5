// Edits of a set-up reach a match that is resumed, and what play has changed stays.
#include <gtest/gtest.h>

#include "storage/set_up/edits.hpp"

namespace tickhall::detail {
namespace {

class SetUpEditing : public testing::Test {
 protected:
  using Spawning = void (*)(Game&);

  /// Resumes the match, if there is one, under this set-up.
  World& resume_with(Spawning set_up) {
    std::unique_ptr<Simulation> next = *Simulation::create({"yard", set_up}, {});
    if (match) {
      const EditedMatch edited = *load_with_edits(*next, match->save(), origin);
      origin = edited.origin;
      edits = edited.edits;
    } else {
      origin = origin_of(*next);
    }
    match = std::move(next);
    match->step({});
    return match->world();
  }

  Entity at(float x) const {
    return match->world().query<const Position>().find([&](const Position& place) { return place.x == x; });
  }

  std::unique_ptr<Simulation> match;
  std::shared_ptr<const MatchOrigin> origin;
  SetUpEdits edits;
};

void plain_yard(Game& game) {
  for (const float x : {1.0F, 2.0F, 3.0F}) game.world().spawn(Position{x, 0, 0}, Solid{});
  game.world().spawn(Position{10, 0, 0}, Shape{.colour = rgb(0x111111)});
}

TEST_F(SetUpEditing, AMovedWallKeepsItsIdAndAnUneditedSetUpChangesNothing) {
  resume_with(plain_yard);
  const Entity wall = at(2);
  const auto first = origin;
  resume_with(plain_yard);
  EXPECT_EQ(origin, first);
  resume_with([](Game& game) {
    plain_yard(game);
    game.world().edit<Position>(Entity{2})->x = 7;
  });
  EXPECT_EQ(at(7), wall);
  EXPECT_FALSE(at(2));
  EXPECT_EQ(edits.changed, 1);
}

TEST_F(SetUpEditing, WhatPlayHasChangedOrDestroyedStays) {
  World& before = resume_with(plain_yard);
  const Entity crate = at(10);
  before.edit<Position>(crate)->z = 5;
  before.edit<Shape>(crate)->finish = Finish::neon;
  before.destroy(at(3));
  const Entity dropped = before.spawn(Position{20, 0, 0});

  const World& world = resume_with([](Game& game) {
    for (const float x : {1.0F, 2.0F, 4.0F}) game.world().spawn(Position{x, 0, 0}, Solid{});
    game.world().spawn(Position{11, 0, 0}, Shape{.colour = rgb(0x222222), .finish = Finish::flat});
  });
  EXPECT_EQ(*world.get<Position>(crate), (Position{10, 0, 5}));
  EXPECT_EQ(*world.get<Shape>(crate), (Shape{.colour = rgb(0x222222), .finish = Finish::neon}));
  EXPECT_FALSE(at(4));
  EXPECT_EQ(at(20), dropped);
}

TEST_F(SetUpEditing, ARowThatIsShiftedByItsSpacingMovesAsAWhole) {
  World& world = resume_with(plain_yard);
  world.destroy(at(1));
  resume_with([](Game& game) {
    plain_yard(game);
    game.world().each<Position, With<Solid>>([](Position& place) { ++place.x; });
  });
  EXPECT_TRUE(!at(2) && at(3) && at(4));
}

void yard_with_a_lamp(Game& game) {
  const Entity post = game.world().spawn(Position{-1, 0, 0}, Camera{});
  plain_yard(game);
  game.world().spawn(Attached{post}, Glow{});
}

TEST_F(SetUpEditing, EntitiesComeAndGoThoughEveryLaterIdShifts) {
  const Entity dropped = resume_with(plain_yard).spawn(Position{20, 0, 0});
  const Entity wall = at(1);
  const World& lit = resume_with(yard_with_a_lamp);
  EXPECT_EQ(std::tuple(edits.spawned, edits.removed, edits.changed), std::tuple(2, 0, 0));
  EXPECT_EQ(lit.get<Attached>(lit.query<const Attached>().first())->parent, at(-1));

  const World& recoloured = resume_with([](Game& game) {
    yard_with_a_lamp(game);
    game.world().add(Entity{2}, Glow{3});
    game.world().remove<Solid>(Entity{3});
    game.world().singleton<SpectatorView>().radius = 9;
  });
  EXPECT_EQ(recoloured.get<Glow>(wall)->radius, 3);
  EXPECT_FALSE(recoloured.has<Solid>(at(2)));
  EXPECT_EQ(recoloured.singleton<SpectatorView>().radius, 9);

  EXPECT_EQ(resume_with(plain_yard).size(), 5U);
  EXPECT_EQ(std::pair(at(1), at(20)), std::pair(wall, dropped));
}

TEST_F(SetUpEditing, ASaveWithoutItsSetUpResumesAsItWasAndTakesLaterEdits) {
  resume_with(plain_yard);
  origin = nullptr;
  const auto moved = [](Game& game) {
    plain_yard(game);
    game.world().edit<Position>(Entity{1})->x = 6;
  };
  resume_with(moved);
  EXPECT_TRUE(at(1));
  resume_with([](Game& game) {
    plain_yard(game);
    game.world().edit<Position>(Entity{2})->x = 7;
  });
  EXPECT_TRUE(at(7));
}

}  // namespace
}  // namespace tickhall::detail
