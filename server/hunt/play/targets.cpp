#include "hunt/play/targets.hpp"

#include <algorithm>
#include <limits>

#include <tickhall/components.hpp>
#include <tickhall/presentation.hpp>
#include <tickhall/replication.hpp>

#include "game/offers.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t most_holders = 4096;

}  // namespace

Targets::Targets(const World& world) : world_(world), types_(native_types(storage_of(world))) {
  World plain;
  plain.use<Position, Rotation, Scale, Velocity, Solid, Teleport, PresentationSchema, ReplicationSchema>();
  const std::vector<NativeType> common = native_types(storage_of(plain));
  for (const NativeType& type : types_)
    common_.push_back(type.info->name.starts_with(engine_prefix) ||
                      std::ranges::count(common, type.info, &NativeType::info) > 0);
}

std::vector<Entity> Targets::holders(TypeId type) const {
  std::vector<Entity> entities;
  for (const Table* table : storage_of(world_).match({&type, 1}, {}).tables) {
    const auto wanted =
        static_cast<std::ptrdiff_t>(std::min<std::size_t>(table->size(), most_holders - entities.size()));
    entities.insert(entities.end(), table->entities.begin(), table->entities.begin() + wanted);
  }
  std::ranges::sort(entities, {}, &Entity::index);
  return entities;
}

Entity Targets::find(MoveTarget target, Entity avatar) const {
  std::vector<Entity> entities = holders(types_[target.type].id);
  std::erase(entities, avatar);
  if (entities.empty()) return {};
  const Position* own = world_.get<Position>(avatar);
  if (target.number != MoveTarget::nearest || own == nullptr) return entities[target.number % entities.size()];
  return std::ranges::min(entities, {}, [&](Entity entity) {
    const Position* place = world_.get<Position>(entity);
    return place != nullptr ? glm::distance(place->vec(), own->vec()) : std::numeric_limits<float>::max();
  });
}

MoveTarget Targets::pick(Rng& random, bool placed) const {
  Storage& storage = storage_of(world_);
  const Table* chosen = nullptr;
  std::uint32_t total = 0;
  for (const std::unique_ptr<Table>& table : storage.tables()) {
    if (table->size() == 0 || table->dead) continue;
    std::uint32_t weight = 1;
    for (std::size_t index = 0; index < types_.size(); ++index)
      weight = !common_[index] && table->has(types_[index].id) ? 8 : weight;
    if (placed && !table->has(storage.id<Position>())) continue;
    total += weight;
    if (random.below(total) < weight) chosen = table.get();
  }

  // The rarest component tells best what the thing is, and one of the game's own better than a common one.
  MoveTarget target;
  std::vector<Entity> fellows;
  for (std::size_t index = 0; chosen != nullptr && index < types_.size(); ++index) {
    if (!chosen->has(types_[index].id)) continue;
    std::vector<Entity> others = holders(types_[index].id);
    if (!fellows.empty() && std::pair<bool, std::size_t>(common_[index], others.size()) >=
                                std::pair<bool, std::size_t>(common_[target.type], fellows.size()))
      continue;
    fellows = std::move(others);
    target.type = static_cast<std::uint16_t>(index);
  }
  if (chosen != nullptr && random.chance(0.5F)) {
    const Entity entity = chosen->entities[random.below(chosen->size())];
    target.number = static_cast<std::uint16_t>(std::ranges::find(fellows, entity) - fellows.begin());
  }
  return target;
}

std::vector<Entity> Targets::offered_widgets(Entity avatar) const {
  std::vector<Entity> widgets;
  world_.each<const MenuItem>([&](Entity widget, const MenuItem&) {
    const bool works = world_.has<PushButton>(widget) || world_.has<Toggle>(widget) || world_.has<ListBox>(widget) ||
                       world_.has<TextField>(widget);
    if (works && is_offered(world_, widget, avatar)) widgets.push_back(widget);
  });
  std::ranges::sort(widgets, {}, [&](Entity widget) { return std::pair(world_.get<MenuItem>(widget)->order, widget); });
  return widgets;
}

}  // namespace tickhall::detail
