#include "replication/list_entry.hpp"

namespace tickhall::detail::codec {

void ListEntry::restart(Tick tick) {
  *this = {.slot = slot, .may_be_held = may_be_held, .since = tick, .changed_at = tick, .priority = priority};
}

void ListEntry::sample(const FrameData& frame, RecordSource& source) {
  const Block& block = *frame.blocks()[slot / block_rows];
  if (value && block.touched_at <= sampled_at) return;
  const bool reshaped = !value || block.reshaped_at > sampled_at;
  if (reshaped ? resample_whole(block, source) : resample_changes(block, source)) {
    changed_at = frame.tick;
    sent = acknowledged = false;
  }
  sampled_at = frame.tick;
}

bool ListEntry::resample_whole(const Block& block, RecordSource& source) {
  const std::uint32_t row = slot % block_rows;
  for (const Ref<Strip>& strip : block.strips()) {
    if (strip->type >= source.schema.size() || !strip->rows.test(row)) continue;
    if (admits(access, source.schema[strip->type].audience)) {
      source.builder.add(strip->type, strip->lanes, strip->at(row), strip->count);
    }
  }
  Ref<Record> fresh = source.builder.finish(source.pool, generation);
  if (value && same_parts(*value, *fresh) && equal_lanes(value->lanes(), fresh->lanes(), fresh->lane_count))
    return false;
  value = std::move(fresh);
  return true;
}

bool ListEntry::resample_changes(const Block& block, RecordSource& source) {
  bool changed = false;
  const Ref<Strip>* strip = block.strips().data();
  for (std::uint32_t index = 0; index < value->part_count; ++index) {
    const Part part = value->parts()[index];
    while ((*strip)->type != part.type) ++strip;
    if ((*strip)->changed_at <= sampled_at) continue;
    const Lane* const lanes = (*strip)->at(slot % block_rows);
    const std::size_t stride = (*strip)->count;
    Lane differences = 0;
    for (std::size_t i = 0; i < part.lanes; ++i) differences |= lanes[i * stride] ^ value->lanes()[part.first_lane + i];
    if (differences == 0) continue;
    if (!value.unique()) value = copy_record(source.pool, *value);
    Lane* const target = value.edit().lanes() + part.first_lane;
    for (std::size_t i = 0; i < part.lanes; ++i) target[i] = lanes[i * stride];
    changed = true;
  }
  return changed;
}

BatchRow ListEntry::as_row(Tick tick) const {
  BatchRow row{.slot = slot, .keep = keeps(tick), .value = value.get()};
  if (!newer.value || newer.tick >= tick) return row;
  row.age = static_cast<std::uint32_t>(tick - newer.tick);
  row.newer = newer.value.get();
  if (const auto spacing = static_cast<std::uint32_t>(newer.tick - older.tick);
      older.value && can_extrapolate(row.age, spacing)) {
    row.spacing = spacing;
    row.older = older.value.get();
  }
  return row;
}

void ListEntry::acknowledge(Tick tick, Ref<Record> kept) {
  if (tick < since) return;
  joined = true;
  acknowledged |= sent && tick >= changed_at;
  if (kept && (!newer.value || tick > newer.tick)) older = std::exchange(newer, {tick, std::move(kept)});
}

}  // namespace tickhall::detail::codec
