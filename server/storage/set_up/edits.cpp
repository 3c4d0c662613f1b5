#include "storage/set_up/edits.hpp"

#include <algorithm>

#include "storage/set_up/stock.hpp"

namespace tickhall::detail {
namespace {

struct ByteRange {
  std::size_t offset = 0;
  std::size_t size = 0;
};

/// What is edited or kept as a whole: each field, but all of a vector such as Position together.
std::vector<ByteRange> units_of(const Descriptor& descriptor) {
  std::vector<ByteRange> units;
  std::string names;
  for (const Field& field : descriptor.fields) {
    units.push_back({field.offset, field.size});
    names += field.name + ' ';
  }
  return names == "x y z " ? std::vector<ByteRange>{{0, descriptor.size}} : units;
}

class SetUpEditor {
 public:
  SetUpEditor(World& world, Stock before, Stock after)
      : storage_(storage_of(world)), before_(std::move(before)), after_(std::move(after)) {}

  /// `renumbered` goes from that of the earlier set-up to that of today's.
  SetUpEdits apply(std::map<Entity, Entity>& renumbered) {
    const auto earlier_in_match = [earlier = std::exchange(renumbered, {})](Entity entity) {
      return earlier.contains(entity) ? earlier.at(entity) : entity;
    };
    const std::map<Entity, Entity> pairs = pair_entities(before_, after_, storage_.id<Position>());
    std::map<Entity, Entity> in_match;
    for (const auto& [entity, parts] : after_.entities)
      in_match[entity] = pairs.contains(entity) ? earlier_in_match(pairs.at(entity)) : storage_.reserve();
    before_.rename(earlier_in_match);
    after_.rename([&](Entity entity) { return in_match.contains(entity) ? in_match.at(entity) : Entity{}; });

    SetUpEdits edits;
    for (const auto& [entity, parts] : after_.entities) {
      const Entity own = in_match.at(entity);
      if (own != entity) renumbered[entity] = own;
      if (!pairs.contains(entity)) {
        spawn(own, parts);
        ++edits.spawned;
      } else if (const auto earlier = before_.entities.extract(pairs.at(entity)); storage_.alive(own)) {
        edits.changed += edit(own, earlier.mapped(), parts) ? 1 : 0;
      }
    }
    for (const auto& [entity, parts] : before_.entities) {
      edits.removed += storage_.alive(earlier_in_match(entity)) ? 1 : 0;
      storage_.destroy(earlier_in_match(entity));
    }
    edits.changed += edit({}, before_.singletons, after_.singletons) ? 1 : 0;
    return edits;
  }

 private:
  void construct(TypeId type, std::byte* value, const std::vector<std::byte>& bytes) const {
    if (value == nullptr) return;
    storage_.types()[type].info->construct(value);
    std::ranges::copy(bytes, value);
  }

  void spawn(Entity entity, const Stock::Parts& parts) {
    std::vector<TypeId> types;
    for (const auto& [type, value] : parts) types.push_back(type);
    storage_.place(entity, storage_.table(types));
    for (const auto& [type, value] : parts) construct(type, storage_.get(entity, type), value);
  }

  /// No entity stands for the singletons. Returns whether it changed anything.
  bool edit(Entity entity, const Stock::Parts& before, const Stock::Parts& after) {
    const auto has = [&](TypeId type) { return !entity || storage_.find(entity)->table->has(type); };
    bool changed = false;
    for (const auto& [type, value] : before) {
      if (after.contains(type) || !has(type)) continue;
      storage_.remove(entity, type);
      changed = true;
    }
    for (const auto& [type, value] : after) {
      if (before.contains(type)) {
        changed |= before.at(type) != value && has(type) && edit_value(entity, type, before.at(type), value);
      } else if (!has(type)) {
        construct(type, storage_.add(entity, type), value);
        changed = true;
      }
    }
    return changed;
  }

  bool edit_value(Entity entity, TypeId type, std::span<const std::byte> before, std::span<const std::byte> after) {
    const Descriptor& descriptor = *after_.descriptors[type];
    std::vector<std::byte> played(descriptor.size);
    copy_without_padding(descriptor, entity ? storage_.get(entity, type) : storage_.singleton(type), 1, played.data());
    bool changed = false;
    for (const auto [offset, size] : units_of(descriptor)) {
      const std::span<const std::byte> was = before.subspan(offset, size);
      if (std::ranges::equal(was, after.subspan(offset, size)) ||
          !std::ranges::equal(was, std::span(played).subspan(offset, size)))
        continue;
      std::ranges::copy(after.subspan(offset, size),
                        (entity ? storage_.edit(entity, type) : storage_.singleton(type)) + offset);
      changed = true;
    }
    return changed;
  }

  Storage& storage_;
  Stock before_;
  Stock after_;
};

/// For a match whose own set-up is unknown: an entity with the same id and components is taken to be the same.
std::map<Entity, Entity> adopt_entities(const World& world, const Stock& set_up) {
  const Storage& storage = storage_of(world);
  std::map<Entity, Entity> renumbered;
  for (const auto& [entity, parts] : set_up.entities) {
    const Table* table = storage.alive(entity) ? storage.find(entity)->table : nullptr;
    if (table == nullptr || !std::ranges::all_of(parts, [&](const auto& part) { return table->has(part.first); }))
      renumbered[entity] = {};
  }
  return renumbered;
}

}  // namespace

std::shared_ptr<const MatchOrigin> origin_of(const Simulation& simulation) {
  if (simulation.world().size() > max_origin_entities) return nullptr;
  return std::make_shared<const MatchOrigin>(MatchOrigin{simulation.save()});
}

Result<EditedMatch> load_with_edits(Simulation& simulation, ByteView checkpoint,
                                    const std::shared_ptr<const MatchOrigin>& origin) {
  const std::shared_ptr<const MatchOrigin> today = origin_of(simulation);
  const bool unedited = today && origin && today->checkpoint == origin->checkpoint;
  std::optional<Stock> after;
  std::optional<Stock> before;
  if (today && !unedited) after.emplace(simulation.world());
  // Loading brings the earlier set-up to today's schema, as it does the match.
  if (after && origin) {
    if (const Result<LoadReport> loaded = simulation.load(origin->checkpoint); !loaded) return loaded.error();
    before.emplace(simulation.world());
  }
  Result<LoadReport> loaded = simulation.load(checkpoint);
  if (!loaded) return loaded.error();
  EditedMatch match{*std::move(loaded), {}, unedited ? origin : nullptr};
  if (!after) return match;

  MatchOrigin next{today->checkpoint, before ? origin->renumbered : adopt_entities(simulation.world(), *after)};
  if (before)
    match.edits = SetUpEditor(simulation.world(), *std::move(before), *std::move(after)).apply(next.renumbered);
  match.origin = std::make_shared<const MatchOrigin>(std::move(next));
  return match;
}

}  // namespace tickhall::detail
