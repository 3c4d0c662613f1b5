#include "mirror/world_writer.hpp"

#include <algorithm>
#include <cstring>

#include <tickhall/replication.hpp>

#include "base/wide.hpp"
#include "schema/native.hpp"

namespace tickhall::detail::codec {
namespace {

// Past these, entities and components are left out: a server must not be able to exhaust a client's memory.
constexpr std::size_t max_mirrored_tables = 4096;
constexpr std::size_t max_mirrored_bytes = std::size_t{512} << 20;

}  // namespace

WorldWriter::WorldWriter(const FrameSchema& schema, Storage& storage)
    : storage_(storage),
      bindings_(schema.size()),
      remote_(storage.types().size()),
      teleport_(schema.find("Teleport")),
      teleport_lanes_(teleport_ ? schema[*teleport_].lanes : 0) {
  for (std::size_t id = 0; id < storage.types().size(); ++id) {
    const TypeInfo& info = *storage.types()[id].info;
    const Descriptor* local = descriptor_of(info);
    const std::optional<TypeIndex> type = local != nullptr ? schema.find(local->name) : std::nullopt;
    if (!type || schema[*type].role != local->role) continue;
    bindings_[*type] = Binding{static_cast<TypeId>(id), &info, local->role, Translation(schema[*type], *local)};
    remote_[id] = type;
    scratch_.resize(std::max(scratch_.size(), info.size / sizeof(std::max_align_t) + 1));
  }
}

std::byte* WorldWriter::scratch_for(const Binding& binding) {
  auto* const value = reinterpret_cast<std::byte*>(scratch_.data());
  binding.info->construct(value);
  return value;
}

bool WorldWriter::has_room() const {
  return storage_.tables().size() < max_mirrored_tables && table_bytes_ < max_mirrored_bytes;
}

/// Tables never shrink, so what counts is the most rows that each has had.
void WorldWriter::count_growth(Entity entity) {
  const Table& table = *storage_.find(entity)->table;
  if (table.index >= peak_rows_.size()) peak_rows_.resize(table.index + 1);
  if (table.size() <= peak_rows_[table.index]) return;
  ++peak_rows_[table.index];
  table_bytes_ += sizeof(Entity);
  for (const Column& column : table.columns) table_bytes_ += column.values.type().size + sizeof(Stamp);
}

void WorldWriter::set(std::uint32_t slot, const std::optional<EntityView>& view) {
  if (view) view->components(components_);
  if (slot == 0) {
    if (!view) return;
    for (const ValueView& value : components_) {
      const Binding* bound = binding(value.type, Role::singleton);
      if (bound != nullptr) bound->translation.read(value.lanes, value.stride, storage_.singleton(bound->id));
    }
    return;
  }
  const Entity old = slot < storage_.slots().size() ? Entity::from(slot, storage_.slots()[slot].generation) : Entity{};
  if (view && view->entity() == old && storage_.alive(old)) return update(old);
  storage_.destroy(old);
  if (view && has_room()) spawn(view->entity());
}

void WorldWriter::spawn(Entity entity) {
  ids_.clear();
  for (const ValueView& value : components_) {
    if (const Binding* bound = binding(value.type, Role::component)) ids_.push_back(bound->id);
  }
  Table& table = storage_.table(ids_);
  storage_.reserve_at(entity);
  const std::uint32_t row = storage_.place(entity, table);
  for (const ValueView& value : components_) {
    const Binding* bound = binding(value.type, Role::component);
    if (bound == nullptr || bound->info->size == 0) continue;
    std::byte* const component = table.column(bound->id)->values.at(row);
    bound->info->construct(component);
    bound->translation.read(value.lanes, value.stride, component);
  }
  count_growth(entity);
}

void WorldWriter::update(Entity entity) {
  ids_ = storage_.find(entity)->table->types;
  for (const TypeId id : ids_) {
    if (id >= remote_.size() || !remote_[id] || !has_room()) continue;
    if (std::ranges::find(components_, *remote_[id], &ValueView::type) == components_.end())
      storage_.remove(entity, id);
  }
  for (const ValueView& value : components_) {
    const Binding* bound = binding(value.type, Role::component);
    if (bound == nullptr) continue;
    if (!storage_.find(entity)->table->has(bound->id)) {
      if (!has_room()) continue;
      if (std::byte* added = storage_.add(entity, bound->id)) bound->info->construct(added);
    }
    const std::byte* const held = storage_.get(entity, bound->id);
    if (held == nullptr) continue;
    // Only a real difference may count as a change, or reactive queries would fire for every neighbour.
    std::byte* const wanted = scratch_for(*bound);
    std::memcpy(wanted, held, bound->info->size);
    bound->translation.read(value.lanes, value.stride, wanted);
    if (std::memcmp(wanted, held, bound->info->size) == 0) continue;
    std::memcpy(storage_.edit(entity, bound->id), wanted, bound->info->size);
  }
  count_growth(entity);
}

void WorldWriter::remove_all() {
  for (std::uint32_t slot = 1; slot < storage_.slots().size(); ++slot) {
    const Entity entity = Entity::from(slot, storage_.slots()[slot].generation);
    if (storage_.alive(entity)) emit_departure(entity, false);
    set(slot, std::nullopt);
  }
}

void WorldWriter::emit(const Record& event) {
  const Binding* bound = binding(event.parts().front().type, Role::event);
  if (bound == nullptr) return;
  std::byte* const value = scratch_for(*bound);
  bound->translation.read(event.lanes(), 1, value);
  storage_.events(bound->id).push(value);
}

void WorldWriter::emit_departure(Entity entity, bool destroyed) {
  const Departure departure{entity, destroyed};
  storage_.events(storage_.id<Departure>()).push(reinterpret_cast<const std::byte*>(&departure));
}

Mask WorldWriter::needs_setting(const Block* from, const Block& to, const Mask& rows) const {
  if (from == nullptr) return to.rows() & rows;
  if (from == &to) return {};
  const Mask same = same_entities(*from, to, rows);
  Mask found = ((from->rows() | to.rows()) & rows) - same;
  each_pair(from->strips(), to.strips(), [&](const Ref<Strip>& before, const Ref<Strip>& after) {
    if (before == after) return;
    const Mask had = rows_of(before.get()) & same;
    const Mask has = rows_of(after.get()) & same;
    found |= had ^ has;
    if (after && snaps(after->type)) found |= differing(before.get(), after.get(), had & has);
  });
  return found;
}

bool WorldWriter::needs_setting(const Record& from, const Record& to) const {
  if (&from == &to) return false;
  if (from.generation != to.generation || !same_parts(from, to)) return true;
  return std::ranges::any_of(to.parts(), [&](const Part& part) {
    return snaps(part.type) && !equal_lanes(from.lanes() + part.first_lane, to.lanes() + part.first_lane, part.lanes);
  });
}

Mask WorldWriter::continuous(const Block& from, const Block& to, const Mask& rows) const {
  const Mask same = same_entities(from, to, rows);
  if (!teleport_) return same;
  const Strip* before = from.find(*teleport_);
  const Strip* after = to.find(*teleport_);
  const Mask both = same & rows_of(before) & rows_of(after);
  return same - (rows_of(after) ^ rows_of(before)) - differing(before, after, both);
}

bool WorldWriter::continuous(const Record& from, const Record& to) const {
  if (from.generation != to.generation) return false;
  if (!teleport_) return true;
  const Lane* before = from.find(*teleport_);
  const Lane* after = to.find(*teleport_);
  return before == nullptr || after == nullptr ? before == after : equal_lanes(before, after, teleport_lanes_);
}

inline void WorldWriter::blend_value(std::uint32_t slot, const Binding& binding, const Lane* from,
                                     std::size_t from_stride, const Lane* to, std::size_t to_stride, double share) {
  if (slot == 0) {
    if (binding.role != Role::singleton) return;
    binding.translation.blend(from, from_stride, to, to_stride, share, storage_.singleton(binding.id));
    return;
  }
  if (slot >= storage_.slots().size()) return;
  const Storage::Slot& place = storage_.slots()[slot];
  Column* const column = place.table != nullptr ? place.table->column(binding.id) : nullptr;
  if (column != nullptr &&
      binding.translation.blend(from, from_stride, to, to_stride, share, column->values.at(place.row))) {
    column->stamps.mark(place.row, storage_.moment());
  }
}

void WorldWriter::blend_strips(std::uint32_t block, const Binding& binding, const Strip& from, const Strip& to,
                               const Mask& rows, double share) {
  if (rows.none()) return;
  const std::span<const Translation::Step> steps = binding.translation.only_steps();
  if (steps.size() == 3 && binding.role == Role::component) return blend_vectors(block, binding, from, to, rows, share);
  rows.each([&](std::uint32_t row) {
    blend_value(block * block_rows + row, binding, from.at(row), from.count, to.at(row), to.count, share);
  });
}

/// Positions are nearly all of the work in a large world, so three floats are blended a lane at a time.
void WorldWriter::blend_vectors(std::uint32_t block, const Binding& binding, const Strip& from, const Strip& to,
                                const Mask& rows, double share) {
  const std::span<const Translation::Step> steps = binding.translation.only_steps();
  const Selection in_from(from.rows, rows);
  const Selection in_to(to.rows, rows);
  std::array<LaneBuffer, 2> scratch;
  std::array<std::array<float, block_rows>, 3> values;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Lane* const start = in_from.gather(from.lane(steps[axis].lane), scratch[0].data());
    const Lane* const end = in_to.gather(to.lane(steps[axis].lane), scratch[1].data());
    run_wide([=, step = steps[axis], count = in_from.size(), out = values[axis].data()] {
      for (std::uint32_t i = 0; i < count; ++i) out[i] = step.between(start[i], end[i], share);
    });
  }

