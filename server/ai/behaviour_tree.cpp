#include <tickhall/behaviour_tree.hpp>

namespace tickhall::detail {

/// One walk from the root. A running node ends the walk, so at most one leaf is running, and its number is all that
/// sequences need in order to resume.
class TreeShape::Pass {
 public:
  Pass(const TreeShape& shape, Behaviour& state, Tick now, const std::function<Outcome(std::size_t)>& run_task)
      : nodes_(shape.nodes_),
        state_(state),
        now_(now),
        run_task_(run_task),
        resumed_(std::exchange(state.running, 0)) {}

  Outcome visit(std::size_t index) {
    const Node& node = nodes_[index];
    switch (node.type) {
      case Type::task:
        return leaf(index, run_task_(node.slot));
      case Type::wait:
        return leaf(index, now_ - since(index) >= node.ticks ? Outcome::success : Outcome::running);
      case Type::sequence:
        return children(index, child_to_resume(index), Outcome::success);
      case Type::selector:
        return children(index, index + 1, Outcome::failure);
      case Type::invert:
        return inverted(visit(index + 1));
      case Type::cooldown:
        break;
    }
    if (now_ < state_.cooldowns[node.slot]) return Outcome::failure;
    const Outcome outcome = visit(index + 1);
    if (outcome == Outcome::success) state_.cooldowns[node.slot] = now_ + node.ticks;
    return outcome;
  }

 private:
  static Outcome inverted(Outcome outcome) {
    if (outcome == Outcome::running) return outcome;
    return outcome == Outcome::success ? Outcome::failure : Outcome::success;
  }

  Tick since(std::size_t index) const { return resumed_ == index + 1 ? state_.running_since : now_; }

  Outcome leaf(std::size_t index, Outcome outcome) {
    if (outcome == Outcome::running) {
      state_.running_since = since(index);
      state_.running = static_cast<std::uint16_t>(index + 1);
    }
    return outcome;
  }

  std::size_t child_to_resume(std::size_t parent) const {
    for (std::size_t child = parent + 1; child < nodes_[parent].end; child = nodes_[child].end) {
      if (resumed_ > child && resumed_ <= nodes_[child].end) return child;
    }
    return parent + 1;
  }

  Outcome children(std::size_t parent, std::size_t first, Outcome goes_on) {
    for (std::size_t child = first; child < nodes_[parent].end; child = nodes_[child].end) {
      if (const Outcome outcome = visit(child); outcome != goes_on) return outcome;
    }
    return goes_on;
  }

  const std::vector<Node>& nodes_;
  Behaviour& state_;
  Tick now_;
  const std::function<Outcome(std::size_t)>& run_task_;
  std::size_t resumed_;
};

TreeShape::TreeShape(Type root, std::uint32_t ticks) : nodes_{{.type = root, .ticks = ticks, .end = 1}} {
  number_slots();
}

void TreeShape::adopt(const TreeShape& child) {
  const std::size_t start = nodes_.size();
  if (start + child.nodes_.size() > 1024) throw UsageError("a behaviour tree has at most 1024 nodes: split it");
  for (Node node : child.nodes_) {
    node.end += start;
    nodes_.push_back(node);
  }
  nodes_.front().end = nodes_.size();
  number_slots();
}

void TreeShape::number_slots() {
  std::size_t tasks = 0;
  cooldowns_ = 0;
  hash_ = 1;
  for (Node& node : nodes_) {
    if (node.type == Type::task) node.slot = tasks++;
    if (node.type == Type::cooldown) node.slot = cooldowns_++;
    hash_ = (hash_ ^ static_cast<std::uint32_t>(node.end << 3 | static_cast<std::size_t>(node.type))) * 0x01000193U;
  }
  if (cooldowns_ > decltype(Behaviour::cooldowns)::capacity())
    throw UsageError("a behaviour tree has at most 8 cooldowns: keep further timers on the blackboard");
}

Outcome TreeShape::run(Behaviour& state, Tick now, const std::function<Outcome(std::size_t)>& run_task) const {
  if (state.tree != hash_) state = {.tree = hash_};
  state.cooldowns.resize(cooldowns_);
  return Pass(*this, state, now, run_task).visit(0);
}

}  // namespace tickhall::detail
