#include "collision/box_tree.hpp"

#include <algorithm>
#include <numeric>

namespace tickhall::detail::motion {

Box Box::mapped(const Axes& axes, Vector offset) const {
  const Vector middle = offset + axes * centre();
  const Vector reach = Axes(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])) * half();
  return {middle - reach, middle + reach};
}

/// They are apart if a gap shows across both an axis and the way.
bool Sweep::meets_along_way(const Box& other) const {
  const Vector half_way = way_ / 2.0;
  const Vector span = glm::abs(half_way);
  const Vector reach = box_.half() + other.half();
  const Vector apart = box_.centre() + half_way - other.centre();
  const Vector across{reach.y * span.z + reach.z * span.y, reach.z * span.x + reach.x * span.z,
                      reach.x * span.y + reach.y * span.x};
  return !glm::any(glm::greaterThan(glm::abs(glm::cross(apart, half_way)), across));
}

BoxTree::BoxTree(std::span<const Box> boxes) : leaves_(boxes.size()) {
  std::vector<std::uint32_t> items(boxes.size());
  std::iota(items.begin(), items.end(), 0);
  nodes_.reserve(2 * boxes.size());
  if (!boxes.empty()) build(boxes, items);
}

void BoxTree::build(std::span<const Box> boxes, std::span<std::uint32_t> items) {
  const auto at = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back({boxes[items.front()], at + 1, items.front()});
  if (items.size() == 1) {
    leaves_[items.front()] = at;
    return;
  }
  Box centres{boxes[items.front()].centre(), boxes[items.front()].centre()};
  for (const std::uint32_t item : items) centres = centres.with({boxes[item].centre(), boxes[item].centre()});
  const Vector spread = centres.half();
  const int axis = spread.x >= spread.y && spread.x >= spread.z ? 0 : spread.y >= spread.z ? 1 : 2;
  const std::size_t middle = items.size() / 2;
  std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(middle), {},
                           [&](std::uint32_t item) { return boxes[item].low[axis] + boxes[item].high[axis]; });
  build(boxes, items.first(middle));
  build(boxes, items.subspan(middle));
  nodes_[at] = {nodes_[at + 1].box.with(nodes_[nodes_[at + 1].end].box), static_cast<std::uint32_t>(nodes_.size())};
}

void BoxTree::move(std::uint32_t item, const Box& box) { refit(0, leaves_[item], box); }

void BoxTree::refit(std::uint32_t at, std::uint32_t leaf, const Box& box) {
  if (at == leaf) {
    nodes_[at].box = box;
    return;
  }
  const std::uint32_t second = nodes_[at + 1].end;
  refit(leaf < second ? at + 1 : second, leaf, box);
  nodes_[at].box = nodes_[at + 1].box.with(nodes_[second].box);
}

}  // namespace tickhall::detail::motion
