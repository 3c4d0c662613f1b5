// Notices a kind of entity whose number only ever grows. It looks at the fewest that there were in each ten seconds, so
// bursts and waves do not count.
#pragma once

#include <vector>

#include <tickhall/ecs/world.hpp>

#include "faults/fault.hpp"

namespace tickhall::detail {

/// Of the entities of one table.
struct Trend {
  std::uint32_t fewest = 0;
  std::uint32_t fewest_before = 0;
  /// Since `fewest` last fell: what it was then, and how often it has risen.
  std::uint32_t start = 0;
  std::uint32_t rises = 0;
};

/// Call it after each tick. `trends` is by table, so it stays valid with a checkpoint.
std::optional<Fault> follow_growth(const World& world, std::vector<Trend>& trends);

/// Its components by name, as a fault of growth has them.
std::string describe_table(const Storage& storage, const Table& table);

}  // namespace tickhall::detail
