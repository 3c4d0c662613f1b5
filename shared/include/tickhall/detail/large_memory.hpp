// Memory for arrays that can grow very large.
#pragma once

#include <cstddef>
#include <vector>

namespace tickhall::detail {

inline constexpr std::size_t storage_alignment = 64;

/// Aligned to a cache line. From 2 MiB up it asks for huge pages, without which reaching one entity among a million
/// costs more in address translation than in reading it.
std::byte* allocate_large(std::size_t bytes);
void free_large(std::byte* memory, std::size_t bytes);

template <class T>
struct LargeAllocator {
  using value_type = T;

  LargeAllocator() = default;
  template <class Other>
  LargeAllocator(const LargeAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return reinterpret_cast<T*>(allocate_large(count * sizeof(T))); }
  void deallocate(T* items, std::size_t count) { free_large(reinterpret_cast<std::byte*>(items), count * sizeof(T)); }
  friend bool operator==(LargeAllocator, LargeAllocator) = default;
};

template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace tickhall::detail
