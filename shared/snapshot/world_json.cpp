#include "snapshot/world_json.hpp"

#include "base/text.hpp"
#include "schema/json.hpp"
#include "snapshot/replica.hpp"

namespace tickhall::detail {
namespace {

void append_members(std::string& out, const EntityView& view, const char* separator) {
  for (const ValueView& value : view.components()) {
    out += std::exchange(separator, ", ");
    out += json_string(value.descriptor->name);
    out += ": " + value.json();
  }
}

template <class Source>
std::string json_of_world(const Source& source) {
  std::string out = R"({"tick": )" + std::to_string(source.tick().value) + R"(, "entities": [)";
  const char* separator = "\n";
  source.each([&](const EntityView& view) {
    out += std::exchange(separator, ",\n");
    out += R"(  {"id": )" + std::to_string(view.entity().id) + R"(, "tick": )" + std::to_string(view.tick().value);
    append_members(out, view, ", ");
    out += '}';
  });
  out += ']';
  if (const std::optional<EntityView> singletons = source.singletons();
      singletons && !singletons->components().empty()) {
    out += ",\n \"singletons\": {\"tick\": " + std::to_string(singletons->tick().value);
    append_members(out, *singletons, ", ");
    out += '}';
  }
  return out + "}\n";
}

}  // namespace

std::string world_json(const Frame& frame) { return json_of_world(frame); }
std::string world_json(const Replica& replica) { return json_of_world(replica); }

}  // namespace tickhall::detail
