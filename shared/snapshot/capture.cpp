#include "snapshot/capture.hpp"

#include <algorithm>
#include <cstring>

#include <tickhall/ecs/world.hpp>
#include <tickhall/error.hpp>

#include "schema/native.hpp"
#include "snapshot/frame_data.hpp"
#include "snapshot/quantise_strip.hpp"

namespace tickhall::detail {
namespace codec {
namespace {

/// The types of schemas/replication.fbs, which frames carry for the Replicator alone.
bool guides_replication(std::string_view name) {
  return name == "Viewer" || name == "SpectatorView" || name == "Owner" || name == "Team" || name == "Visibility" ||
         name == "Priority";
}

struct TableWatch {
  struct Written {
    TypeIndex type;
    const Column* column;
  };

  const Table* table = nullptr;
  std::vector<TypeIndex> types;  ///< Empty if its entities are not replicated.
  std::vector<Written> columns;  ///< Those of `types` that are not tags.
  std::vector<Written> written;  ///< The columns with writes since the last capture.
  std::vector<Entity> entities;  ///< As at the last capture.
  std::uint64_t version = 0;
};

/// Neighbouring slots that are neighbouring rows of one table.
struct Run {
  std::uint32_t table = 0;
  std::uint32_t table_row = 0;
  std::uint16_t first = 0;
  std::uint16_t count = 0;
};

struct BlockLayout {
  std::vector<Run> runs;
  bool stale = true;
};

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

class Capturer {
 public:
  explicit Capturer(Storage& storage);

  const SharedSchema& schema() const { return schema_; }
  Frame capture(Tick tick);

 private:
  struct Source {
    TypeId id = 0;
    EventCursor events;
    Mask rows;  ///< In the block being captured, as are the next two.
    bool present = false;
    bool written = false;
  };

  void watch_new_tables();
  void note_moved_rows(TableWatch& watch);
  void mark_stale(Entity entity);
  Ref<Strip> lay_out_block(std::uint32_t index, const Block* old);
  bool mark_written(std::uint32_t index, Stamp seen);
  Ref<Block> capture_block(std::uint32_t index, const Ref<Block>& old, Stamp seen);
  Ref<Strip> capture_strip(const BlockLayout& layout, TypeIndex type, const Mask& rows, const Ref<Strip>& old);
  const std::byte* values_of(const BlockLayout& layout, TypeIndex type, std::uint32_t count);
  void mark_audiences(Block& block) const;
  void describe(Block& block, const Block* old);
  void capture_events();

  Storage& storage_;
  SharedSchema schema_;
  std::optional<TypeIndex> visibility_;
  std::optional<TypeIndex> rotation_;
  std::vector<Source> sources_;  ///< By TypeIndex.
  std::vector<TypeIndex> singletons_;
  std::vector<TypeIndex> event_types_;
  ChangeCursor cursor_;
  std::vector<TableWatch> watches_;  ///< By table index.
  std::vector<BlockLayout> layouts_{1};
  Pool pool_;
  Frame last_;
  Tick tick_;
  Tick claims_changed_at_;