  const std::span<const Storage::Slot> slots = storage_.slots();
  const std::array offsets{steps[0].offset, steps[1].offset, steps[2].offset};
  const Moment moment = storage_.moment();
  const Table* table = nullptr;
  Column* column = nullptr;
  std::uint32_t next = 0;
  rows.each([&](std::uint32_t row) {
    const std::uint32_t rank = next++;
    if (block * block_rows + row >= slots.size()) return;
    const Storage::Slot& place = slots[block * block_rows + row];
    if (place.table != table) {
      table = place.table;
      column = table != nullptr ? table->column(binding.id) : nullptr;
    }
    if (column == nullptr) return;
    std::byte* const component = column->values.at(place.row);
    const auto write = [&](std::size_t axis) {
      const float old = std::exchange(*value_at<float>(component + offsets[axis]), values[axis][rank]);
      return std::bit_cast<std::uint32_t>(old) ^ std::bit_cast<std::uint32_t>(values[axis][rank]);
    };
    if ((write(0) | write(1) | write(2)) != 0) column->stamps.mark(place.row, moment);
  });
}

Mask WorldWriter::blend(std::uint32_t block, const Block& from, const Block& to, const Mask& rows, const Mask& stale,
                        double share) {
  Mask moved;
  if (rows.none()) return moved;
  const Mask gliding = &from == &to ? Mask{} : continuous(from, to, rows);
  for (const Ref<Strip>& start : from.strips()) {
    if (start->type >= bindings_.size() || !bindings_[start->type]) continue;
    const Binding& bound = *bindings_[start->type];
    if (!bound.translation.blends()) continue;
    const Strip* end = to.find(start->type);
    const Mask moving = end == start.get() ? Mask{} : gliding & start->rows & rows_of(end);
    if (moving.any()) blend_strips(block, bound, *start, *end, moving, share);
    blend_strips(block, bound, *start, *start, (rows & stale & start->rows) - moving, 0);
    moved |= moving;
  }
  return moved;
}

void WorldWriter::blend(std::uint32_t slot, const Record& from, const Record& to, double share) {
  for (const Part& part : from.parts()) {
    if (!bindings_[part.type] || !bindings_[part.type]->translation.blends()) continue;
    const Lane* const start = from.lanes() + part.first_lane;
    const Lane* const end = to.find(part.type);
    blend_value(slot, *bindings_[part.type], start, 1, end != nullptr ? end : start, 1, share);
  }
}

}  // namespace tickhall::detail::codec
