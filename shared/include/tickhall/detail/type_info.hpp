// What the ECS needs to know about a C++ type in order to store it without templates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>

#include <tickhall/detail/large_memory.hpp>
#include <tickhall/ecs/kind.hpp>

namespace tickhall::detail {

/// A type's number in one world.
using TypeId = std::uint16_t;

struct TypeInfo {
  std::string_view name;
  std::string_view schema;  ///< The encoded descriptor; empty for a plain C++ type.
  std::uint32_t index = 0;  ///< Unique in the process, in order of first use. Never let it decide an order.
  std::uint32_t size = 0;   ///< 0 for a tag.
  Kind kind = Kind::component;
  void (*construct)(std::byte* value) = nullptr;
  void (*relocate)(std::byte* to, std::byte* from) = nullptr;  ///< Null if copying the bytes does it.
  void (*destroy)(std::byte* value) = nullptr;                 ///< Null if there is nothing to do.
};

std::uint32_t next_type_index();

/// The type named in a compiler's signature of describe_type, without its namespaces.
std::string_view type_name_in(std::string_view signature);

template <class T>
inline constexpr bool is_component = kind_of<T> == Kind::component || kind_of<T> == Kind::state;

template <class T>
inline constexpr bool is_singleton = kind_of<T> == Kind::singleton || kind_of<T> == Kind::resource;

/// The value at `bytes`.
template <class T>
T* value_at(std::byte* bytes) {
  return reinterpret_cast<T*>(bytes);
}

template <class T>
[[gnu::cold]] TypeInfo describe_type() {
  static_assert(std::is_class_v<T> && !std::is_const_v<T>, "components, singletons and events are structs");
  static_assert(std::is_default_constructible_v<T>, "give this type a default for each field");
  static_assert(alignof(T) <= storage_alignment, "a stored type may be aligned to at most 64 bytes");
  TypeInfo info{.index = next_type_index(), .size = std::is_empty_v<T> ? 0 : sizeof(T), .kind = kind_of<T>};
  if constexpr (requires { T::tickhall_schema; }) {
    info.name = T::tickhall_name;
    info.schema = T::tickhall_schema;
  } else {
#ifdef __GNUC__
    info.name = type_name_in(__PRETTY_FUNCTION__);
#else
    info.name = type_name_in(__FUNCSIG__);
#endif
  }
  info.construct = []([[maybe_unused]] std::byte* value) {
    if constexpr (!std::is_empty_v<T>) new (value) T{};
  };
  if constexpr (!std::is_trivially_destructible_v<T>) info.destroy = [](std::byte* value) { value_at<T>(value)->~T(); };
  if constexpr (!is_singleton<T> && !std::is_trivially_copyable_v<T>) {
    info.relocate = [](std::byte* to, std::byte* from) {
      new (to) T(std::move(*value_at<T>(from)));
      value_at<T>(from)->~T();
    };
  }
  return info;
}

template <class T>
const TypeInfo& type_info() {
  static const TypeInfo info = describe_type<T>();
  return info;
}

/// A process-wide number for a list of types.
template <class... Types>
std::uint32_t bundle_index() {
  static const std::uint32_t index = next_type_index();
  return index;
}

template <class T, class... Types>
inline constexpr int occurrences = (0 + ... + int{std::is_same_v<T, Types>});

}  // namespace tickhall::detail
