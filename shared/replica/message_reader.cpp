#include "replica/message_reader.hpp"

#include <algorithm>

#include "codec/datagram.hpp"

namespace tickhall::detail::codec {
namespace {

/// Beyond these the oldest is dropped. If the server wanted it after all, it is asked to start again.
constexpr std::size_t max_block_versions = 256;
constexpr std::size_t max_entity_baselines = 64;

/// A first and an end, which the server leaves at 0 to mean no end.
std::pair<std::uint32_t, std::uint32_t> read_range(BitReader& in) {
  const std::uint32_t first = std::min(in.take_natural(), max_slots);
  const std::uint32_t count = std::min(in.take_natural(), max_slots);
  return {first, count == 0 ? max_slots : first + count};
}

const Sample* find_baseline(const Listed& entry, std::int64_t tick) {
  for (const Listed::Baseline& baseline : entry.baselines) {
    if (baseline.tick.value == tick) return &baseline.value;
  }
  return nullptr;
}

void update_baselines(std::vector<Listed::Baseline>& baselines, const BatchRow& row, Tick tick, Sample value) {
  const auto from = [&](Tick first) { return std::ranges::lower_bound(baselines, first, {}, &Listed::Baseline::tick); };
  if (row.age != 0 && !baselines.empty() && baselines.front().tick < tick - row.age - row.spacing) {
    baselines.erase(baselines.begin(), from(tick - row.age - row.spacing));
    if (baselines.capacity() > 4 * baselines.size() + 8) baselines.shrink_to_fit();
  }
  if (!row.keep) return;
  if (baselines.size() == max_entity_baselines) baselines.erase(baselines.begin());
  if (baselines.empty()) baselines.reserve(4);
  baselines.insert(from(tick), {tick, std::move(value)});
}

}  // namespace

bool MessageReader::read(BitReader& in, Tick tick, bool blocks_wanted) {
  const Decoding decoding{in, *store_.schema(), store_.pool(), pool_limit_};
  std::uint64_t serial = 0;
  leant_in_vain_ = false;
  while (in.remaining() >= item_bits) {
    switch (static_cast<Item>(in.take(item_bits))) {
      case Item::end:
        return true;
      case Item::block:
        if (!blocks_wanted || !read_block(decoding, tick)) return false;
        break;
      case Item::unchanged_blocks:
        if (!blocks_wanted) return false;
        if (const auto [first, end] = read_range(in); !in.failed()) store_.confirm_blocks(first, end, tick);
        break;
      case Item::batch:
        if (!read_batch(decoding, tick)) return false;
        break;
      case Item::removals:
        read_removals(in, tick);
        break;
      case Item::unchanged_list:
        if (const auto [first, end] = read_range(in); !in.failed()) store_.confirm_list(first, end, tick);
        break;
      case Item::event:
        read_event(decoding, tick, serial = in.take(event_serial_bits));
        break;
      case Item::next_event:
        read_event(decoding, tick, ++serial);
        break;
    }
  }
  return true;
}

bool MessageReader::read_block(const Decoding& decoding, Tick tick) {
  BitReader& in = decoding.in;
  const std::uint32_t index = in.take_natural();
  const std::uint32_t node = in.take_natural() + 1;
  const bool keep = in.take_flag();
  const bool leans = in.take_flag();
  const std::uint32_t age = in.take_natural();
  const std::uint32_t spacing = age != 0 ? in.take_natural() : 0;
  const std::uint32_t reach = spacing != 0 ? in.take_natural() : 0;
  if (index >= max_blocks || node == 0 || node >= node_end) in.fail("a block is out of range");
  if (std::uint64_t{age} + spacing + reach > tick.value) in.fail("a baseline is from before the match");
  if (in.failed()) return true;

  if (index >= versions_.size()) versions_.resize(index + 1);
  std::vector<Version>& versions = versions_[index];
  const Mask rows = rows_of_node(node);
  const auto find = [&](Tick at) {
    const auto version = std::ranges::find(versions, at, &Version::tick);
    return version != versions.end() && version->rows.covers(rows) ? version->values.get() : nullptr;
  };
  const BaselineAges ages{age, spacing, reach};
  const std::array ticks{tick - age, tick - age - spacing, tick - age - spacing - reach};
  NamedBaselines named{};
  for (std::size_t i = 0; i < ages.usable(); ++i) {
    named[i] = find(ticks[i]);
    leant_in_vain_ = named[i] == nullptr && leans;
    if (named[i] == nullptr) return false;
  }
  DecodedBlock decoded = block_reader_.read(decoding, rows, BlockBaselines::of(ages, named));
  if (!decoded.block) return true;

  for (Version& version : versions) {
    if (age == 0 || leans || version.tick >= ticks.back()) break;
    version.rows -= rows;
  }
  std::erase_if(versions, [](const Version& version) { return version.rows.none(); });
  BlockUpdate update{index, tick, rows, decoded.hidden, std::move(decoded.block)};
  if (keep) keep_block(versions, update);
  store_.apply(std::move(update));
  return true;
}

void MessageReader::keep_block(std::vector<Version>& versions, const BlockUpdate& update) {
  const auto at = std::ranges::lower_bound(versions, update.tick, {}, &Version::tick);
  if (at != versions.end() && at->tick == update.tick) {
    at->values = merge_blocks(store_.pool(), at->values, update.values, update.rows);
    at->rows |= update.rows;
    return;
  }
  versions.insert(at, {update.tick, update.rows, update.values});
  if (versions.size() > max_block_versions) versions.erase(versions.begin());
}

/// Three passes, each of which starts loading what the next will read.
bool MessageReader::find_baselines(std::span<BatchRow> rows, Tick tick) {
  Scene& scene = store_.scene();
  for (const BatchRow& row : rows) {
    if (row.slot / block_rows >= scene.regions().size()) continue;
    const Listed* first = scene.regions()[row.slot / block_rows].listed.data();
    prefetch_line(first);
    if (first != nullptr) prefetch_line(&first->like);
  }
  entries_.resize(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Listed* entry = entries_[i] = rows[i].age != 0 ? scene.listed(rows[i].slot) : nullptr;
    if (entry == nullptr) continue;
    prefetch_line(entry->baselines.data());
    if (!entry->baselines.empty()) prefetch_line(&entry->baselines.back().value.place.present);
    prefetch(entry->value.get());
  }
  newer_.assign(rows.size(), nullptr);
  places_.assign(rows.size(), {});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    BatchRow& row = rows[i];
    if (row.age == 0) continue;
    const std::int64_t newer_tick = std::int64_t{tick.value} - row.age;
    const Sample* newer = newer_[i] = entries_[i] != nullptr ? find_baseline(*entries_[i], newer_tick) : nullptr;
    if (newer == nullptr) return false;
    row.newer = newer->rest.get();
    places_[i].newer = &newer->place;
    if (row.keep) prefetch(row.newer);
    if (row.spacing == 0) continue;
    const Sample* older = find_baseline(*entries_[i], newer_tick - row.spacing);
    if (older == nullptr) return false;
    row.older = older->rest.get();
    places_[i].older = &older->place;
  }
  return true;
}

