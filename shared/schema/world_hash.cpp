#include "schema/world_hash.hpp"

#include <xxhash.h>

#include "schema/descriptor_codec.hpp"
#include "schema/native.hpp"

namespace tickhall::detail {
namespace {

template <class T>
std::uint64_t hash_span(std::span<const T> items, std::uint64_t seed) {
  // Mixing the seed in afterwards is cheaper than XXH3's own seeding, which derives a secret for each long input.
  return Rng{XXH3_64bits(items.data(), items.size_bytes()) ^ Rng{seed}.next()}.next();
}

}  // namespace

std::uint64_t WorldHasher::hash_values(std::size_t type, const std::byte* values, std::size_t count) {
  const HashedType& hashed = types_[type];
  if (hashed.descriptor == nullptr) return hashed.name_hash;
  const std::size_t bytes = count * hashed.descriptor->size;
  if (hashed.padded) {
    if (scratch_.size() < bytes) scratch_.resize(bytes);
    copy_without_padding(*hashed.descriptor, values, count, scratch_.data());
    values = scratch_.data();
  }
  return hash_span(std::span(values, bytes), hashed.name_hash);
}

std::uint64_t WorldHasher::hash(const World& world) {
  Storage& storage = storage_of(world);
  std::uint64_t hash = hash_span(storage.free_slots(), world.singleton<Random>().state + world.tick().value);
  for (const Storage::Type& type : storage.types().subspan(types_.size())) {
    const Descriptor* descriptor = descriptor_of(*type.info);
    types_.push_back(
        {descriptor, descriptor != nullptr && has_padding(*descriptor), hash_span(std::span(type.info->name), 0)});
  }

  // Types are summed, because their ids depend on the order in which the world first met them.
  for (const std::unique_ptr<Table>& table : storage.tables()) {
    if (table->size() == 0) continue;
    for (const TypeId type : table->types) {
      const Column* column = table->column(type);
      hash += hash_values(type, column != nullptr ? column->values.at(0) : nullptr, table->size());
    }
    hash = hash_span(std::span<const Entity>(table->entities), hash);
  }
  for (std::size_t id = 0; id < types_.size(); ++id) {
    const Storage::Type& type = storage.types()[id];
    if (type.singleton && type.info->kind == Kind::singleton) hash += hash_values(id, type.singleton->at(0), 1);
  }
  for (const System* system : schedule_of(world).ordered()) {
    for (const System::Reader& reader : system->readers) {
      const EventQueue::Unread unread = reader.queue->peek(reader.cursor ? *reader.cursor : reader.queue->end());
      if (unread.count != 0) hash += hash_values(storage.id(reader.queue->type()), unread.data, unread.count);
    }
  }
  return hash;
}

}  // namespace tickhall::detail
