#include "storage/set_up/stock.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <unordered_map>

#include <tickhall/math.hpp>

#include "schema/field_bytes.hpp"

namespace tickhall::detail {
namespace {

/// What two entities must have in common.
struct Likeness {
  bool types = false;
  bool place = false;
  bool other_values = false;
};

constexpr auto likenesses = std::to_array<Likeness>({
    {true, true, true},    // Untouched.
    {true, true, false},   // Changed where it stands.
    {true, false, true},   // Moved.
    {true, false, false},  // Both.
    {false, true, false},  // Given other components.
});

/// Empty if it cannot be alike in that way.
std::string likeness_key(const Stock::Parts& parts, Likeness likeness, TypeId position) {
  std::string key = likeness.types ? "*" : "";
  for (const auto& [type, value] : parts) {
    if (likeness.types) key.append(reinterpret_cast<const char*>(&type), sizeof type);
    if ((type == position ? likeness.place : likeness.other_values) && !value.empty())
      key.append(reinterpret_cast<const char*>(value.data()), value.size());
  }
  return key;
}

using Groups = std::unordered_map<std::string, std::deque<Entity>>;

Groups group_by(const Stock& stock, Likeness likeness, TypeId position) {
  Groups groups;
  for (const auto& [entity, parts] : stock.entities) groups[likeness_key(parts, likeness, position)].push_back(entity);
  groups.erase("");
  return groups;
}

/// Things of one kind that have all moved by the same way. In a row, most would land where a neighbour stood.
std::map<Entity, Entity> pair_shifted_groups(const Stock& before, const Stock& after, TypeId position) {
  const Likeness but_for_place{true, false, true};
  Groups earlier_groups = group_by(before, but_for_place, position);
  std::map<Entity, Entity> pairs;
  for (const auto& group : group_by(after, but_for_place, position)) {
    const std::deque<Entity>& later = group.second;
    const std::deque<Entity>& earlier = earlier_groups[group.first];
    if (earlier.size() != later.size() || !after.entities.at(later.front()).contains(position)) continue;
    const auto way = [&](std::size_t index) {
      return read_as<Vec3>(after.entities.at(later[index]).at(position).data()) -
             read_as<Vec3>(before.entities.at(earlier[index]).at(position).data());
    };
    bool together = true;
    for (std::size_t index = 1; index < later.size(); ++index)
      together = together && glm::distance(way(index), way(0)) < 1e-3F;
    for (std::size_t index = 0; together && index < later.size(); ++index) pairs[later[index]] = earlier[index];
  }
  return pairs;
}

bool shares_most_types(const Stock::Parts& a, const Stock::Parts& b) {
  const auto shared = std::ranges::count_if(a, [&](const auto& part) { return b.contains(part.first); });
  return 2 * shared > std::min(std::ssize(a), std::ssize(b));
}

}  // namespace

Stock::Stock(const World& world) {
  Storage& storage = storage_of(world);
  for (const Storage::Type& type : storage.types()) descriptors.push_back(descriptor_of(*type.info));
  const auto copy = [&](Parts& parts, TypeId type, const std::byte* value) {
    std::vector<std::byte>& bytes = parts[type];
    if (descriptors[type] == nullptr || value == nullptr) return;
    bytes.resize(descriptors[type]->size);
    copy_without_padding(*descriptors[type], value, 1, bytes.data());
  };
  for (const std::unique_ptr<Table>& table : storage.tables()) {
    if (table->dead) continue;
    for (const Entity entity : table->entities) {
      Parts& parts = entities[entity];
      for (const TypeId type : table->types) copy(parts, type, storage.get(entity, type));
    }
  }
  for (const NativeType& type : native_types(storage)) {
    if (type.descriptor->role == Role::singleton) copy(singletons, type.id, storage.singleton(type.id));
  }
}

void Stock::rename(const std::function<Entity(Entity)>& renamed) {
  const auto rename_in = [&](Parts& parts) {
    for (auto& [type, value] : parts) {
      if (value.empty()) continue;
      for (const Leaf& leaf : descriptors[type]->leaves) {
        std::byte* field = &value[leaf.field.offset];
        if (leaf.field.type == FieldType::entity && read_as<Entity>(field))
          write_as(field, renamed(read_as<Entity>(field)));
      }
    }
  };
  for (auto& [entity, parts] : entities) rename_in(parts);
  rename_in(singletons);
}

std::map<Entity, Entity> pair_entities(Stock before, Stock after, TypeId position) {
  // One more entity early in a set-up changes every later id.
  for (Stock* stock : {&before, &after}) stock->rename([](Entity) { return Entity{}; });
  std::map<Entity, Entity> pairs;
  const auto pair_up = [&](Entity later, Entity earlier) {
    pairs[later] = earlier;
    before.entities.erase(earlier);
    return true;
  };
  for (const auto& [later, earlier] : pair_shifted_groups(before, after, position)) {
    pair_up(later, earlier);
    after.entities.erase(later);
  }
  for (const Likeness likeness : likenesses) {
    Groups waiting = group_by(before, likeness, position);
    std::erase_if(after.entities, [&](const auto& later) {
      const auto alike = waiting.find(likeness_key(later.second, likeness, position));
      if (alike == waiting.end() || alike->second.empty()) return false;
      const Entity earlier = alike->second.front();
      if (!likeness.types && !shares_most_types(before.entities.at(earlier), later.second)) return false;
      alike->second.pop_front();
      return pair_up(later.first, earlier);
    });
  }
  for (const auto& [entity, parts] : after.entities) {
    const auto same_id = before.entities.find(entity);
    if (same_id != before.entities.end() && shares_most_types(same_id->second, parts)) pair_up(entity, entity);
  }
  return pairs;
}

}  // namespace tickhall::detail
