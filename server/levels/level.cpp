#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/format.h>

#include <tickhall/level.hpp>

#include "base/text.hpp"

namespace tickhall {

const detail::PrefabPart* Prefab::find(const detail::TypeInfo& type) const {
  const auto found = std::ranges::find(parts_, &type, &detail::PrefabPart::type);
  return found != parts_.end() ? &*found : nullptr;
}

Position Prefab::position(Vec3 at) const {
  const auto* offset = get<Position>();
  return Position::of(offset != nullptr ? at + offset->vec() : at);
}

void Prefab::place(detail::Storage& storage, Entity entity, Vec3 at) const {
  std::array<detail::TypeId, max_components + 1> ids{};
  std::size_t count = 0;
  for (const detail::PrefabPart& part : parts_) ids[count++] = storage.id(*part.type);
  if (!has<Position>()) ids[count++] = storage.id<Position>();

  // Straight into its final table: adding the components one by one would make a table for each step.
  storage.place(entity, storage.table({ids.data(), count}));
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const std::vector<std::byte>& value = parts_[index].value;
    if (!value.empty()) std::memcpy(storage.get(entity, ids[index]), value.data(), value.size());
  }
  new (storage.get(entity, storage.id<Position>())) Position(position(at));
}

Entity Prefab::spawn(World& world, Vec3 at) const {
  const Entity entity = detail::storage_of(world).reserve();
  place(detail::storage_of(world), entity, at);
  return entity;
}

Entity Prefab::spawn(Commands& commands, Vec3 at) const {
  const Entity entity = detail::buffer_of(commands).storage().reserve();
  detail::buffer_of(commands).push([this, entity, at](detail::Storage& storage) { place(storage, entity, at); });
  return entity;
}

void Prefab::add_to(Commands& commands, Entity entity, Vec3 at) const {
  for (const detail::PrefabPart& part : parts_)
    detail::buffer_of(commands).add_bytes(entity, *part.type, part.value.data());
  commands.add(entity, position(at));
}

const Prefab* Level::find(AssetId name) const {
  const auto found = std::ranges::find(prefabs_, name, &Prefab::id);
  return found != prefabs_.end() ? &*found : nullptr;
}

void Level::spawn(World& world) const {
  for (const Placement& sign : placements_) prefab(sign).spawn(world, grid_.centre(sign.cell));
  for (const LevelObject& placed : objects_) {
    if (placed.prefab) placed.prefab->spawn(world, placed.position);
  }
}

const LevelObject* Level::object(std::string_view name) const {
  const auto found = std::ranges::find_if(
      objects_, [&](const LevelObject& one) { return detail::equal_ignoring_case(one.name, name); });
  return found != objects_.end() ? &*found : nullptr;
}

Error Level::fault(std::string_view cause) const { return {fmt::format("{}: {}", map_place_, cause)}; }

Error Level::fault(const Placement& placement, std::string_view cause) const {
  return {fmt::format("{}:{}:{}: row {}, column {} of the map: {}", file_name_, placement.file_line,
                      placement.file_column, placement.cell.row + 1, placement.cell.column + 1, cause)};
}

}  // namespace tickhall
