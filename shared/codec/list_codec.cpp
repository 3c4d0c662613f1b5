#include "codec/list_codec.hpp"

#include "codec/numbers.hpp"

namespace tickhall::detail::codec {
namespace {

void describe_batch(std::span<const BatchRow> batch, Rows& rows) {
  rows.present = Mask::below(static_cast<std::uint32_t>(batch.size()));
  rows.one_ratio = false;
  for (std::uint32_t i = 0; i < batch.size(); ++i) {
    const BatchRow& row = batch[i];
    rows.with_newer.set(i, row.age != 0);
    rows.with_older.set(i, row.spacing != 0);
    if (row.spacing == 0) continue;
    const bool as_before = i != 0 && row.age == batch[i - 1].age && row.spacing == batch[i - 1].spacing;
    rows.ratios[i] = as_before ? rows.ratios[i - 1] : ratio_of(row.age, row.spacing);
  }
}

/// One component of a batch's values or baselines, as the strip codec wants it. `lanes_of` gives null for a row
/// without it.
template <class LanesOf>
Ref<Strip> transpose_rows(Pool& pool, const FrameSchema& schema, TypeIndex type, std::size_t size, LanesOf lanes_of) {
  std::array<const Lane*, block_rows> sources;
  std::uint32_t count = 0;
  Mask absent;
  for (std::uint32_t i = 0; i < size; ++i) {
    if (const Lane* lanes = lanes_of(i)) [[likely]] {
      sources[count++] = lanes;
    } else {
      absent.set(i);
    }
  }
  if (count == 0) return {};
  Ref<Strip> strip = make_strip(pool, type, schema[type].lanes, Mask::below(static_cast<std::uint32_t>(size)) - absent);
  for (std::uint32_t lane = 0; lane < strip->lanes; ++lane) {
    Lane* const to = strip.edit().lane(lane);
    for (std::uint32_t i = 0; i < count; ++i) to[i] = sources[i][lane];
  }
  return strip;
}

Ref<Strip> transpose(Pool& pool, const FrameSchema& schema, TypeIndex type, std::span<const BatchRow> batch,
                     const Record* BatchRow::* which) {
  return transpose_rows(pool, schema, type, batch.size(), [&](std::size_t i) {
    const Record* record = batch[i].*which;
    return record != nullptr ? record->find(type) : nullptr;
  });
}

Ref<Strip> transpose(Pool& pool, const FrameSchema& schema, TypeIndex type, std::span<const BatchPlaces> batch,
                     const Place* BatchPlaces::* which) {
  return transpose_rows(pool, schema, type, batch.size(), [&](std::size_t i) {
    const Place* place = batch[i].*which;
    return place != nullptr && place->present ? place->lanes.data() : nullptr;
  });
}

template <class Row>
void write_strip(StripWriter& writer, Pool& pool, const FrameSchema& schema, TypeIndex type,
                 std::span<const Row> batch) {
  const Ref<Strip> value = transpose(pool, schema, type, batch, &Row::value);
  const Ref<Strip> newer = transpose(pool, schema, type, batch, &Row::newer);
  const Ref<Strip> older = transpose(pool, schema, type, batch, &Row::older);
  writer.write(type, value.get(), {newer.get(), older.get()});
}

bool has_moved(const BatchPlaces& row) { return *row.value != (row.newer != nullptr ? *row.newer : Place{}); }

}  // namespace

void write_slots(BitWriter& out, std::span<const std::uint32_t> slots) {
  out.put_natural(static_cast<std::uint32_t>(slots.size() - 1));
  out.put_natural(slots[0]);
  LaneBuffer gaps;
  for (std::size_t i = 1; i < slots.size(); ++i) gaps[i - 1] = static_cast<Lane>(slots[i] - slots[i - 1] - 1);
  write_integers(out, gaps.data(), static_cast<std::uint32_t>(slots.size() - 1));
}

std::uint32_t read_slots(BitReader& in, std::array<std::uint32_t, block_rows>& slots) {
  const std::uint32_t last = in.take_natural();
  if (last >= block_rows) in.fail("a batch is too long");
  if (in.failed()) return 0;
  std::uint64_t slot = slots[0] = in.take_natural();
  LaneBuffer gaps;
  read_integers(in, gaps.data(), last);
  for (std::uint32_t i = 0; i < last; ++i) {
    slot += std::uint64_t{static_cast<std::uint32_t>(gaps[i])} + 1;
    slots[i + 1] = static_cast<std::uint32_t>(slot);
  }
  if (slot >= max_slots) in.fail("an entity's index is past the limit");
  return in.failed() ? 0 : last + 1;
}

void BatchWriter::find_touched_types(const FrameSchema& schema, std::span<const BatchRow> batch) {
  touched_.assign(schema.size(), 0);
  for (const BatchRow& row : batch) {
    if (row.value == row.newer) continue;
    if (row.newer == nullptr || !same_parts(*row.value, *row.newer)) {
      for (const Part& part : row.value->parts()) touched_[part.type] = 1;
      if (row.newer == nullptr) continue;
      for (const Part& part : row.newer->parts()) touched_[part.type] = 1;
      continue;
    }
    for (const Part& part : row.value->parts()) {
      if (touched_[part.type] != 0) continue;
      const bool equal =
          equal_lanes(row.value->lanes() + part.first_lane, row.newer->lanes() + part.first_lane, part.lanes);
      if (!equal) touched_[part.type] = 1;
    }
  }
}

void BatchWriter::write(BitWriter& out, const FrameSchema& schema, Pool& pool, std::span<const BatchRow> batch,
                        std::optional<TypeIndex> placed, std::span<const BatchPlaces> places) {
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

  Rows rows;
  describe_batch(batch, rows);
  find_touched_types(schema, batch);
  if (placed && std::ranges::any_of(places, has_moved)) touched_[*placed] = 1;
  StripWriter writer(out, schema, rows);
  for (std::size_t index = 0; index < touched_.size(); ++index) {
    if (touched_[index] == 0) continue;
    const auto type = static_cast<TypeIndex>(index);
    if (type == placed) {
      write_strip(writer, pool, schema, type, places);
    } else {
      write_strip(writer, pool, schema, type, batch);
    }
  }
  writer.finish();
}

std::span<BatchRow> BatchReader::read_rows(BitReader& in) {
  std::array<std::uint32_t, block_rows> slots;
  LaneBuffer ages;
  LaneBuffer spacings;
  const std::uint32_t count = read_slots(in, slots);
  read_integers(in, ages.data(), count);
  read_integers(in, spacings.data(), count);
  const Mask kept = read_set(in, Mask::below(count));
  batch_.resize(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto age = static_cast<std::uint32_t>(ages[i]);
    const auto spacing = static_cast<std::uint32_t>(spacings[i]);
    if (spacing != 0 && (age == 0 || !can_extrapolate(age, spacing))) in.fail("baselines are too far apart");
    batch_[i] = {.slot = slots[i], .age = age, .spacing = spacing, .keep = kept.test(i)};
  }
  if (in.failed()) batch_.clear();
  return batch_;
}

std::span<Sample> BatchReader::read_values(const Decoding& decoding, std::optional<TypeIndex> placed,
                                           std::span<const BatchPlaces> places) {
  Rows rows;
  describe_batch(batch_, rows);
  LaneBuffer generations;
  read_integers(decoding.in, generations.data(), (rows.present - rows.with_newer).count());

  StripReader reader(decoding, rows);
  while (const std::optional<TypeIndex> type = reader.next()) {
    const auto baselines = [&]<class Row>(std::span<const Row> batch) {
      return std::pair(transpose(decoding.pool, decoding.schema, *type, batch, &Row::newer),
                       transpose(decoding.pool, decoding.schema, *type, batch, &Row::older));
    };
    const auto [newer, older] = type == placed ? baselines(places) : baselines(std::span<const BatchRow>(batch_));
    touched_.push_back({.type = *type, .strip = reader.read(*type, {newer.get(), older.get()})});
  }

  values_.clear();
  const Lane* generation = generations.data();
  const bool only_moved = !decoding.in.failed() && take_places(placed, places);
  for (std::uint32_t i = 0; i < batch_.size() && !only_moved && !decoding.in.failed(); ++i) {
    const Record* newer = batch_[i].newer;
    Sample& value = values_.emplace_back();
    value.rest = assemble(decoding, i, newer != nullptr ? newer->generation : *generation++, placed, places[i].newer);
    if (const Lane* lanes = value && placed ? value.rest->find(*placed) : nullptr)
      value.place = {{lanes[0], lanes[1], lanes[2]}, true};
  }
  touched_.clear();
  if (decoding.in.failed()) values_.clear();
  return values_;
}

/// Does nothing unless every row had a place and has one, and no other type was sent.
bool BatchReader::take_places(std::optional<TypeIndex> placed, std::span<const BatchPlaces> places) {
  const Strip* strip = touched_.size() == 1 && touched_.front().type == placed ? touched_.front().strip.get() : nullptr;
  const auto had_one = [](const BatchPlaces& row) { return row.newer != nullptr && row.newer->present; };
  if (strip == nullptr || strip->count != places.size() || !std::ranges::all_of(places, had_one)) return false;
  values_.resize(places.size());
  const std::array lanes{strip->lane(0), strip->lane(1), strip->lane(2)};
  std::size_t row = 0;
  for (Sample& value : values_) {
    value.place = {{lanes[0][row], lanes[1][row], lanes[2][row]}, true};
    ++row;
  }
  return true;
}

Ref<Record> BatchReader::assemble(const Decoding& decoding, std::uint32_t row, Lane generation,
                                  std::optional<TypeIndex> placed, const Place* newer_place) {
  const Record* newer = batch_[row].newer;
  std::span<const Part> old = newer != nullptr ? newer->parts() : std::span<const Part>();
  const auto carry_over_before = [&](std::size_t type) {
    for (; !old.empty() && old.front().type < type; old = old.subspan(1)) {
      const Part& part = old.front();
      builder_.add(part.type, part.lanes,
                   part.type == placed ? newer_place->lanes.data() : newer->lanes() + part.first_lane, 1);
    }
  };
  for (Touched& touched : touched_) {
    carry_over_before(touched.type);
    if (!old.empty() && old.front().type == touched.type) old = old.subspan(1);
    const Strip* strip = touched.strip.get();
    if (strip == nullptr || !strip->rows.test(row)) continue;
    builder_.add(touched.type, strip->lanes, strip->lane(0) + touched.next++, strip->count);
  }
  carry_over_before(decoding.schema.size());
  if (decoding.afford(builder_.bytes())) return builder_.finish(decoding.pool, generation);
  builder_ = {};
  return {};
}

void write_event(BitWriter& out, const Record& event) {
  out.put_natural(event.parts().front().type);
  for (std::uint32_t i = 0; i < event.lane_count; ++i) out.put_signed(event.lanes()[i]);
}

Ref<Record> EventDecoder::read(const Decoding& decoding) {
  const std::uint32_t index = decoding.in.take_natural();
  const auto type = static_cast<TypeIndex>(index);
  if (index >= decoding.schema.size() || decoding.schema[type].role != Role::event) {
    decoding.in.fail("an event is unknown");
    return {};
  }
  const std::uint32_t count = decoding.schema[type].lanes;
  lanes_.resize(count + 1);
  for (std::uint32_t i = 0; i < count; ++i) lanes_[i] = decoding.in.take_signed();
  if (!decoding.afford(count * sizeof(Lane))) return {};
  builder_.add(type, count, lanes_.data(), 1);
  return builder_.finish(decoding.pool, 0);
}

}  // namespace tickhall::detail::codec
