#include <cmath>
#include <string>

#include <gtest/gtest.h>

#include <tickhall/error.hpp>
#include <tickhall/flow_field.hpp>
#include <tickhall/random.hpp>

namespace tickhall {
namespace {

/// '#' is blocked, 'G' a goal, 'B' a blocked goal, and a digit a cost.
FlowField solved(const std::vector<std::string>& rows) {
  FlowField field(Grid{static_cast<int>(rows[0].size()), static_cast<int>(rows.size()), 2});
  std::vector<Cell> goals;
  for (std::size_t index = 0; index < field.grid().size(); ++index) {
    const Cell cell = field.grid().cell(index);
    const char sign = rows[cell.row][cell.column];
    if (sign == '#' || sign == 'B') field.set_cost(cell, FlowField::blocked);
    if (sign == 'G' || sign == 'B') goals.push_back(cell);
    if (sign >= '1' && sign <= '9') field.set_cost(cell, static_cast<std::uint8_t>(sign - '0'));
  }
  field.solve(goals);
  return field;
}

Vec3 way_from(const FlowField& field, Cell cell) { return field.direction(field.grid().centre(cell)); }

TEST(Grid, FindsTheCellOfEachCentreAndKeepsStrayPointsOutside) {
  const Grid grid{5, 4, 1.5F};
  for (std::size_t index = 0; index < grid.size(); ++index)
    EXPECT_EQ(grid.index(grid.cell_at(grid.centre(grid.cell(index)))), index);
  for (const float stray : {-3.8F, 3.8F, 1e30F, -INFINITY, NAN})
    EXPECT_FALSE(grid.contains(grid.cell_at({stray, 0, 0})));
}

TEST(FlowField, LeadsRoundAWallWithoutCuttingItsCorner) {
  const FlowField field = solved({".#G", ".#.", "..."});
  EXPECT_EQ(field.distance({0, 0}), 12);
  EXPECT_EQ(way_from(field, {0, 1}), Vec3(0, 0, 1));
  EXPECT_EQ(way_from(field, {2, 0}), Vec3(0));
}

TEST(FlowField, FindsNoWayThroughADiagonalCrack) {
  const FlowField field = solved({".#", "#G"});
  EXPECT_FALSE(field.distance({0, 0}));
  EXPECT_EQ(way_from(field, {0, 0}), Vec3(0));
}

TEST(FlowField, PrefersTheCheaperGoalToTheNearer) {
  EXPECT_EQ(way_from(solved({"G....G"}), {2, 0}), Vec3(-1, 0, 0));
  EXPECT_EQ(way_from(solved({"G9...G"}), {2, 0}), Vec3(1, 0, 0));
}

TEST(FlowField, ReachesABlockedGoalAndLeadsOutOfABlockedCellByTheNearSide) {
  const FlowField field = solved({"...", ".#B", "..."});
  EXPECT_EQ(way_from(field, {2, 0}), Vec3(0, 0, 1));
  EXPECT_EQ(field.direction({-0.8F, 0, 0}), Vec3(-1, 0, 0));
}

TEST(FlowField, SeesPastEverythingButBlockedCells) {
  const FlowField field = solved({".....", "..#..", "....G"});
  const auto sees = [&](Cell from, Cell to) {
    return field.in_sight(field.grid().centre(from), field.grid().centre(to));
  };
  EXPECT_TRUE(sees({0, 0}, {4, 0}));
  EXPECT_TRUE(sees({0, 1}, {2, 1}));
  EXPECT_TRUE(sees({0, 2}, {1, 0}));
  EXPECT_FALSE(sees({0, 1}, {4, 1}));
  EXPECT_FALSE(sees({4, 2}, {0, 0}));
}

TEST(FlowField, AWalkerInARandomMazeArrivesWithoutEnteringAWall) {
  Rng random{7};
  int walks = 0;
  for (int maze = 0; maze < 100; ++maze) {
    std::vector<std::string> rows(12, std::string(12, '.'));
    for (int wall = 0; wall < 40; ++wall) rows[random.below(12)][random.below(12)] = '#';
    rows[6][6] = 'G';
    const FlowField field = solved(rows);
    Vec3 place{random.between(-12, 12), 0, random.between(-12, 12)};
    const std::optional<float> distance = field.distance(field.grid().cell_at(place));
    if (!distance) continue;
    ++walks;
    for (int step = 0; field.grid().cell_at(place) != Cell{6, 6}; ++step) {
      ASSERT_LT(static_cast<float>(step) / 10, *distance + 3) << "maze " << maze;
      place += field.direction(place) / 10.0F;
      ASSERT_NE(field.cost(field.grid().cell_at(place)), FlowField::blocked) << "maze " << maze;
    }
  }
  EXPECT_GT(walks, 50);
}

TEST(FlowField, RefusesAGridBeyondItsLimits) {
  EXPECT_THROW(FlowField(Grid{1025, 1}), UsageError);
  EXPECT_THROW(FlowField(Grid{1, 1, 0}), UsageError);
}

}  // namespace
}  // namespace tickhall
