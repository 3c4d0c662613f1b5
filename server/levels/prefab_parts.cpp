#include "levels/prefab_parts.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include <tickhall/ai.hpp>
#include <tickhall/detail/identity.hpp>
#include <tickhall/detail/physics.hpp>
#include <tickhall/detail/screens.hpp>

#include "assets/pack.hpp"
#include "base/text.hpp"

namespace tickhall::detail {

PrefabParts::PrefabParts(const World& world, const Assets& assets)
    : assets_(assets), storage_(storage_of(world)), types_(native_types(storage_)) {
  // The engine's optional parts are registered when a level names them, unless the game has taken the name.
  World optional_parts;
  if (!storage_.sealed()) optional_parts.use<AiSchema, PhysicsSchema, ScreensSchema>();
  for (const NativeType& type : native_types(storage_of(optional_parts))) {
    const auto is_namesake = [&](const NativeType& known) { return known.info->name == type.info->name; };
    if (std::ranges::none_of(types_, is_namesake)) types_.push_back(type);
  }
  std::erase_if(types_, [](const NativeType& type) { return type.info->kind != Kind::component; });
  // Only the room gives out seats.
  std::erase_if(types_, [](const NativeType& type) {
    return type.info == &type_info<Seat>() || type.info == &type_info<PlayerId>();
  });
}

std::vector<std::string> PrefabParts::names() const {
  std::vector<std::string> all;
  all.reserve(types_.size());
  for (const NativeType& type : types_) all.emplace_back(bare_name(type.info->name));
  return all;
}

Result<NativeType> PrefabParts::type_named(std::string_view name) const {
  if (const NativeType* type = find_by_name(types_, trim(name))) return *type;
  return Error{"unknown component " + quote(name) + suggest(name, names())};
}

Result<PrefabPart*> PrefabParts::part_in(std::vector<PrefabPart>& parts, const TypeInfo& type) const {
  storage_.declare(type);
  if (const auto part = std::ranges::find(parts, &type, &PrefabPart::type); part != parts.end()) return &*part;
  if (parts.size() == Prefab::max_components)
    return Error{fmt::format("a prefab has at most {} components", Prefab::max_components)};
  return &parts.emplace_back(PrefabPart{&type, default_value(type)});
}

std::optional<std::string> PrefabParts::unknown_name(const Descriptor& descriptor, const PrefabPart& part,
                                                     const Level& level) const {
  for (const Leaf& leaf : descriptor.leaves) {
    if (leaf.field.type != FieldType::asset) continue;
    AssetId name;
    std::memcpy(&name.hash, &part.value[leaf.field.offset], sizeof(name.hash));
    if (name && level.find(name) == nullptr && pack_of(assets_).name_of(name).empty()) return leaf.path;
  }
  return {};
}

}  // namespace tickhall::detail
