#include "schema/native.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/text.hpp"
#include "schema/descriptor_codec.hpp"

namespace tickhall::detail {

const Descriptor* descriptor_of(const TypeInfo& type) {
  if (type.schema.empty()) return nullptr;
  static std::mutex mutex;
  static std::map<std::uint32_t, Descriptor> known;
  const std::scoped_lock lock(mutex);
  const auto [entry, added] = known.try_emplace(type.index);
  if (added) entry->second = std::move(decode_descriptors(bytes_of(type.schema))->at(0));
  return &entry->second;
}

std::vector<NativeType> native_types(const Storage& storage) {
  std::vector<NativeType> types;
  for (std::size_t id = 0; id < storage.types().size(); ++id) {
    const Storage::Type& type = storage.types()[id];
    if (!type.declared || type.info->schema.empty()) continue;
    types.push_back({static_cast<TypeId>(id), type.info, descriptor_of(*type.info)});
  }
  std::ranges::sort(types, {}, [](const NativeType& type) { return type.info->name; });
  return types;
}

const NativeType* find_by_name(std::span<const NativeType> types, std::string_view name) {
  const NativeType* found = nullptr;
  for (const NativeType& type : types) {
    if (equal_ignoring_case(type.info->name, name)) return &type;
    if (equal_ignoring_case(bare_name(type.info->name), name)) found = &type;
  }
  return found;
}

std::vector<std::byte> default_value(const TypeInfo& type) {
  std::vector<std::byte> value(type.size);
  type.construct(value.data());
  return value;
}

void copy_without_padding(const Descriptor& descriptor, const std::byte* from, std::size_t count, std::byte* to) {
  const std::size_t bytes = count * descriptor.size;
  std::copy_n(from, bytes, to);
  const auto clear = [&](std::size_t first, std::size_t end) {
    for (std::size_t gap = first; gap < end; ++gap) {
      for (std::size_t at = gap; at < bytes; at += descriptor.size) to[at] = std::byte{0};
    }
  };
  std::size_t end = 0;
  for (const Leaf& leaf : descriptor.leaves) {
    clear(end, leaf.field.offset);
    end = leaf.field.offset + leaf.field.size;
  }
  clear(end, descriptor.size);
}

}  // namespace tickhall::detail
