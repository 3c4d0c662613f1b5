#include "frame/world_json.hpp"

#include <utility>

#include "base/text.hpp"

namespace tickhall::detail {

WorldJsonWriter::WorldJsonWriter(Tick tick)
    : text_(R"({"tick": )" + std::to_string(tick.value) + R"(, "entities": [)") {}

void WorldJsonWriter::add(const EntityView& entity) {
  text_ += std::exchange(separator_, ",\n");
  text_ += R"(  {"id": )" + std::to_string(entity.entity().id) + R"(, "tick": )" + std::to_string(entity.tick().value);
  add_components(entity);
}

std::string WorldJsonWriter::finish(const std::optional<EntityView>& singletons) && {
  text_ += ']';
  if (singletons && !singletons->components().empty()) {
    text_ += ",\n \"singletons\": {\"tick\": " + std::to_string(singletons->tick().value);
    add_components(*singletons);
  }
  return std::move(text_) + "}\n";
}

void WorldJsonWriter::add_components(const EntityView& view) {
  for (const ValueView& value : view.components()) {
    text_ += ", " + json_string(value.descriptor->name) + ": " + value.json();
  }
  text_ += '}';
}

}  // namespace tickhall::detail
