#include "replication/list_channel.hpp"

#include <algorithm>
#include <limits>

namespace tickhall::detail::codec {
namespace {

/// Beyond this many entities without a baseline, a join is paced and waits for acknowledgements before repeating.
constexpr std::size_t joins_per_snapshot = 2048;

/// Removals are cheap, and an entity that lingers is noticed.
constexpr float ending_weight = 16;

/// When the budget is short, datagrams smaller than this would be mostly headers.
constexpr std::size_t smallest_worthwhile_bytes = 300;

void encode_rows(const ListTurn& turn, bool with_baselines) {
  ListWorkspace& work = turn.work;
  std::size_t count = 0;
  const auto write_batch = [&] {
    work.encoded.put(static_cast<std::uint64_t>(Item::batch), item_bits);
    work.batches.write(work.encoded, {work.records.pool, work.records.schema, std::span(work.rows).first(count),
                                      work.records.placed, std::span(work.places).first(count)});
  };
  for (const ListEntry* entry : work.chunk) {
    if (entry->removal != Removal::none || static_cast<bool>(entry->newer.value) != with_baselines) continue;
    BatchRow& row = work.rows[count];
    entry->describe(turn.frame.tick, row, work.places[count]);
    if (row.keep) prefetch_line(row.value);
    if (row.newer != row.value) {
      prefetch(row.newer);
      prefetch(row.older);
    }
    if (++count < block_rows) continue;
    write_batch();
    count = 0;
  }
  if (count != 0) write_batch();
}

void encode_removals(ListWorkspace& work, Removal removal) {
  work.slots.clear();
  for (const ListEntry* entry : work.chunk) {
    if (entry->removal == removal) work.slots.push_back(entry->slot);
  }
  for (std::span<const std::uint32_t> rest = work.slots; !rest.empty();) {
    const std::size_t count = std::min<std::size_t>(rest.size(), block_rows);
    work.encoded.put(static_cast<std::uint64_t>(Item::removals), item_bits);
    work.encoded.put(static_cast<std::uint64_t>(removal), 2);
    write_slots(work.encoded, rest.first(count));
    rest = rest.subspan(count);
  }
}

/// Leaves the entries in `work.chunk` and their items in `work.encoded`. New entities go in batches of their own, so
/// that components which only they need cost the others nothing.
void encode_chunk(const ListTurn& turn, std::span<ListEntry* const> entries) {
  ListWorkspace& work = turn.work;
  work.chunk.assign(entries.begin(), entries.end());
  if (!std::ranges::is_sorted(work.chunk)) std::ranges::sort(work.chunk);
  bool removals = false;
  for (ListEntry* entry : work.chunk) {
    if (entry->removal == Removal::none && (!entry->value || entry->sampled_at != turn.frame.tick)) {
      entry->sample(turn.frame, work.records);
    }
    removals |= entry->removal != Removal::none;
  }
  work.encoded.clear();
  encode_rows(turn, true);
  encode_rows(turn, false);
  if (!removals) return;
  for (const Removal removal : {Removal::destroyed, Removal::left_view, Removal::released})
    encode_removals(work, removal);
}

/// Starts loading what `sample` will read for the entries that are soon to come, a link of the chain at a time.
void prefetch_samples(const FrameData& frame, std::span<const ListEntry> coming) {
  constexpr std::size_t step = 4;
  const auto block_for = [&](std::size_t ahead) {
    const bool samples =
        ahead < coming.size() && coming[ahead].sent && coming[ahead].value && coming[ahead].sampled_at != frame.tick;
    return samples ? frame.blocks()[coming[ahead].slot / block_rows].get() : nullptr;
  };
  if (const Block* block = block_for(3 * step)) {
    prefetch_line(block);
    prefetch_line(block + 1);
  }
  if (const Block* block = block_for(2 * step)) {
    for (const Ref<Strip>& strip : block->strips()) prefetch_line(&strip->count);
  }
  if (const Block* block = block_for(step)) {
    for (const Ref<Strip>& strip : block->strips()) {
      if (strip->changed_at <= coming[step].sampled_at || strip->count != block_rows) continue;
      for (std::uint32_t lane = 0; lane < std::min(strip->lanes, 4U); ++lane) {
        prefetch_line(strip->lane(lane) + coming[step].slot % block_rows);
      }
    }
  }
}

Lane generation_at(const FrameData& frame, std::uint32_t slot) {
  return frame.blocks()[slot / block_rows]->generation(slot % block_rows);
}

}  // namespace

void ListChannel::end_entry(ListEntry& entry, const FrameData& frame, bool sharing) {
  const Block* block = frame.block_holding(entry.slot);
  const bool alive = block != nullptr && generation_at(frame, entry.slot) == entry.generation;
  const bool shared = alive && sharing && !block->restricted.test(entry.slot % block_rows);
  entry.restart(frame.tick);
  entry.removal = shared ? Removal::released : alive ? Removal::left_view : Removal::destroyed;
  entry.weight = ending_weight;
  entry.acknowledged = !entry.may_be_held;
}

void ListChannel::update(const ListTurn& turn, std::span<const Wanted> wanted, bool sharing) {
  const FrameData& frame = turn.frame;
  // The client takes one update for each entity and tick.
  if (updated_at_ == frame.tick) return;
  std::vector<const Wanted*>& arrivals = turn.work.arrivals;
  arrivals.clear();
  auto next = wanted.begin();
  auto kept = entries_.begin();
  for (ListEntry& entry : entries_) {
    for (; next != wanted.end() && next->slot < entry.slot; ++next) arrivals.push_back(&*next);
    if (next != wanted.end() && next->slot == entry.slot) {
      const bool may_be_another =
          frame.claims_changed_at > updated_at_ && frame.blocks()[entry.slot / block_rows]->reshaped_at > updated_at_;
      if (entry.removal != Removal::none || entry.access != next->access ||
          (may_be_another && entry.generation != generation_at(frame, entry.slot))) {
        entry.restart(frame.tick);
        entry.generation = generation_at(frame, entry.slot);
        entry.access = next->access;
      }
      entry.glance(next->seen, frame.tick);
      ++next;
    } else if (entry.removal == Removal::none) {
      end_entry(entry, frame, sharing);
    }
    if (entry.removal != Removal::none && entry.acknowledged) continue;
    if (&*kept != &entry) *kept = std::move(entry);
    ++kept;
  }
  entries_.erase(kept, entries_.end());
  for (; next != wanted.end(); ++next) arrivals.push_back(&*next);
  insert_arrivals(turn);
  updated_at_ = frame.tick;
}

/// Merges from the back, so that no entry moves twice.
void ListChannel::insert_arrivals(const ListTurn& turn) {
  const std::vector<const Wanted*>& arrivals = turn.work.arrivals;
  std::size_t unmoved = entries_.size();
  entries_.resize(unmoved + arrivals.size());
  for (std::size_t left = arrivals.size(); left != 0; --left) {
    const Wanted& arrival = *arrivals[left - 1];
    for (; unmoved != 0 && entries_[unmoved - 1].slot > arrival.slot; --unmoved) {
      entries_[unmoved - 1 + left] = std::move(entries_[unmoved - 1]);
    }
    entries_[unmoved - 1 + left] = {.slot = arrival.slot,
                                    .generation = generation_at(turn.frame, arrival.slot),
                                    .access = arrival.access,
                                    .since = turn.frame.tick,
                                    .changed_at = turn.frame.tick};
  }
}

bool ListChannel::find_due(const ListTurn& turn) {
  std::vector<ListEntry*>& due = turn.work.due;
  due.clear();
  const bool large_join = std::exchange(unjoined_, 0) > joins_per_snapshot;
  std::size_t joining = 0;
  bool all = true;
  oldest_unjoined_.reset();
  for (ListEntry& entry : entries_) {
    if (!cut_short_) prefetch_samples(turn.frame, {&entry, entries_.data() + entries_.size()});
    // One that is already waiting for its turn is sampled when that comes.
    if (entry.sent && entry.removal == Removal::none && entry.sampled_at != turn.frame.tick)
      entry.sample(turn.frame, turn.work.records);
    if (entry.acknowledged) continue;
    if (!entry.joined && entry.removal == Removal::none) {
      ++unjoined_;
      oldest_unjoined_ = std::min(oldest_unjoined_.value_or(entry.since), entry.since);
      const bool waits =
          (large_join && turn.out.now() < entry.repeat_at) || (!cut_short_ && ++joining > joins_per_snapshot);
      if (waits &&
          std::ranges::find(turn.viewpoint.avatars, entry.slot, &Entity::index) == turn.viewpoint.avatars.end()) {
        all = false;
        continue;
      }
    }
    due.push_back(&entry);
  }
  return all;
}

/// Puts the most overdue first and drops those that cannot be afforded. Returns whether an own avatar is due.
bool ListChannel::rank_due(const ListTurn& turn, std::size_t affordable) {
  std::vector<ListEntry*>& due = turn.work.due;
  for (ListEntry* entry : due) {
    if (entry->weight == 0) entry->weight = turn.interest.weight(turn.viewpoint, entry->slot);
    entry->priority += entry->weight;
  }
  for (const std::uint32_t slot : turn.awaited) {
    const auto entry = std::ranges::lower_bound(entries_, slot, {}, &ListEntry::slot);
    // Until it has had time to be acknowledged, once is enough.
    if (entry != entries_.end() && entry->slot == slot && !entry->acknowledged && turn.out.now() >= entry->repeat_at)
      entry->priority = std::numeric_limits<float>::max();
  }
  bool urgent = false;
  for (const Entity avatar : turn.viewpoint.avatars) {
    const auto entry = std::ranges::lower_bound(entries_, avatar.index(), {}, &ListEntry::slot);
    if (entry == entries_.end() || entry->slot != avatar.index() || entry->acknowledged) continue;
    entry->priority = std::numeric_limits<float>::infinity();
    urgent = true;
  }
  // Ties go by slot, so that neighbours travel together and their numbers cost next to nothing.
  const auto sooner = [](const ListEntry* a, const ListEntry* b) {
    return a->priority != b->priority ? a->priority > b->priority : a < b;
  };
  const auto end = due.begin() + static_cast<std::ptrdiff_t>(std::min(affordable, due.size()));
  std::partial_sort(due.begin(), end, due.end(), sooner);
  due.erase(end, due.end());
  return urgent;
}

void ListChannel::write(const ListTurn& turn) {
  const bool all_found = find_due(turn);
  const std::size_t due_count = turn.work.due.size();
  all_current_ = all_found && due_count == 0;
  const double affordable = static_cast<double>(turn.out.total_room()) / bits_per_entity_;
  const bool ranked = due_count != 0 && (cut_short_ || affordable < 1.5 * static_cast<double>(due_count));
  const bool urgent = ranked && rank_due(turn, static_cast<std::size_t>(affordable * 1.25) + 8);

  const bool vouches = all_found && !ranked;
  std::span<ListEntry* const> due = turn.work.due;
  std::size_t written = 0;
  std::uint32_t first_slot = 0;
  const ListEntry* first_entry = entries_.data();
  bits_ = 0;
  while (!due.empty()) {
    const std::size_t count = write_chunk(turn, due, vouches ? Outgoing::unchanged_bits : 0);
    if (count == 0) break;
    written += count;
    due = due.subspan(count);
    const std::uint32_t end_slot = due.empty() ? first_slot : due.front()->slot;
    const ListEntry* next_entry = due.empty() ? entries_.data() + entries_.size() : due.front();
    const bool skipped_some = next_entry - std::exchange(first_entry, next_entry) != static_cast<std::ptrdiff_t>(count);
    // This is true only together with the chunk, so it goes in the same message or not at all.
    if (vouches && skipped_some && turn.out.room() >= Outgoing::unchanged_bits) {
      turn.out.add_unchanged(Item::unchanged_list, first_slot, end_slot - first_slot);
    }
    first_slot = end_slot;
    if (due.empty()) break;
    turn.out.flush();
    if (turn.out.room() < smallest_worthwhile_bytes * 4) break;
  }
  cut_short_ = written != due_count;
  if (cut_short_) turn.out.save_for(urgent ? smallest_worthwhile_bytes : Budget::no_limit);
}

/// Sends as many from the front as fill the current message, and returns how many.
std::size_t ListChannel::write_chunk(const ListTurn& turn, std::span<ListEntry* const> due, std::size_t reserved_bits) {
  const BitWriter& encoded = turn.work.encoded;
  const auto room = static_cast<double>(turn.out.room() - std::min(turn.out.room(), reserved_bits));
  std::size_t count = std::clamp<std::size_t>(static_cast<std::size_t>(room * 0.96 / bits_per_entity_), 1, due.size());
  for (;;) {
    encode_chunk(turn, due.first(count));
    const auto bits = static_cast<double>(encoded.bits());
    bits_per_entity_ = std::max(bits / static_cast<double>(count), 1.0);
    if (bits <= room || count == 1) break;
    count = std::clamp<std::size_t>(static_cast<std::size_t>(room * 0.96 / bits_per_entity_), 1, count - 1);
  }
  // One outsize entity says little about the next.
  bits_per_entity_ = std::min(bits_per_entity_, 256.0);
  if (!turn.out.fit(encoded.bits())) return 0;
  turn.out.add_items(encoded);
  bits_ += encoded.bits();
  for (ListEntry* entry : turn.work.chunk) note_sent(turn, *entry);
  return count;
}

void ListChannel::note_sent(const ListTurn& turn, ListEntry& entry) {
  const bool keep = entry.value && entry.keeps(turn.frame.tick);
  in_flight_.push_back({turn.out.sequence(), entry.slot, keep ? entry.value : Sample()});
  if (keep) entry.kept_at = turn.frame.tick;
  if (!entry.joined) entry.repeat_at = turn.out.now() + turn.out.patience();
  entry.sent = entry.may_be_held = true;
  entry.priority = 0;
  if (entry.value) entry.weight = 0;
}

const ListEntry* ListChannel::find(std::uint32_t slot) const {
  const auto entry = std::ranges::lower_bound(entries_, slot, {}, &ListEntry::slot);
  return entry != entries_.end() && entry->slot == slot ? &*entry : nullptr;
}

void ListChannel::write_unchanged(Outgoing& out) const {
  if (all_current_ && !entries_.empty()) out.add_unchanged(Item::unchanged_list, 0, 0);
}

void ListChannel::acknowledge(Sequence sequence, Tick tick) {
  auto entry = entries_.begin();
  in_flight_.each_in(sequence, [&](Sent& sent) {
    // A message's slots rise, and mostly to one of the next few entries.
    for (int step = 0; step < 4 && entry != entries_.end() && entry->slot < sent.slot; ++step) ++entry;
    if (entry != entries_.end() && entry->slot < sent.slot) {
      entry = std::ranges::lower_bound(entry, entries_.end(), sent.slot, {}, &ListEntry::slot);
    }
    if (entry != entries_.end() && entry->slot == sent.slot) entry->acknowledge(tick, std::move(sent.kept));
  });
}

void ListChannel::resend_all(Tick tick) {
  in_flight_.clear();
  for (ListEntry& entry : entries_) {
    if (entry.removal != Removal::none) continue;
    const auto [generation, access] = std::pair(entry.generation, entry.access);
    entry.restart(tick);
    entry.generation = generation;
    entry.access = access;
  }
}

}  // namespace tickhall::detail::codec
