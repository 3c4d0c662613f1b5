// Path finding for crowds: one search from the goals tells everyone, wherever they stand, which way to go.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <tickhall/grid.hpp>

namespace tickhall {

/// It depends only on its costs and goals, so keep it in a resource and make it again on `SystemRun::rebuild`.
class FlowField {
 public:
  static constexpr std::uint8_t blocked = 0;
  static constexpr int max_side = 1024;

  FlowField() = default;

  /// Every cell costs 1. Throws UsageError for a side over `max_side` or a cell size that is not positive.
  explicit FlowField(const Grid& grid);

  const Grid& grid() const { return grid_; }

  /// Crossing the cell counts as this many plain ones. Cells off the grid are, and stay, `blocked`.
  void set_cost(Cell cell, std::uint8_t cost);
  std::uint8_t cost(Cell cell) const { return grid_.contains(cell) ? costs_[grid_.index(cell)] : blocked; }

  /// Finds each cell's cheapest way to any goal, in eight directions but never past a blocked corner. A goal may
  /// itself be blocked, like a building. Once warm, it allocates nothing.
  void solve(std::span<const Cell> goals);

  /// The cost of that way in metres of plain ground, or nothing if there is none.
  std::optional<float> distance(Cell cell) const;

  /// The level unit vector to follow from `point`. It leads out of a blocked cell, and to the centre of a goal. It is
  /// zero there, and where there is no way.
  Vec3 direction(Vec3 point) const;

  /// Whether the straight line meets no blocked cell. The cells of its two ends do not count.
  bool in_sight(Vec3 from, Vec3 to) const;

 private:
  std::uint32_t total(Cell cell) const;
  bool cuts_corner(Cell from, Cell to) const;

  Grid grid_;
  std::vector<std::uint8_t> costs_;
  std::vector<std::uint32_t> totals_;
  std::vector<std::uint64_t> frontier_;  ///< A heap of totals, each with its cell's index in the low half.
};

}  // namespace tickhall
