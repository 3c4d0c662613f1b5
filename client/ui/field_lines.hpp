// An entity's replicated values as lines of text, for any schema.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tickhall/presentation.hpp>

#include "frame/entity_view.hpp"

namespace tickhall::detail {

struct AssetPack;

struct FieldLine {
  std::string component;
  std::string field;  ///< Empty on the line that names the component.
  std::string value;
  std::string exact;  ///< Unrounded, for noticing changes.
  std::optional<Colour> swatch;

  /// 1 if it changed, or was added, on the way to the tick shown; it fades over the ticks that follow.
  float heat = 0;
  std::string previous;  ///< The value before the last change.
};

/// `assets`, which may be null, supplies the names of assets.
std::vector<FieldLine> list_fields(const EntityView& entity, const AssetPack* assets);

/// Its player, or else the components that say most about it, as in "Coin, Shape disc".
std::string entity_caption(const EntityView& entity, const AssetPack* assets);

}  // namespace tickhall::detail
