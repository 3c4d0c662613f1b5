#include "replication/list_entry.hpp"

namespace tickhall::detail::codec {

void ListEntry::restart(Tick tick) {
  *this = {.slot = slot, .may_be_held = may_be_held, .since = tick, .changed_at = tick, .priority = priority};
}

void ListEntry::sample(const FrameData& frame, RecordSource& source) {
  const Block& block = *frame.blocks()[slot / block_rows];
  if (value && block.touched_at <= sampled_at) return;
  const bool reshaped = !value || block.reshaped_at > sampled_at;
  if (reshaped ? resample_whole(block, source) : resample_changes(block, source)) note_change(frame.tick);
  sampled_at = frame.tick;
}

bool ListEntry::resample_whole(const Block& block, RecordSource& source) {
  const std::uint32_t row = slot % block_rows;
  const Place was = std::exchange(value.place, {});
  for (const Ref<Strip>& strip : block.strips()) {
    if (strip->type >= source.schema.size() || !strip->rows.test(row)) continue;
    if (strip->type == source.placed) {
      resample_place(*strip);
    } else if (admits(access, source.schema[strip->type].audience)) {
      source.builder.add(strip->type, strip->lanes, strip->at(row), strip->count);
    }
  }
  Ref<Record> fresh = source.builder.finish(source.pool, generation);
  if (value && same_parts(*value.rest, *fresh) && equal_lanes(value.rest->lanes(), fresh->lanes(), fresh->lane_count))
    return value.place != was;
  value.rest = std::move(fresh);
  return true;
}

inline bool ListEntry::resample_place(const Strip& positions) {
  const Lane* const lanes = positions.at(slot % block_rows);
  const std::size_t stride = positions.count;
  const std::array now{lanes[0], lanes[stride], lanes[2 * stride]};
  const bool moved = !equal_lanes(now.data(), value.place.lanes.data(), 3);
  value.place = {now, true};
  return moved;
}

bool ListEntry::resample_part(const Strip& strip, RecordSource& source) {
  const Lane* const held = value.rest->find(strip.type);
  if (held == nullptr) return false;
  const Lane* const lanes = strip.at(slot % block_rows);
  const std::size_t stride = strip.count;
  Lane differences = 0;
  for (std::size_t i = 0; i < strip.lanes; ++i) differences |= lanes[i * stride] ^ held[i];
  if (differences == 0) return false;
  const std::ptrdiff_t first_lane = held - value.rest->lanes();
  if (!value.rest.unique()) value.rest = copy_record(source.pool, *value.rest);
  Lane* const target = value.rest.edit().lanes() + first_lane;
  for (std::size_t i = 0; i < strip.lanes; ++i) target[i] = lanes[i * stride];
  return true;
}

bool ListEntry::resample_changes(const Block& block, RecordSource& source) {
  bool changed = false;
  for (const Ref<Strip>& strip : block.strips()) {
    if (strip->changed_at <= sampled_at || !strip->rows.test(slot % block_rows)) continue;
    changed |= strip->type == source.placed ? resample_place(*strip) : resample_part(*strip, source);
  }
  return changed;
}

void ListEntry::describe(Tick tick, BatchRow& row, BatchPlaces& places) const {
  row = {.slot = slot, .keep = keeps(tick), .value = value.rest.get()};
  places = {.value = &value.place};
  if (!newer.value || newer.tick >= tick) return;
  row.age = static_cast<std::uint32_t>(tick - newer.tick);
  row.newer = newer.value.rest.get();
  places.newer = &newer.value.place;
  if (const auto spacing = static_cast<std::uint32_t>(newer.tick - older.tick);
      older.value && can_extrapolate(row.age, spacing)) {
    row.spacing = spacing;
    row.older = older.value.rest.get();
    places.older = &older.value.place;
  }
}

void ListEntry::acknowledge(Tick tick, Sample kept) {
  if (tick < since) return;
  joined = true;
  acknowledged |= sent && tick >= changed_at;
  if (kept && (!newer.value || tick > newer.tick)) older = std::exchange(newer, {tick, std::move(kept)});
}

}  // namespace tickhall::detail::codec
