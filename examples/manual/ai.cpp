// The code of docs/ai.md, and tests that run it.
#include <gtest/gtest.h>

#include <tickhall/behaviour_tree.hpp>
#include <tickhall/flow_field.hpp>
#include <tickhall/testkit.hpp>

using namespace tickhall;

namespace manual::ai {
namespace {

struct Sentry {
  Blackboard& board;
  Velocity& velocity;
};
using Tree = BehaviourTree<Sentry>;

struct SentryMind {
  static constexpr Kind tickhall_kind = Kind::resource;
  Tree tree;
};

bool has_target(Sentry& sentry) { return static_cast<bool>(sentry.board.target); }
Outcome jump(Sentry& sentry) {
  sentry.velocity.y = 5;
  return Outcome::success;
}

void think(Query<Behaviour, Blackboard, Velocity> sentries, const SentryMind& mind, const Time& time) {
  sentries.each([&](Behaviour& behaviour, Blackboard& board, Velocity& velocity) {
    Sentry sentry{board, velocity};
    mind.tree.run(behaviour, time.tick, sentry);
  });
}

void set_up(Game& game) {
  const Time& time = game.world().singleton<Time>();
  game.world().singleton<SentryMind>().tree =
      Tree::sequence({Tree::check(has_target), Tree::cooldown(time.ticks(4), Tree::task(jump))});
  game.add_system(Phase::movement, "think", think);
}

TEST(Ai, ASentryWithATargetJumpsOnceInFourSeconds) {
  TestMatch match({"sentries", set_up});
  const Entity sentry =
      match.world().spawn(Behaviour{}, Blackboard{.target = match.world().spawn(Position{})}, Velocity{});
  const auto jumped = [&] { return std::exchange(match.world().edit<Velocity>(sentry)->y, 0) > 0; };
  EXPECT_TRUE(match.step_until(jumped, 1));
  EXPECT_FALSE(match.step_until(jumped, 230));
  EXPECT_TRUE(match.step_until(jumped, 20));
}

TEST(Ai, AWalkerFollowsTheFieldToItsGoal) {
  FlowField field(Grid{.columns = 20, .rows = 12, .cell_size = 1.5F});  // Or level.grid().
  field.set_cost({4, 7}, FlowField::blocked);
  field.set_cost({5, 7}, 3);  // Mud: as dear as three plain cells.
  const Cell goal{10, 6};
  field.solve({&goal, 1});

  Position walker = Position::of(field.grid().centre({2, 7}));
  for (int step = 0; step < 200; ++step) walker += field.direction(walker) * 0.1F;

  EXPECT_EQ(field.grid().cell_at(walker), goal);
}

}  // namespace
}  // namespace manual::ai
