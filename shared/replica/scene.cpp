#include "replica/scene.hpp"

#include <algorithm>

namespace tickhall::detail::codec {

std::optional<Tick> RowTicks::at(std::uint32_t row) const {
  for (const Span& span : spans_) {
    if (span.rows.test(row)) return span.tick;
  }
  return std::nullopt;
}

Mask RowTicks::since(Tick tick) const {
  Mask rows;
  for (const Span& span : spans_) {
    if (span.tick >= tick) rows |= span.rows;
  }
  return rows;
}

void RowTicks::set(const Mask& rows, Tick tick) {
  Span added{rows, tick};
  for (Span& span : spans_) {
    if (span.tick == tick) added.rows |= span.rows;
    span.rows -= added.rows;
  }
  std::erase_if(spans_, [](const Span& span) { return span.rows.none(); });
  if (added.rows.any()) spans_.push_back(added);
}

Mask Region::overridden_rows() const {
  Mask rows;
  for (const Listed& entry : listed) rows.set(entry.slot % block_rows, overrides(entry));
  return rows;
}

Mask Region::ended_rows() const {
  Mask rows;
  for (const Listed& entry : listed)
    rows.set(entry.slot % block_rows, entry.removal != Removal::none && overrides(entry));
  return rows;
}

Region& Scene::region_at(std::uint32_t block) {
  if (block >= regions_.size()) regions_.resize(block + 1);
  return regions_[block];
}

Entity Scene::occupant(std::uint32_t slot) const {
  const std::optional<EntityView> found = view(slot);
  return found ? found->entity() : Entity{};
}

template <class Change>
void Scene::report_departures(std::uint32_t block, const Mask& rows, const Mask& surviving, Change change) {
  if (!on_departure || rows.none()) return change();
  std::array<std::uint64_t, block_rows> before;
  rows.each([&](std::uint32_t row) { before[row] = occupant(block * block_rows + row).id; });
  change();
  rows.each([&](std::uint32_t row) {
    const Entity old{before[row]};
    if (old && occupant(block * block_rows + row) != old) on_departure(old, !surviving.test(row));
  });
}

Mask Scene::apply(const BlockUpdate& update) {
  Region& region = region_at(update.block);
  const Mask rows = update.rows - region.ticks.since(update.tick);
  if (rows.none()) return rows;
  relies_on_blocks_ = true;
  Mask at_risk;
  if (on_departure) {
    at_risk = region.ended_rows();
    if (region.block) at_risk |= region.block->rows() - same_entities(*region.block, *update.values, rows);
  }
  report_departures(update.block, at_risk & rows, update.hidden, [&] {
    region.block = merge_blocks(pool_, region.block, update.values, rows);
    region.ticks.set(rows, update.tick);
  });
  return rows;
}

bool Scene::apply(const ListUpdate& update) {
  std::vector<Listed>& list = region_at(update.slot / block_rows).listed;
  auto entry = std::ranges::lower_bound(list, update.slot, {}, &Listed::slot);
  const bool known = entry != list.end() && entry->slot == update.slot;
  if (known && update.tick <= entry->tick) return false;
  if (known) entry->like = {};
  if (known && entry->removal == Removal::none && update.value &&
      update.value->generation == entry->value->generation) {
    entry->tick = entry->value_tick = update.tick;
    if (entry->value != update.value) entry->value = update.value;
    return true;
  }

  const bool released = update.removal == Removal::released;
  relies_on_blocks_ |= released;
  Mask row;
  row.set(update.slot % block_rows);
  const bool survives = released || update.removal == Removal::left_view;
  report_departures(update.slot / block_rows, row, survives ? row : Mask{}, [&] {
    if (!known) entry = list.insert(entry, Listed{.slot = update.slot});
    entry->tick = update.tick;
    if (std::exchange(entry->removal, update.removal) != update.removal) entry->ended_at = update.tick;
    if (!update.value) std::vector<Listed::Baseline>().swap(entry->baselines);
    if (released) return;
    entry->value_tick = update.tick;
    entry->value = update.value;
  });
  return true;
}

void Scene::drop_blocks() {
  for (std::uint32_t block = 0; block < regions_.size(); ++block) {
    Region& region = regions_[block];
    report_departures(block, occupied(block), Mask::all(), [&] {
      region.block = {};
      region.ticks.clear();
      for (Listed& entry : region.listed) {
        if (entry.removal != Removal::released) continue;
        entry.removal = Removal::left_view;
        entry.value = {};
      }
    });
  }
  relies_on_blocks_ = false;
}

void Scene::forget_endings(Tick newest) {
  if (newest - endings_forgotten_at_ < reorder_ticks / 4) return;
  endings_forgotten_at_ = newest;
  for (Region& region : regions_) {
    std::erase_if(region.listed, [&](const Listed& entry) {
      if (entry.removal == Removal::none || newest - entry.tick <= reorder_ticks) return false;
      const bool matters = entry.value || (region.block && region.block->has(entry.slot % block_rows));
      return !matters || !region.overrides(entry);
    });
  }
}

void Scene::clear() {
  regions_.clear();
  endings_forgotten_at_ = {};
  relies_on_blocks_ = false;
}

Listed* Scene::listed(std::uint32_t slot) {
  if (slot / block_rows >= regions_.size()) return nullptr;
  std::vector<Listed>& list = regions_[slot / block_rows].listed;
  const auto entry = std::ranges::lower_bound(list, slot, {}, &Listed::slot);
  return entry != list.end() && entry->slot == slot ? &*entry : nullptr;
}

std::optional<EntityView> Scene::view(std::uint32_t slot) const {
  if (slot / block_rows >= regions_.size()) return std::nullopt;
  const Region& region = regions_[slot / block_rows];
  const auto entry = std::ranges::lower_bound(region.listed, slot, {}, &Listed::slot);
  if (entry != region.listed.end() && entry->slot == slot && region.overrides(*entry)) {
    if (!entry->value) return std::nullopt;
    return EntityView(schema_, *entry->value, slot, entry->value_tick);
  }
  if (!region.block || !region.block->has(slot % block_rows)) return std::nullopt;
  return EntityView(schema_, *region.block, slot, *region.ticks.at(slot % block_rows));
}

Mask Scene::occupied(std::uint32_t block) const {
  const Region& region = regions_[block];
  Mask rows = region.block ? region.block->rows() - region.overridden_rows() : Mask{};
  for (const Listed& entry : region.listed) rows.set(entry.slot % block_rows, entry.value && region.overrides(entry));
  return rows;
}

}  // namespace tickhall::detail::codec
