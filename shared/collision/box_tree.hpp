// Finds which of many boxes lie along a way.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collision/maths.hpp"

namespace tickhall::detail::motion {

struct Box {
  Vector low{0};
  Vector high{0};

  Vector centre() const { return (low + high) / 2.0; }
  Vector half() const { return (high - low) / 2.0; }
  Box with(const Box& other) const { return {glm::min(low, other.low), glm::max(high, other.high)}; }
  Box widened(double metres) const { return {low - metres, high + metres}; }
  /// One that holds this after `axes` and then `offset` have been applied to it.
  Box mapped(const Axes& axes, Vector offset) const;

  friend bool operator==(const Box&, const Box&) = default;
};

/// The space that a box passes through.
class Sweep {
 public:
  explicit Sweep(const Box& box, Vector way = Vector(0))
      : box_(box),
        way_(way),
        all_(box.with({box.low + way, box.high + way})),
        slender_(glm::dot(way, way) > 4 * glm::dot(box.half(), box.half())) {}

  bool meets(const Box& other) const {
    return all_.low.x <= other.high.x && other.low.x <= all_.high.x && all_.low.z <= other.high.z &&
           other.low.z <= all_.high.z && all_.low.y <= other.high.y && other.low.y <= all_.high.y &&
           (!slender_ || meets_along_way(other));
  }
  Sweep mapped(const Axes& axes, Vector offset) const { return Sweep(box_.mapped(axes, offset), axes * way_); }

 private:
  bool meets_along_way(const Box& other) const;

  Box box_;
  Vector way_;
  Box all_;
  /// Then most of `all_` is empty.
  bool slender_;
};

class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(std::span<const Box> boxes);

  /// Cheap, but searches slow down as boxes stray from where the tree was made.
  void move(std::uint32_t item, const Box& box);

  Box bounds() const { return nodes_.empty() ? Box{} : nodes_.front().box; }

  /// Calls `visit(item)`, in an order on which no result may depend.
  template <class Visit>
  void each_along(const Sweep& sweep, Visit visit) const {
    for (std::uint32_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      const bool met = sweep.meets(node.box);
      if (met && node.end == at + 1) visit(node.item);
      at = met ? at + 1 : node.end;
    }
  }

 private:
  /// A node is followed by its two subtrees, up to `end`.
  struct Node {
    Box box;
    std::uint32_t end = 0;
    std::uint32_t item = 0;
  };

  void build(std::span<const Box> boxes, std::span<std::uint32_t> items);
  void refit(std::uint32_t at, std::uint32_t leaf, const Box& box);

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> leaves_;  ///< By item.
};

}  // namespace tickhall::detail::motion
