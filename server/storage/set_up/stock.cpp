#include "storage/set_up/stock.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <unordered_map>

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
  for (const Likeness likeness : likenesses) {
    std::unordered_map<std::string, std::deque<Entity>> waiting;
    for (const auto& [entity, parts] : before.entities)
      waiting[likeness_key(parts, likeness, position)].push_back(entity);
    waiting.erase("");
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
