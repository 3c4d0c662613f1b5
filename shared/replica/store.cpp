#include "replica/store.hpp"

#include <algorithm>

#include <tickhall/error.hpp>

namespace tickhall::detail::codec {

void Store::apply(BlockUpdate update) {
  scene_.apply(update);
  if (follower_) changes_.blocks.push_back(std::move(update));
}

void Store::apply(ListUpdate update) {
  scene_.apply(update);
  if (follower_) changes_.list.push_back(std::move(update));
}

void Store::deliver(TimedEvent event) {
  const TypeIndex type = event.value->parts().front().type;
  if (on_event) on_event({event.tick, {type, &(*schema_)[type], event.value->lanes()}});
  if (follower_) changes_.events.push_back(std::move(event));
}

void Store::drop_blocks() {
  scene_.drop_blocks();
  changes_.blocks_dropped = true;
}

void Store::clear() {
  scene_.clear();
  changes_.cleared = true;
  commit({});
}

void Store::confirm_blocks(std::uint32_t first, std::uint32_t end, Tick tick) {
  for (std::uint32_t block = first; block < std::min<std::size_t>(end, scene_.regions().size()); ++block) {
    const Region& region = scene_.regions()[block];
    const Mask rows = region.ticks.since({}) - region.ticks.since(tick);
    if (rows.any()) apply({.block = block, .tick = tick, .rows = rows, .values = region.block});
  }
}

void Store::confirm_list(std::uint32_t first_slot, std::uint32_t end_slot, Tick tick) {
  const std::span<Region> regions = scene_.regions();
  for (std::size_t block = first_slot / block_rows; block < regions.size() && block * block_rows < end_slot; ++block) {
    for (Listed& entry : regions[block].listed) {
      if (entry.removal != Removal::none || entry.tick >= tick) continue;
      if (entry.slot < first_slot || entry.slot >= end_slot) continue;
      entry.tick = entry.value_tick = tick;
      if (follower_) changes_.list.push_back({.slot = entry.slot, .tick = tick, .value = entry.value});
    }
  }
}

void Store::commit(Tick tick) {
  changes_.tick = tick;
  if (follower_) follower_(changes_);
  changes_.cleared = changes_.blocks_dropped = false;
  changes_.blocks.clear();
  changes_.list.clear();
  changes_.events.clear();
}

void Store::follow(std::function<void(Changes&)> follower) {
  invariant(!follower || !follower_, "a Replica has at most one Mirror");
  follower_ = std::move(follower);
  if (!follower_) return;
  Tick newest;
  for (std::uint32_t block = 0; block < scene_.regions().size(); ++block) {
    const Region& region = scene_.regions()[block];
    for (const RowTicks::Span& span : region.ticks.spans()) {
      changes_.blocks.push_back({.block = block, .tick = span.tick, .rows = span.rows, .values = region.block});
      newest = std::max(newest, span.tick);
    }
    for (const Listed& entry : region.listed) {
      if (entry.value) changes_.list.push_back({.slot = entry.slot, .tick = entry.value_tick, .value = entry.value});
      if (entry.removal != Removal::none) changes_.list.push_back({entry.slot, entry.ended_at, entry.removal});
      newest = std::max(newest, entry.tick);
    }
  }
  if (!changes_.blocks.empty() || !changes_.list.empty()) commit(newest);
}

}  // namespace tickhall::detail::codec