  std::vector<TypeIndex> present_;
  std::vector<Ref<Strip>> strips_;
  std::vector<Ref<Block>> blocks_;
  std::vector<Ref<Record>> events_;
  std::vector<std::max_align_t> gathered_;
  std::vector<Lane> event_lanes_;
  RecordBuilder builder_;
};

Capturer::Capturer(Storage& storage) : storage_(storage), cursor_(storage.make_cursor()) {
  std::vector<std::pair<const Descriptor*, TypeId>> types;
  for (std::size_t id = 0; id < storage.types().size(); ++id) {
    const Descriptor* descriptor = descriptor_of(*storage.types()[id].info);
    if (descriptor == nullptr || !(descriptor->replicated || guides_replication(descriptor->name))) continue;
    types.emplace_back(descriptor, static_cast<TypeId>(id));
  }
  // By name, so that the numbering does not depend on which type a game happened to mention first.
  std::ranges::sort(types, {}, [](const auto& type) {
    return std::pair(!type.first->replicated, std::string_view(type.first->name));
  });
  std::vector<const Descriptor*> replicated;
  std::vector<const Descriptor*> local;
  for (const auto& [descriptor, id] : types) {
    const auto type = static_cast<TypeIndex>(sources_.size());
    (descriptor->replicated ? replicated : local).push_back(descriptor);
    sources_.push_back({.id = id});
    if (descriptor->role == Role::singleton) singletons_.push_back(type);
    if (descriptor->role != Role::event) continue;
    event_types_.push_back(type);
    sources_.back().events = storage.events(id).subscribe();
  }
  schema_ = FrameSchema::refer_to(replicated, local);
  visibility_ = schema_->find_local("Visibility");
  rotation_ = schema_->find("Rotation");
}

void Capturer::watch_new_tables() {
  while (watches_.size() < storage_.tables().size()) {
    const Table& table = *storage_.tables()[watches_.size()];
    TableWatch& watch = watches_.emplace_back(TableWatch{.table = &table});
    for (std::size_t type = 0; type < sources_.size() && !table.dead; ++type) {
      if (table.has(sources_[type].id)) watch.types.push_back(static_cast<TypeIndex>(type));
    }
    if (!watch.types.empty() && watch.types.front() >= schema_->size()) watch.types.clear();
    for (const TypeIndex type : watch.types) {
      if (const Column* column = table.column(sources_[type].id)) watch.columns.push_back({type, column});
    }
    watch.written.reserve(watch.columns.size());
  }
}

void Capturer::mark_stale(Entity entity) {
  if (entity.index() >= max_slots) throw UsageError("a replicated world holds at most 4,194,303 entities at once");
  const std::uint32_t block = entity.index() / block_rows;
  if (block >= layouts_.size()) layouts_.resize(block + 1);
  layouts_[block].stale = true;
}

void Capturer::note_moved_rows(TableWatch& watch) {
  const std::vector<Entity>& now = watch.table->entities;
  std::vector<Entity>& before = watch.entities;
  for (std::size_t row = now.size(); row < before.size(); ++row) mark_stale(before[row]);
  before.resize(now.size());
  constexpr std::size_t stride = 64;
  for (std::size_t first = 0; first < now.size(); first += stride) {
    const std::size_t end = std::min(first + stride, now.size());
    if (std::memcmp(&now[first], &before[first], (end - first) * sizeof(Entity)) == 0) continue;
    for (std::size_t row = first; row < end; ++row) {
      if (now[row] == before[row]) continue;
      if (before[row]) mark_stale(before[row]);
      mark_stale(before[row] = now[row]);
    }
  }
  watch.version = watch.table->version;
}

/// Finds the block's runs and which rows have each type, and returns its roster.
Ref<Strip> Capturer::lay_out_block(std::uint32_t index, const Block* old) {
  std::vector<Run>& runs = layouts_[index].runs;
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
  if (index == 0 && !singletons_.empty()) {
    add(singletons_, Mask::below(1));
    generations[count++] = 0;
  }
  const std::span<const Storage::Slot> slots = storage_.slots().subspan(index * block_rows);
  for (std::uint32_t row = 0; row < std::min<std::size_t>(block_rows, slots.size()); ++row) {
    const Storage::Slot& slot = slots[row];
    if (slot.table == nullptr || watches_[slot.table->index].types.empty()) continue;
    generations[count++] = static_cast<Lane>(slot.generation);
    if (row != 0 && slots[row - 1].table == slot.table && slots[row - 1].row + 1 == slot.row) {
      ++runs.back().count;
    } else {
      runs.push_back({slot.table->index, slot.row, static_cast<std::uint16_t>(row), 1});
    }
  }
  for (const Run& run : runs) add(watches_[run.table].types, Mask::range(run.first, run.count));
  std::ranges::sort(present_);

  if (count == 0) return {};
  Ref<Strip> roster = make_strip(pool_, 0, 1, rows);
  std::copy_n(generations.begin(), count, roster.edit().lane(0));
  return old != nullptr && equal_strips(roster.get(), old->roster.get()) ? old->roster : roster;
}

/// Returns whether any of the block's components may have been written. Singletons have no stamps, so they may have.
bool Capturer::mark_written(std::uint32_t index, Stamp seen) {
  bool any = index == 0;
  if (index == 0) {
    for (const TypeIndex type : singletons_) sources_[type].written = true;
  }
  for (const Run& run : layouts_[index].runs) {
    for (const auto& [type, column] : watches_[run.table].written) {
      if (!sources_[type].written && written_since(*column, run, seen)) any = sources_[type].written = true;
    }
  }
  return any;
}

/// The block's components of one type, next to each other.
const std::byte* Capturer::values_of(const BlockLayout& layout, TypeIndex type, std::uint32_t count) {
  const std::size_t size = (*schema_)[type].size;
  const TypeId id = sources_[type].id;
  gathered_.resize(std::max(gathered_.size(), size * count / sizeof(std::max_align_t) + 1));
  auto* const gathered = reinterpret_cast<std::byte*>(gathered_.data());
  if ((*schema_)[type].role == Role::singleton) {
    // Making a singleton here would change the world, and with it the checkpoint.
    const Storage::Type& entry = storage_.types()[id];
    if (entry.singleton) return entry.singleton->at(0);
    entry.info->construct(gathered);
    return gathered;
  }
  std::byte* next = gathered;
  for (const Run& run : layout.runs) {
    const Column* column = watches_[run.table].table->column(id);
    if (column == nullptr) continue;
    if (run.count == count) return column->values.at(run.table_row);
    next = std::copy_n(column->values.at(run.table_row), size * run.count, next);
  }
  return gathered;
}

Ref<Strip> Capturer::capture_strip(const BlockLayout& layout, TypeIndex type, const Mask& rows, const Ref<Strip>& old) {
  if (!std::exchange(sources_[type].written, false) && old && old->rows == rows) return old;
  const Descriptor& descriptor = (*schema_)[type];
  Ref<Strip> made = make_strip(pool_, type, descriptor.lanes, rows);
  Strip& strip = made.edit();
  strip.changed_at = tick_;
  if (strip.lanes != 0) quantise_strip(descriptor, values_of(layout, type, strip.count), strip);
  if (equal_strips(&strip, old.get())) return old;
  if (type >= schema_->size()) claims_changed_at_ = tick_;
  return made;
}

Ref<Block> Capturer::capture_block(std::uint32_t index, const Ref<Block>& old, Stamp seen) {
  BlockLayout& layout = layouts_[index];
  const bool stale = std::exchange(layout.stale, false);
  Ref<Strip> roster = stale ? lay_out_block(index, old.get()) : Ref<Strip>();
  if (!mark_written(index, seen) && !stale) return old;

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
      strips_.push_back(capture_strip(layout, strip->type, strip->rows, strip));
  }
  if (old && roster == old->roster && std::ranges::equal(strips_, old_strips)) return old;
  Ref<Block> block = make_block(pool_, std::move(roster), strips_);
  describe(block.edit(), old.get());
  return block;
}

/// An entity is hidden from a client by its Visibility, or by having no component for that client.
void Capturer::mark_audiences(Block& block) const {
  std::array<Mask, 3> with;  // By Audience.
  for (const Ref<Strip>& strip : block.strips()) {
    if (strip->type < schema_->size()) with[static_cast<std::size_t>((*schema_)[strip->type].audience)] |= strip->rows;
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
  block.for_team = block.shown_to_team | with_team;
  block.for_owner = block.restricted | with_owner | with_team;
}

/// Sets what the Replicator needs to know about a new block.
void Capturer::describe(Block& block, const Block* old) {
  mark_audiences(block);
  const auto same_rows = [](const Ref<Strip>& a, const Ref<Strip>& b) {
    return a == b || (a->type == b->type && a->rows == b->rows);
  };
  const bool reshaped =
      old == nullptr || block.roster != old->roster || !std::ranges::equal(block.strips(), old->strips(), same_rows);
  if (reshaped) claims_changed_at_ = tick_;
  block.touched_at = tick_;
  block.reshaped_at = reshaped ? tick_ : old->reshaped_at;
  block.changed_at = old == nullptr || differs_in_public(*schema_, block, *old) ? tick_ : old->changed_at;
  if (old == nullptr || !rotation_) return;
  const Strip* now = block.find(*rotation_);
  const Strip* before = old->find(*rotation_);
  const Mask both = (rows_of(now) & rows_of(before)) - block.restricted - old->restricted;
  block.turning = block.changed_at == tick_ ? differing(now, before, both).any() : old->turning;
}

void Capturer::capture_events() {
  for (const TypeIndex type : event_types_) {
    const Descriptor& descriptor = (*schema_)[type];
    const EventQueue::Unread unread = storage_.events(sources_[type].id).take(*sources_[type].events);
    if (unread.count == 0) continue;
    event_lanes_.resize(std::max<std::size_t>(event_lanes_.size(), descriptor.lanes));
    for (std::size_t i = 0; i < unread.count; ++i) {
      quantise(descriptor, unread.data + i * descriptor.size, 1, event_lanes_.data(), 1);
      builder_.add(type, descriptor.lanes, event_lanes_.data(), 1);
      events_.push_back(builder_.finish(pool_, 0));
    }
  }
}

Frame Capturer::capture(Tick tick) {
  invariant(!last_ || tick > last_.tick(), "frames are captured at rising ticks");
  tick_ = tick;
  const Stamp seen = *cursor_;
  watch_new_tables();
  for (TableWatch& watch : watches_) {
    if (!watch.types.empty() && watch.version != watch.table->version) note_moved_rows(watch);
    watch.written.clear();
    if (watch.entities.empty()) continue;
    for (const TableWatch::Written& entry : watch.columns) {
      if (entry.column->stamps.latest > seen) watch.written.push_back(entry);
    }
  }

  const std::span<const Ref<Block>> old = last_ ? last_.data().blocks() : std::span<const Ref<Block>>();
  const Ref<Block> absent;
  std::uint32_t changing_rows = 0;
  for (std::uint32_t index = 0; index < layouts_.size(); ++index) {
    if (index + 2 < old.size()) {
      prefetch_block(*old[index + 2]);
      prefetch_line(layouts_[index + 2].runs.data());
      prefetch(old[index + 1]->roster.get());
      for (const Ref<Strip>& strip : old[index + 1]->strips()) prefetch(strip.get());
    }
    const Block& block = *blocks_.emplace_back(capture_block(index, index < old.size() ? old[index] : absent, seen));
    if (block.changed_at == tick && block.roster) changing_rows += block.roster->count;
  }
  storage_.advance(*cursor_);
  capture_events();

  Ref<FrameData> data = make_frame(pool_, schema_, tick, blocks_, events_);
  data.edit().changing_rows = changing_rows;
  data.edit().claims_changed_at = claims_changed_at_;
  return last_ = Frame(std::move(data));
}

}  // namespace
}  // namespace codec

class FrameCapture::State : public codec::Capturer {
  using Capturer::Capturer;
};

FrameCapture::FrameCapture(World& world) : state_(std::make_unique<State>(storage_of(world))) {}
FrameCapture::~FrameCapture() = default;

const SharedSchema& FrameCapture::schema() const { return state_->schema(); }
Frame FrameCapture::capture(Tick tick) { return state_->capture(tick); }

}  // namespace tickhall::detail
