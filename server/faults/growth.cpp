#include "faults/growth.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include <tickhall/components.hpp>

namespace tickhall::detail {
namespace {

constexpr std::uint32_t window_seconds = 10;
constexpr std::uint32_t telling_rises = 8;
constexpr std::uint32_t telling_growth = 100;

}  // namespace

std::string describe_table(const Storage& storage, const Table& table) {
  std::vector<std::string_view> names;
  names.reserve(table.types.size());
  for (const TypeId type : table.types) names.push_back(storage.types()[type].info->name);
  std::ranges::sort(names);
  return names.empty() ? "no component" : fmt::format("{}", fmt::join(names, ", "));
}

std::optional<Fault> follow_growth(const World& world, std::vector<Trend>& trends) {
  Storage& storage = storage_of(world);
  const bool window_ends = world.tick().value % (window_seconds * world.singleton<Time>().rate) == 0;
  trends.resize(storage.tables().size());
  std::optional<Fault> found;
  for (const std::unique_ptr<Table>& table : storage.tables()) {
    Trend& trend = trends[table->index];
    trend.fewest = std::min(trend.fewest, table->size());
    if (!window_ends) continue;
    if (trend.fewest < trend.fewest_before) trend.rises = 0;
    if (trend.fewest > trend.fewest_before && trend.rises++ == 0) trend.start = trend.fewest;
    if (trend.rises >= telling_rises && trend.fewest - trend.start >= telling_growth && !found &&
        !table->has(storage.id<Lifetime>())) {
      found = {Fault::Kind::growth, describe_table(storage, *table),
               fmt::format("from {} to {}", trend.start, trend.fewest), world.tick(), table->entities.back()};
    }
    trend.fewest_before = std::exchange(trend.fewest, table->size());
  }
  return found;
}

}  // namespace tickhall::detail
