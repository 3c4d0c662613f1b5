#include "codec/batch_writer.hpp"

#include <algorithm>

#include "codec/numbers.hpp"

namespace tickhall::detail::codec {
namespace {

bool has_moved(const BatchPlaces& row) { return *row.value != (row.newer != nullptr ? *row.newer : Place{}); }

/// All that comes before the strips.
void write_row_heads(BitWriter& out, std::span<const BatchRow> batch) {
  const auto count = static_cast<std::uint32_t>(batch.size());
  std::array<std::uint32_t, block_rows> slots;
  LaneBuffer ages;
  LaneBuffer spacings;
  LaneBuffer generations;
  std::uint32_t fresh = 0;
  Mask kept;
  for (std::uint32_t i = 0; i < count; ++i) {
    slots[i] = batch[i].slot;
    ages[i] = static_cast<Lane>(batch[i].age);
    spacings[i] = static_cast<Lane>(batch[i].spacing);
    if (batch[i].newer == nullptr) generations[fresh++] = batch[i].value->generation;
    kept.set(i, batch[i].keep);
  }
  write_slots(out, std::span(slots).first(count));
  write_integers(out, ages.data(), count);
  write_integers(out, spacings.data(), count);
  write_set(out, kept, Mask::below(count));
  write_integers(out, generations.data(), fresh);
}

}  // namespace

void BatchWriter::write(BitWriter& out, const BatchColumns& batch) {
  write_row_heads(out, batch.rows);
  find_changed_types(batch);

  Rows rows;
  describe_batch(batch.rows, rows);
  rows.poses_from_two = tumbles(batch);
  out.put_flag(rows.poses_from_two);
  StripWriter strips(out, batch.schema, rows);
  for (std::size_t index = 0; index < changed_.size(); ++index) {
    if (changed_[index] == 0) continue;
    const auto type = static_cast<TypeIndex>(index);
    const Ref<Strip> value = batch.strip(type, RowVersion::value);
    const Ref<Strip> newer = batch.strip(type, RowVersion::newer);
    const Ref<Strip> older = batch.strip(type, RowVersion::older);
    strips.write(type, value.get(), {newer.get(), older.get()});
  }
  strips.finish();
}

bool BatchWriter::tumbles(const BatchColumns& batch) const {
  constexpr std::size_t fewest_turning = 4;
  std::size_t turning = 0;
  for (std::size_t index = 0; index < changed_.size(); ++index) {
    const auto type = static_cast<TypeIndex>(index);
    if (changed_[type] == 0 || batch.schema[type].lanes != 4 || !is_pose(batch.schema[type])) continue;
    for (const BatchRow& row : batch.rows) {
      const Lane* const now = row.older != nullptr ? row.value->find(type) : nullptr;
      const Lane* const before = now != nullptr ? row.newer->find(type) : nullptr;
      turning += before != nullptr && !equal_lanes(now, before, 4) ? 1 : 0;
    }
  }
  return turning >= std::max(fewest_turning, batch.rows.size() / 2);
}

void BatchWriter::find_changed_types(const BatchColumns& batch) {
  changed_.assign(batch.schema.size(), 0);
  for (const BatchRow& row : batch.rows) {
    // The usual case: ticks share a record for as long as only the place changes.
    if (row.value == row.newer) continue;
    if (row.newer != nullptr && same_parts(*row.value, *row.newer)) {
      mark_different_types(*row.value, *row.newer);
      continue;
    }
    mark_all_types(*row.value);
    if (row.newer != nullptr) mark_all_types(*row.newer);
  }
  if (batch.placed && std::ranges::any_of(batch.places, has_moved)) changed_[*batch.placed] = 1;
}

void BatchWriter::mark_all_types(const Record& record) {
  for (const Part& part : record.parts()) changed_[part.type] = 1;
}

void BatchWriter::mark_different_types(const Record& value, const Record& baseline) {
  for (const Part& part : value.parts()) {
    if (changed_[part.type] != 0) continue;
    if (!equal_lanes(value.lanes() + part.first_lane, baseline.lanes() + part.first_lane, part.lanes)) {
      changed_[part.type] = 1;
    }
  }
}

}  // namespace tickhall::detail::codec
