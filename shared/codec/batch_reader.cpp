#include "codec/batch_reader.hpp"

#include "codec/numbers.hpp"

namespace tickhall::detail::codec {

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
  const BatchColumns batch{decoding.pool, decoding.schema, batch_, placed, places};
  Rows rows;
  describe_batch(batch_, rows);
  LaneBuffer generations;
  read_integers(decoding.in, generations.data(), (rows.present - rows.with_newer).count());
  rows.poses_from_two = decoding.in.take_flag();
  read_strips(decoding, batch, rows);

  values_.clear();
  if (const Strip* moves = decoding.in.failed() ? nullptr : places_alone(batch)) {
    take_places(*moves);
  } else {
    take_records(decoding, batch, generations.data());
  }
  sent_.clear();
  if (decoding.in.failed()) values_.clear();
  return values_;
}

void BatchReader::read_strips(const Decoding& decoding, const BatchColumns& batch, const Rows& rows) {
  StripReader strips(decoding, rows);
  while (const std::optional<TypeIndex> type = strips.next()) {
    const Ref<Strip> newer = batch.strip(*type, RowVersion::newer);
    const Ref<Strip> older = batch.strip(*type, RowVersion::older);
    sent_.push_back({.type = *type, .strip = strips.read(*type, {newer.get(), older.get()})});
  }
}

const Strip* BatchReader::places_alone(const BatchColumns& batch) const {
  if (sent_.size() != 1 || sent_.front().type != batch.placed) return nullptr;
  const Strip* places = sent_.front().strip.get();
  if (places == nullptr || places->count != batch.places.size()) return nullptr;
  const auto had_one = [](const BatchPlaces& row) { return row.newer != nullptr && row.newer->present; };
  return std::ranges::all_of(batch.places, had_one) ? places : nullptr;
}

void BatchReader::take_places(const Strip& places) {
  values_.resize(places.count);
  const std::array lanes{places.lane(0), places.lane(1), places.lane(2)};
  std::size_t row = 0;
  for (Sample& value : values_) {
    value.place = {{lanes[0][row], lanes[1][row], lanes[2][row]}, true};
    ++row;
  }
}

void BatchReader::take_records(const Decoding& decoding, const BatchColumns& batch, const Lane* new_generations) {
  for (std::uint32_t row = 0; row < batch_.size() && !decoding.in.failed(); ++row) {
    gather_components(batch, row);
    if (!decoding.afford(builder_.bytes())) {
      builder_ = {};
      return;
    }
    const Record* baseline = batch_[row].newer;
    Sample& value = values_.emplace_back();
    value.rest = builder_.finish(decoding.pool, baseline != nullptr ? baseline->generation : *new_generations++);
    if (const Lane* lanes = batch.placed ? value.rest->find(*batch.placed) : nullptr) {
      value.place = {{lanes[0], lanes[1], lanes[2]}, true};
    }
  }
}

void BatchReader::gather_components(const BatchColumns& batch, std::uint32_t row) {
  const Record* baseline = batch_[row].newer;
  std::span<const Part> unsent = baseline != nullptr ? baseline->parts() : std::span<const Part>();
  const auto keep_types_before = [&](std::size_t type) {
    for (; !unsent.empty() && unsent.front().type < type; unsent = unsent.subspan(1)) {
      const Part& part = unsent.front();
      const bool is_place = part.type == batch.placed;
      builder_.add(part.type, part.lanes,
                   is_place ? batch.places[row].newer->lanes.data() : baseline->lanes() + part.first_lane, 1);
    }
  };
  for (SentType& sent : sent_) {
    keep_types_before(sent.type);
    if (!unsent.empty() && unsent.front().type == sent.type) unsent = unsent.subspan(1);
    const Strip* strip = sent.strip.get();
    if (strip != nullptr && strip->rows.test(row)) {
      builder_.add(sent.type, strip->lanes, strip->lane(0) + sent.next++, strip->count);
    }
  }
  keep_types_before(batch.schema.size());
}

}  // namespace tickhall::detail::codec
