#include <algorithm>

#include <tickhall/detail/own_schema.hpp>
#include <tickhall/game.hpp>

namespace tickhall::detail {
namespace {

std::vector<const OwnSchema*>& own_schemas() {
  static std::vector<const OwnSchema*> schemas;
  return schemas;
}

}  // namespace

OwnSchema::OwnSchema(const GameDefinition& game, std::string_view name, void (*use)(World&)) noexcept
    : game_(&game), name_(name), use_(use) {
  own_schemas().insert(std::ranges::upper_bound(own_schemas(), name, {}, &OwnSchema::name_), this);
}

void OwnSchema::use_all(const GameDefinition& game, World& world) {
  for (const OwnSchema* schema : own_schemas()) {
    // Definitions are copied, and a test may wrap the set-up in its own, so the name is what identifies a game.
    if (schema->game_->name == game.name) schema->use_(world);
  }
}

}  // namespace tickhall::detail
