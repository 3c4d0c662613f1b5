// Behaviour trees. A tree is fixed and shared; each character's place in it is a saved Behaviour component.
//
//   using Tree = BehaviourTree<Archer>;
//   const Tree tree = Tree::selector({Tree::sequence({Tree::check(sees_prey), Tree::cooldown(240, Tree::task(shoot))}),
//                                     Tree::task(advance)});
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <vector>

#include <tickhall/ai.hpp>

namespace tickhall {

enum class Outcome : std::uint8_t { success, failure, running };

namespace detail {

/// A tree without its tasks, which it knows by their order.
class TreeShape {
 public:
  enum class Type : std::uint8_t { task, wait, sequence, selector, invert, cooldown };

  explicit TreeShape(Type root, std::uint32_t ticks = 0);

  /// Appends a child to the root.
  void adopt(const TreeShape& child);
  Outcome run(Behaviour& state, Tick now, const std::function<Outcome(std::size_t)>& run_task) const;

 private:
  /// Each is followed by its descendants.
  struct Node {
    Type type = Type::task;
    std::uint32_t ticks = 0;
    std::size_t end = 0;   ///< The first node that is no descendant.
    std::size_t slot = 0;  ///< Which task, or which cooldown, it is.
  };
  class Pass;

  void number_slots();

  std::vector<Node> nodes_;
  std::size_t cooldowns_ = 0;
  std::uint32_t hash_ = 0;
};

}  // namespace detail

/// `Context` is whatever the tasks need: the character, its Blackboard, queries, Commands. A tree has at most 1,024
/// nodes, of which 8 are cooldowns; more is a UsageError.
template <class Context>
class BehaviourTree {
 public:
  /// A tree that always fails.
  BehaviourTree() = default;

  static BehaviourTree task(Outcome (*act)(Context&)) { return BehaviourTree(Task{.act = act}); }

  /// A task that succeeds or fails at once.
  static BehaviourTree check(bool (*holds)(Context&)) { return BehaviourTree(Task{.holds = holds}); }

  /// Runs for that many ticks, then succeeds.
  static BehaviourTree wait(std::uint32_t ticks) { return {Type::wait, {}, ticks}; }

  /// Goes through its children until one does not succeed. It resumes at a running child, without the earlier ones.
  static BehaviourTree sequence(std::initializer_list<BehaviourTree> children) { return {Type::sequence, children}; }

  /// Goes through its children until one does not fail. It starts from the first in every tick, so an earlier child
  /// interrupts a running later one, which then starts afresh.
  static BehaviourTree selector(std::initializer_list<BehaviourTree> children) { return {Type::selector, children}; }

  /// Swaps success and failure.
  static BehaviourTree invert(const BehaviourTree& child) { return {Type::invert, {child}}; }

  /// Once the child has succeeded, fails without running it until that many ticks later.
  static BehaviourTree cooldown(std::uint32_t ticks, const BehaviourTree& child) {
    return {Type::cooldown, {child}, ticks};
  }

  /// One character's turn in the tick `now`.
  Outcome run(Behaviour& state, Tick now, Context& context) const {
    return shape_.run(state, now, [&](std::size_t slot) {
      const Task& due = tasks_[slot];
      if (due.act != nullptr) return due.act(context);
      return due.holds(context) ? Outcome::success : Outcome::failure;
    });
  }

 private:
  using Type = detail::TreeShape::Type;

  struct Task {
    Outcome (*act)(Context&) = nullptr;
    bool (*holds)(Context&) = nullptr;
  };

  explicit BehaviourTree(Task only) : shape_(Type::task), tasks_{only} {}
  BehaviourTree(Type root, std::initializer_list<BehaviourTree> children, std::uint32_t ticks = 0)
      : shape_(root, ticks) {
    for (const BehaviourTree& child : children) {
      shape_.adopt(child.shape_);
      tasks_.insert(tasks_.end(), child.tasks_.begin(), child.tasks_.end());
    }
  }

  detail::TreeShape shape_{Type::selector};
  std::vector<Task> tasks_;
};

}  // namespace tickhall
