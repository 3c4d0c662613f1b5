#include <string>

#include <gtest/gtest.h>

#include <tickhall/behaviour_tree.hpp>

namespace tickhall {
namespace {

/// Tasks write their letters here, and answer what the test has set.
struct Script {
  std::string ran;
  Outcome a = Outcome::success;
  Outcome b = Outcome::success;
  bool alarm = false;
};

using Tree = BehaviourTree<Script>;

class BehaviourTrees : public testing::Test {
 protected:
  Outcome run(const Tree& tree) { return tree.run(state, ++now, script); }

  Tree a = Tree::task([](Script& said) { return said.ran += 'a', said.a; });
  Tree b = Tree::task([](Script& said) { return said.ran += 'b', said.b; });
  Tree alarm = Tree::check([](Script& said) { return said.alarm; });
  Script script;
  Behaviour state;
  Tick now;
};

TEST_F(BehaviourTrees, ASequenceStopsAtTheFirstFailure) {
  EXPECT_EQ(run(Tree::sequence({a, b})), Outcome::success);
  script.a = Outcome::failure;
  EXPECT_EQ(run(Tree::sequence({a, b})), Outcome::failure);
  EXPECT_EQ(script.ran, "aba");
}

TEST_F(BehaviourTrees, ASequenceResumesAtItsRunningChildAndThenStartsOver) {
  const Tree tree = Tree::sequence({a, Tree::sequence({a, b})});
  script.b = Outcome::running;
  EXPECT_EQ(run(tree), Outcome::running);
  script.b = Outcome::success;
  EXPECT_EQ(run(tree), Outcome::success);
  run(tree);
  EXPECT_EQ(script.ran, "aabbaab");
}

TEST_F(BehaviourTrees, ASelectorStopsAtTheFirstChildThatDoesNotFail) {
  EXPECT_EQ(run(Tree::selector({alarm, a, b})), Outcome::success);
  script.a = script.b = Outcome::failure;
  EXPECT_EQ(run(Tree::selector({alarm, a, b})), Outcome::failure);
  EXPECT_EQ(script.ran, "aab");
  EXPECT_EQ(run(Tree()), Outcome::failure);
}

TEST_F(BehaviourTrees, AnEarlierChoiceInterruptsALaterOneWhichThenStartsAfresh) {
  const Tree tree = Tree::selector({alarm, Tree::sequence({a, b})});
  script.b = Outcome::running;
  run(tree);
  run(tree);
  script.alarm = true;
  EXPECT_EQ(run(tree), Outcome::success);
  script.alarm = false;
  run(tree);
  EXPECT_EQ(script.ran, "abbab");
}

TEST_F(BehaviourTrees, InvertSwapsSuccessAndFailureOnly) {
  EXPECT_EQ(run(Tree::invert(a)), Outcome::failure);
  EXPECT_EQ(run(Tree::invert(alarm)), Outcome::success);
  script.a = Outcome::running;
  EXPECT_EQ(run(Tree::invert(a)), Outcome::running);
}

TEST_F(BehaviourTrees, EachCooldownCountsFromItsOwnChildsSuccess) {
  const Tree tree = Tree::selector({Tree::cooldown(4, a), Tree::cooldown(2, b)});
  for (int tick = 0; tick < 6; ++tick) {
    run(tree);
    script.ran += '.';
  }
  EXPECT_EQ(script.ran, "a.b..b.a.b.");
}

TEST_F(BehaviourTrees, AFailureStartsNoCooldown) {
  script.a = Outcome::failure;
  for (int tick = 0; tick < 3; ++tick) run(Tree::cooldown(10, a));
  EXPECT_EQ(script.ran, "aaa");
}

TEST_F(BehaviourTrees, ACopyOfTheStateGoesOnInAnotherCopyOfTheTree) {
  const auto make = [&] { return Tree::sequence({a, Tree::wait(3), b, Tree::wait(1)}); };
  run(make());
  run(make());
  Behaviour saved = state;
  script.ran.clear();
  EXPECT_EQ(make().run(saved, now + 1, script), Outcome::running);
  EXPECT_EQ(script.ran, "");
  EXPECT_EQ(make().run(saved, now + 2, script), Outcome::running);
  EXPECT_EQ(make().run(saved, now + 3, script), Outcome::success);
  EXPECT_EQ(script.ran, "b");
}

TEST_F(BehaviourTrees, StateFromADifferentTreeIsForgotten) {
  run(Tree::sequence({Tree::cooldown(99, a), Tree::wait(99)}));
  EXPECT_EQ(run(Tree::sequence({Tree::cooldown(99, a), b})), Outcome::success);
  EXPECT_EQ(script.ran, "aab");
}

TEST_F(BehaviourTrees, TooManyCooldownsOrNodesAreRefused) {
  Tree cooled = a;
  for (int count = 0; count < 8; ++count) cooled = Tree::cooldown(1, cooled);
  EXPECT_THROW(Tree::cooldown(1, cooled), UsageError);
  Tree wide = a;
  for (int level = 0; level < 9; ++level) wide = Tree::sequence({wide, wide});
  EXPECT_THROW(Tree::sequence({wide, a}), UsageError);
}

}  // namespace
}  // namespace tickhall