/// Gives an entry the values of `like` at another place: in the record that it has, if no one else can see that.
void MessageReader::move_listed(const Decoding& decoding, Listed& entry, const Ref<Record>& like, const Place& place,
                                Tick tick) {
  const auto put_in = [&](Record& record) {
    std::ranges::copy(place.lanes, record.lanes() + (record.find(*placed_) - record.lanes()));
  };
  if (tick <= entry.tick && !store_.followed()) return;
  if (!store_.followed() && entry.like == like && entry.value.unique()) {
    put_in(entry.value.edit());
    entry.tick = entry.value_tick = tick;
    return;
  }
  if (!decoding.afford(like->bytes())) return;
  Ref<Record> value = copy_record(store_.pool(), *like);
  put_in(value.edit());
  store_.apply({.slot = entry.slot, .tick = tick, .value = std::move(value)});
  if (!store_.followed()) entry.like = like;
}

bool MessageReader::read_batch(const Decoding& decoding, Tick tick) {
  const std::span<BatchRow> rows = batch_reader_.read_rows(decoding.in);
  if (!find_baselines(rows, tick)) return false;
  const std::span<Sample> values = batch_reader_.read_values(decoding, placed_, places_);
  for (std::size_t i = 0; i < values.size() && !decoding.in.failed(); ++i) {
    Sample& value = values[i];
    // In a batch that only moves entities none is new, so the entries stay where they were found.
    Listed* entry = entries_[i];
    if (!value) {
      move_listed(decoding, *entry, newer_[i]->rest, value.place, tick);
      if (rows[i].keep) value.rest = newer_[i]->rest;
    } else {
      store_.apply({.slot = rows[i].slot, .tick = tick, .value = value.rest});
      entry = store_.scene().listed(rows[i].slot);
    }
    update_baselines(entry->baselines, rows[i], tick, std::move(value));
  }
  return true;
}

void MessageReader::read_removals(BitReader& in, Tick tick) {
  const auto removal = static_cast<Removal>(in.take(2));
  if (removal == Removal::none) in.fail("a removal is of an unknown kind");
  std::array<std::uint32_t, block_rows> slots;
  const std::uint32_t count = read_slots(in, slots);
  for (std::uint32_t i = 0; i < count; ++i) store_.apply({.slot = slots[i], .tick = tick, .removal = removal});
}

void MessageReader::read_event(const Decoding& decoding, Tick tick, std::uint64_t serial) {
  const std::uint32_t age = decoding.in.take_natural();
  const std::uint32_t waits = decoding.in.take_natural();
  if (age > tick.value) decoding.in.fail("an event is from before the match");
  TimedEvent event{tick - age, event_decoder_.read(decoding)};
  if (!decoding.in.failed() && events_.offer(serial, std::move(event), waits >> 1) && (waits & 1) != 0) cuts_ = true;
}

}  // namespace tickhall::detail::codec
