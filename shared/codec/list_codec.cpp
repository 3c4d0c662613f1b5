#include "codec/list_codec.hpp"

#include "codec/numbers.hpp"

namespace tickhall::detail::codec {
namespace {

template <class Row>
auto member_for(RowVersion version) {
  return version == RowVersion::value ? &Row::value : version == RowVersion::newer ? &Row::newer : &Row::older;
}

/// `lanes_of` gives null for a row without the component.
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

Ref<Strip> BatchColumns::strip(TypeIndex type, RowVersion version) const {
  if (type == placed) {
    return transpose_rows(pool, schema, type, places.size(),
                          [&, which = member_for<BatchPlaces>(version)](std::size_t i) {
                            const Place* place = places[i].*which;
                            return place != nullptr && place->present ? place->lanes.data() : nullptr;
                          });
  }
  return transpose_rows(pool, schema, type, rows.size(), [&, which = member_for<BatchRow>(version)](std::size_t i) {
    const Record* record = rows[i].*which;
    return record != nullptr ? record->find(type) : nullptr;
  });
}

}  // namespace tickhall::detail::codec
