// The components that a level may name, and the checks on what it sets in them.
#pragma once

#include <optional>

#include <tickhall/level.hpp>

#include "schema/native.hpp"

namespace tickhall::detail {

class PrefabParts {
 public:
  PrefabParts(const World& world, const Assets& assets);

  std::vector<std::string> names() const;
  Result<NativeType> type_named(std::string_view name) const;

  /// Adds it with its defaults, if `parts` lacks it.
  Result<PrefabPart*> part_in(std::vector<PrefabPart>& parts, const TypeInfo& type) const;

  /// The path of a field that names no asset, clip, joint or prefab. It would only show as something that is missing.
  std::optional<std::string> unknown_name(const Descriptor& descriptor, const PrefabPart& part,
                                          const Level& level) const;

 private:
  const Assets& assets_;
  Storage& storage_;
  std::vector<NativeType> types_;
};

/// A level with only the signs and prefabs of `defaults`.
Result<Level> read_prefabs(const World& world, const Assets& assets, const LevelFile& defaults);

}  // namespace tickhall::detail
