#include "faults/world_difference.hpp"

#include <fmt/format.h>

#include "schema/json.hpp"
#include "schema/native.hpp"

namespace tickhall::detail {
namespace {

bool holds(const Storage& storage, Entity entity, TypeId type) {
  return storage.alive(entity) && storage.find(entity)->table->has(type);
}

bool name_leaf(const Descriptor& descriptor, const std::byte* first, const std::byte* second, Fault& fault) {
  const std::vector<LeafChange> changes = changed_leaves(descriptor, first, second);
  if (changes.empty()) return false;
  fault.subject = descriptor.name + '.' + changes.front().path;
  fault.detail = fmt::format("{} became {}", changes.front().before, changes.front().after);
  return true;
}

}  // namespace

Fault name_difference(const World& first, const World& second, Fault fault) {
  Storage& one = storage_of(first);
  Storage& other = storage_of(second);
  for (const NativeType& type : native_types(one)) {
    const TypeId other_id = other.id(*type.info);
    fault.entity = {};
    if (type.descriptor->role == Role::singleton &&
        name_leaf(*type.descriptor, one.singleton(type.id), other.singleton(other_id), fault))
      return fault;
    for (const Storage* side : {&one, &other}) {
      for (const std::unique_ptr<Table>& table : side->tables()) {
        if (!table->has(side == &one ? type.id : other_id)) continue;
        for (const Entity entity : table->entities) {
          fault.entity = entity;
          if (const bool had = holds(one, entity, type.id); had != holds(other, entity, other_id)) {
            fault.subject = type.descriptor->name;
            fault.detail = had ? "it is missing" : "there is one too many";
            return fault;
          }
          if (name_leaf(*type.descriptor, one.get(entity, type.id), other.get(entity, other_id), fault)) return fault;
        }
      }
    }
  }
  fault.entity = {};
  const bool drew = first.singleton<Random>().state != second.singleton<Random>().state;
  fault.subject = drew ? "Random" : "its events or the order of its entities";
  fault.detail = drew ? "other numbers were drawn" : "every component is equal";
  return fault;
}

}  // namespace tickhall::detail
