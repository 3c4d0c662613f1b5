#include <algorithm>
#include <array>
#include <functional>
#include <limits>

#include <tickhall/error.hpp>
#include <tickhall/flow_field.hpp>

namespace tickhall {
namespace {

// Whole numbers keep ties exact. The dearest way over the largest grid, 2^20 cells at 255 * 14, fits 32 bits.
constexpr std::uint32_t straight_step = 10;
constexpr std::uint32_t diagonal_step = 14;
constexpr std::uint32_t no_way = std::numeric_limits<std::uint32_t>::max();

std::array<Cell, 8> neighbours(Cell cell) {
  const auto [x, z] = cell;
  return {
      {{x + 1, z}, {x - 1, z}, {x, z + 1}, {x, z - 1}, {x + 1, z + 1}, {x - 1, z + 1}, {x + 1, z - 1}, {x - 1, z - 1}}};
}

bool diagonal(Cell from, Cell to) { return from.column != to.column && from.row != to.row; }

std::uint32_t step_length(Cell from, Cell to) { return diagonal(from, to) ? diagonal_step : straight_step; }

}  // namespace

FlowField::FlowField(const Grid& grid) : grid_(grid) {
  if (grid.columns < 0 || grid.rows < 0 || grid.columns > max_side || grid.rows > max_side || !(grid.cell_size > 0))
    throw UsageError("a flow field has at most 1024 columns and rows, and a cell size above 0");
  costs_.assign(grid.size(), 1);
  totals_.assign(grid.size(), no_way);
}

void FlowField::set_cost(Cell cell, std::uint8_t cost) {
  if (grid_.contains(cell)) costs_[grid_.index(cell)] = cost;
}

std::uint32_t FlowField::total(Cell cell) const { return grid_.contains(cell) ? totals_[grid_.index(cell)] : no_way; }

bool FlowField::cuts_corner(Cell from, Cell to) const {
  return diagonal(from, to) && (cost({from.column, to.row}) == blocked || cost({to.column, from.row}) == blocked);
}

void FlowField::solve(std::span<const Cell> goals) {
  const auto reach = [&](Cell cell, std::uint32_t sum) {
    totals_[grid_.index(cell)] = sum;
    frontier_.push_back(std::uint64_t{sum} << 32 | grid_.index(cell));
    std::ranges::push_heap(frontier_, std::greater{});
  };
  std::ranges::fill(totals_, no_way);
  for (const Cell goal : goals) {
    if (grid_.contains(goal)) reach(goal, 0);
  }
  while (!frontier_.empty()) {
    std::ranges::pop_heap(frontier_, std::greater{});
    const auto sum = static_cast<std::uint32_t>(frontier_.back() >> 32);
    const Cell cell = grid_.cell(static_cast<std::uint32_t>(frontier_.back()));
    frontier_.pop_back();
    if (sum != total(cell)) continue;
    for (const Cell next : neighbours(cell)) {
      if (cost(next) == blocked || cuts_corner(cell, next)) continue;
      const std::uint32_t through = sum + step_length(cell, next) * cost(next);
      if (through < total(next)) reach(next, through);
    }
  }
}

std::optional<float> FlowField::distance(Cell cell) const {
  if (total(cell) == no_way) return std::nullopt;
  return static_cast<float>(total(cell)) * grid_.cell_size / straight_step;
}

Vec3 FlowField::direction(Vec3 point) const {
  const Cell here = grid_.cell_at(point);
  const auto way_to = [&](Cell cell) { return grid_.centre(cell) - Vec3(point.x, 0, point.z); };
  Cell best = here;
  float least = std::numeric_limits<float>::infinity();
  for (const Cell next : neighbours(here)) {
    if (total(next) >= total(here) || cuts_corner(here, next)) continue;
    // From a blocked cell, the cheapest neighbour may lie on the far side of the obstacle; the nearest does not.
    const float price = cost(here) == blocked ? glm::length(way_to(next))
                                              : static_cast<float>(total(next) + step_length(here, next) * cost(here));
    if (price < least) {
      least = price;
      best = next;
    }
  }
  const float length = glm::length(way_to(best));
  return total(best) != no_way && length > 1e-4F ? way_to(best) / length : Vec3(0);
}

bool FlowField::in_sight(Vec3 from, Vec3 to) const {
  Cell cell = grid_.cell_at(from);
  const Cell last = grid_.cell_at(to);
  const Cell step{last.column > cell.column ? 1 : -1, last.row > cell.row ? 1 : -1};
  const Vec3 span = glm::abs(to - from);
  while (cell != last) {
    // The line leaves by the side that it reaches in the smaller share of its length.
    const Vec3 corner = grid_.centre(cell) + Vec3(step.column, 0, step.row) * (grid_.cell_size / 2);
    const Vec3 gap = glm::abs(corner - from);
    if (cell.row == last.row || (cell.column != last.column && gap.x * span.z < gap.z * span.x)) {
      cell.column += step.column;
    } else {
      cell.row += step.row;
    }
    if (cell != last && cost(cell) == blocked) return false;
  }
  return true;
}

}  // namespace tickhall
