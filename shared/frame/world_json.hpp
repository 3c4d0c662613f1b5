// The replicated world as JSON: {"tick": 120, "entities": [{"id": 7, "tick": 120, "Position": {...}}, ...]}.
// Replicated singletons, if there are any, follow under "singletons". The text ends with a line break.
#pragma once

#include <optional>
#include <string>

#include "frame/entity_view.hpp"

namespace tickhall::detail {

class WorldJsonWriter {
 public:
  explicit WorldJsonWriter(Tick tick);

  void add(const EntityView& entity);
  std::string finish(const std::optional<EntityView>& singletons) &&;

 private:
  void add_components(const EntityView& view);

  std::string text_;
  const char* separator_ = "\n";
};

/// Of a Frame or a Replica.
template <class Source>
std::string world_json(const Source& source) {
  WorldJsonWriter writer(source.tick());
  source.each([&](const EntityView& entity) { writer.add(entity); });
  return std::move(writer).finish(source.singletons());
}

}  // namespace tickhall::detail
