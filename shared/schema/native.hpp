// The descriptors of the types that this program was built with.
#pragma once

#include <string_view>
#include <vector>

#include <tickhall/detail/storage.hpp>

#include "schema/descriptor.hpp"

namespace tickhall::detail {

/// Null for a plain C++ type. It lives as long as the process. This takes a lock, so look it up once.
const Descriptor* descriptor_of(const TypeInfo& type);

template <class T>
const Descriptor& descriptor_of() {
  static_assert(!T::tickhall_schema.empty());
  return *descriptor_of(type_info<T>());
}

struct NativeType {
  TypeId id = 0;
  const TypeInfo* info = nullptr;
  const Descriptor* descriptor = nullptr;
};

/// A world's declared types that come from schemas, sorted by name.
std::vector<NativeType> native_types(const Storage& storage);

/// The type with that name in any letter case. An engine's type also answers to its bare name, if no other has it.
const NativeType* find_by_name(std::span<const NativeType> types, std::string_view name);

/// A value of that type with its defaults.
std::vector<std::byte> default_value(const TypeInfo& type);

/// Copies components, writing zeros in place of the padding between their fields.
void copy_without_padding(const Descriptor& descriptor, const std::byte* from, std::size_t count, std::byte* to);

}  // namespace tickhall::detail
