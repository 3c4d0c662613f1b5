#include "capture/block_capture.hpp"

#include <algorithm>
#include <cstring>

#include "capture/quantise_strip.hpp"

namespace tickhall::detail::codec {
namespace {

/// Every so many ticks, one block is read whole, which finds writes through a pointer that was kept.
constexpr std::uint32_t ticks_between_audits = 16;

bool equal_strips(const Strip* a, const Strip* b) {
  return a == b ||
         (a != nullptr && b != nullptr && a->rows == b->rows && std::memcmp(a->lane(0), b->lane(0), a->bytes()) == 0);
}

bool written_since(const Column& column, const Run& run, Stamp seen) {
  const Stamp* const first = &column.stamps.chunks[run.table_row / chunk_rows];
  const Stamp* const last = &column.stamps.chunks[(run.table_row + run.count - 1) / chunk_rows];
  return std::any_of(first, last + 1, [seen](Stamp stamp) { return stamp > seen; });
}

/// Whether anything differs that every client may see. If hidden changes counted, traffic would betray them.
bool differs_in_public(const FrameSchema& schema, const Block& block, const Block& old) {
  const auto differs = [&](const Strip* now, const Strip* before) {
    if (block.restricted.none() && old.restricted.none()) return now != before;
    const Mask rows = rows_of(now) - block.restricted;
    return rows != rows_of(before) - old.restricted || differing(now, before, rows).any();
  };
  bool found = differs(block.roster.get(), old.roster.get());
  each_pair(block.strips(), old.strips(), [&](const Ref<Strip>& now, const Ref<Strip>& before) {
    const TypeIndex type = (now ? now : before)->type;
    if (found || type >= schema.size() || schema[type].audience != Audience::everyone) return;
    found = differs(now.get(), before.get());
  });
  return found;
}

}  // namespace

BlockCapturer::BlockCapturer(WorldLayout& layout)
    : world_(layout),
      schema_(*layout.schema),
      visibility_(schema_.find_local("Visibility")),
      rotation_(schema_.find("Rotation")),
      attached_(schema_.find("Attached")),
      sources_(layout.ids.size()) {}

/// Finds the block's runs and which rows have each type, and returns its roster.
Ref<Strip> BlockCapturer::lay_out_block(std::uint32_t index, const Block* old) {
  std::vector<Run>& runs = world_.blocks[index].runs;
  runs.clear();
  LaneBuffer generations;
  std::uint32_t count = 0;
  Mask rows;
  const auto add = [&](std::span<const TypeIndex> types, const Mask& range) {
    rows |= range;
    for (const TypeIndex type : types) {
      Source& source = sources_[type];
      source.rows = source.present ? source.rows | range : range;
      if (!std::exchange(source.present, true)) present_.push_back(type);
    }
  };
  if (index == 0 && !world_.singletons.empty()) {
    add(world_.singletons, Mask::below(1));
    generations[count++] = 0;
  }
  const std::span<const Storage::Slot> slots = world_.storage.slots().subspan(index * block_rows);
  for (std::uint32_t row = 0; row < std::min<std::size_t>(block_rows, slots.size()); ++row) {
    const Storage::Slot& slot = slots[row];
    if (slot.table == nullptr || world_.watches[slot.table->index].types.empty()) continue;
    generations[count++] = static_cast<Lane>(slot.generation);
    if (row != 0 && slots[row - 1].table == slot.table && slots[row - 1].row + 1 == slot.row) {
      ++runs.back().count;
    } else {
      runs.push_back({slot.table->index, slot.row, static_cast<std::uint16_t>(row), 1});
    }
  }
  for (const Run& run : runs) add(world_.watches[run.table].types, Mask::range(run.first, run.count));
  std::ranges::sort(present_);

  if (count == 0) return {};
  Ref<Strip> roster = make_strip(pool_, 0, 1, rows);
  std::copy_n(generations.begin(), count, roster.edit().lane(0));
  return old != nullptr && equal_strips(roster.get(), old->roster.get()) ? old->roster : roster;
}

/// Returns whether any of the block's components may have been written. Singletons have no stamps, so they may have.
bool BlockCapturer::mark_written(std::uint32_t index, Stamp seen) {
  bool any = index == 0;
  if (index == 0) {
    for (const TypeIndex type : world_.singletons) sources_[type].written = true;
  }
  for (const Run& run : world_.blocks[index].runs) {
    for (const auto& [type, column] : world_.watches[run.table].written) {
      if (!sources_[type].written && written_since(*column, run, seen)) any = sources_[type].written = true;
    }
  }
  return any;
}

/// The block's components of one type, next to each other.
const std::byte* BlockCapturer::values_of(const BlockLayout& layout, TypeIndex type, std::uint32_t count) {
  const std::size_t size = schema_[type].size;
  const TypeId id = world_.ids[type];
  gathered_.resize(std::max(gathered_.size(), size * count / sizeof(std::max_align_t) + 1));
  auto* const gathered = reinterpret_cast<std::byte*>(gathered_.data());
  if (schema_[type].role == Role::singleton) {
    // Making a singleton here would change the world, and with it the checkpoint.
    const Storage::Type& entry = world_.storage.types()[id];
    if (entry.singleton) return entry.singleton->at(0);
    entry.info->construct(gathered);
    return gathered;
  }
  std::byte* next = gathered;
  for (const Run& run : layout.runs) {
    const Column* column = world_.watches[run.table].table->column(id);
    if (column == nullptr) continue;
    if (run.count == count) return column->values.at(run.table_row);
    next = std::copy_n(column->values.at(run.table_row), size * run.count, next);
  }
  return gathered;
}

Ref<Strip> BlockCapturer::capture_strip(const BlockLayout& layout, TypeIndex type, const Mask& rows,
                                        const Ref<Strip>& old) {
  if (!std::exchange(sources_[type].written, false) && old && old->rows == rows) return old;
  const Descriptor& descriptor = schema_[type];
  Ref<Strip> made = make_strip(pool_, type, descriptor.lanes, rows);
  Strip& strip = made.edit();
  strip.changed_at = tick_;
  if (strip.lanes != 0) quantise_strip(descriptor, values_of(layout, type, strip.count), strip);
  if (equal_strips(&strip, old.get())) return old;
  if (type >= schema_.size()) tally_.claims_changed = true;
  return made;
}

Ref<Strip> BlockCapturer::audit_strip(const BlockLayout& layout, const Ref<Strip>& old) {
  const bool marked = std::exchange(sources_[old->type].written, true);
  Ref<Strip> strip = capture_strip(layout, old->type, old->rows, old);
  if (!marked && strip != old) tally_.unmarked = old->type;
  return strip;
}

Ref<Block> BlockCapturer::capture_block(std::uint32_t index, const Ref<Block>& old, Stamp seen) {
  BlockLayout& layout = world_.blocks[index];
  const bool stale = std::exchange(layout.stale, false);
  Ref<Strip> roster = stale ? lay_out_block(index, old.get()) : Ref<Strip>();
  const bool audited =
      tick_.value % ticks_between_audits == 0 && tick_.value / ticks_between_audits % world_.blocks.size() == index;
  const bool same_veil = old && old->veiled == layout.veiled;
  if (!mark_written(index, seen) && !stale && !audited && same_veil) return old;

  const std::span<const Ref<Strip>> old_strips = old ? old->strips() : std::span<const Ref<Strip>>();
  strips_.clear();
  if (stale) {
    const Ref<Strip> absent;
    for (const TypeIndex type : present_) {
      const auto before = std::ranges::find(old_strips, type, [](const Ref<Strip>& strip) { return strip->type; });
      strips_.push_back(
          capture_strip(layout, type, sources_[type].rows, before != old_strips.end() ? *before : absent));
      sources_[type].present = false;
    }
    present_.clear();
  } else {
    roster = old->roster;
    for (const Ref<Strip>& strip : old_strips)
      strips_.push_back(audited ? audit_strip(layout, strip) : capture_strip(layout, strip->type, strip->rows, strip));
  }
  if (same_veil && roster == old->roster && std::ranges::equal(strips_, old_strips)) return old;
  Ref<Block> block = make_block(pool_, std::move(roster), strips_);
  describe(block.edit(), old.get(), layout.veiled);
  return block;
}

/// An entity is hidden from a client by its Visibility, by having no component for that client, or by its parent.
void BlockCapturer::mark_audiences(Block& block, const Mask& veiled) const {
  std::array<Mask, 3> with;  // By Audience.
  for (const Ref<Strip>& strip : block.strips()) {
    if (strip->type < schema_.size()) with[static_cast<std::size_t>(schema_[strip->type].audience)] |= strip->rows;
  }
  const auto [with_public, with_owner, with_team] = with;
  block.restricted = (with_owner | with_team) - with_public;
  Mask owner_only = block.restricted - with_team;
  if (const Strip* visibility = visibility_ ? block.find(*visibility_) : nullptr) {
    std::uint32_t rank = 0;
    visibility->rows.each([&](std::uint32_t row) {
      const auto to = static_cast<Audience>(visibility->lane(0)[rank]);
      block.restricted.set(row, to != Audience::everyone);
      owner_only.set(row, to == Audience::owner);
      block.anywhere.set(row, visibility->lane(1)[rank++] != 0);
    });
  }
  block.shown_to_team = block.restricted - owner_only;
  block.hidden_itself = block.restricted;
  block.veiled = veiled;
  block.restricted |= veiled;
  block.for_team = block.shown_to_team | with_team;
  block.for_owner = block.restricted | with_owner | with_team;
}

/// Sets what the Replicator needs to know about a new block.
void BlockCapturer::describe(Block& block, const Block* old, const Mask& veiled) {
  mark_audiences(block, veiled);
  const auto same_rows = [](const Ref<Strip>& a, const Ref<Strip>& b) {
    return a == b || (a->type == b->type && a->rows == b->rows);
  };
  const bool reshaped =
      old == nullptr || block.roster != old->roster || !std::ranges::equal(block.strips(), old->strips(), same_rows);
  if (reshaped || veiled != old->veiled || (attached_ && block.find(*attached_) != old->find(*attached_)))
    tally_.claims_changed = true;
  block.touched_at = tick_;
  block.reshaped_at = reshaped ? tick_ : old->reshaped_at;
  block.changed_at = old == nullptr || differs_in_public(schema_, block, *old) ? tick_ : old->changed_at;
  if (old == nullptr || !rotation_) return;
  const Strip* now = block.find(*rotation_);
  const Strip* before = old->find(*rotation_);
  const Mask both = (rows_of(now) & rows_of(before)) - block.restricted - old->restricted;
  block.turning = block.changed_at == tick_ ? differing(now, before, both).any() : old->turning;
}

CaptureTally BlockCapturer::capture(std::span<Ref<Block>> blocks, std::uint32_t first, std::span<const Ref<Block>> old,
                                    Tick tick, Stamp seen) {
  tick_ = tick;
  tally_ = {};
  const Ref<Block> absent;
  const std::size_t end = first + blocks.size();
  for (std::uint32_t index = first; index < end; ++index) {
    if (index + 2 < std::min(old.size(), end)) {
      prefetch_block(*old[index + 2]);
      prefetch_line(world_.blocks[index + 2].runs.data());
      prefetch(old[index + 1]->roster.get());
      for (const Ref<Strip>& strip : old[index + 1]->strips()) prefetch(strip.get());
    }
    const Block& block =
        *(blocks[index - first] = capture_block(index, index < old.size() ? old[index] : absent, seen));
    if (block.changed_at == tick && block.roster) tally_.changing_rows += block.roster->count;
  }
  return tally_;
}

}  // namespace tickhall::detail::codec
