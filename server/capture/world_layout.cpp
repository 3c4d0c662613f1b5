#include "capture/world_layout.hpp"

#include <algorithm>
#include <cstring>

#include <tickhall/error.hpp>

#include "schema/native.hpp"

namespace tickhall::detail::codec {
namespace {

/// The types of schemas/replication.fbs, which frames carry for the Replicator alone.
bool guides_replication(std::string_view name) {
  return name == "Viewer" || name == "SpectatorView" || name == "Owner" || name == "Team" || name == "Visibility" ||
         name == "Priority";
}

}  // namespace

WorldLayout::WorldLayout(Storage& world) : storage(world) {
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
    const auto type = static_cast<TypeIndex>(ids.size());
    (descriptor->replicated ? replicated : local).push_back(descriptor);
    ids.push_back(id);
    if (descriptor->role == Role::singleton) singletons.push_back(type);
  }
  schema = FrameSchema::refer_to(replicated, local);
}

void WorldLayout::watch_new_tables() {
  while (watches.size() < storage.tables().size()) {
    const Table& table = *storage.tables()[watches.size()];
    TableWatch& watch = watches.emplace_back(TableWatch{.table = &table});
    for (std::size_t type = 0; type < ids.size() && !table.dead; ++type) {
      if (table.has(ids[type])) watch.types.push_back(static_cast<TypeIndex>(type));
    }
    if (!watch.types.empty() && watch.types.front() >= schema->size()) watch.types.clear();
    for (const TypeIndex type : watch.types) {
      if (const Column* column = table.column(ids[type])) watch.columns.push_back({type, column});
    }
    watch.written.reserve(watch.columns.size());
  }
}

void WorldLayout::mark_stale(Entity entity) {
  if (entity.index() >= max_slots) throw UsageError("a replicated world holds at most 4,194,303 entities at once");
  const std::uint32_t block = entity.index() / block_rows;
  if (block >= blocks.size()) blocks.resize(block + 1);
  blocks[block].stale = true;
}

void WorldLayout::note_moved_rows(TableWatch& watch) {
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

void WorldLayout::set_veiled(std::span<const Entity> entities) {
  for (const std::uint32_t block : veiled_blocks_) blocks[block].veiled = {};
  veiled_blocks_.clear();
  for (const Entity entity : entities) {
    Mask& veiled = blocks[entity.index() / block_rows].veiled;
    if (veiled.none()) veiled_blocks_.push_back(entity.index() / block_rows);
    veiled.set(entity.index() % block_rows);
  }
}

std::size_t WorldLayout::refresh(Stamp seen) {
  watch_new_tables();
  std::size_t written = 0;
  for (TableWatch& watch : watches) {
    if (!watch.types.empty() && watch.version != watch.table->version) note_moved_rows(watch);
    watch.written.clear();
    if (watch.entities.empty()) continue;
    for (const TableWatch::Written& entry : watch.columns) {
      if (entry.column->stamps.latest > seen) watch.written.push_back(entry);
    }
    if (!watch.written.empty()) written += watch.entities.size();
  }
  return written;
}

}  // namespace tickhall::detail::codec
