#include <atomic>
#include <cstdint>
#include <new>

#include <tickhall/detail/large_memory.hpp>

#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

/// Columns that are walked together must not start at the same place in their huge pages. Some processors would take
/// each read of one for a read of what was just written to the other, and run at a fifth of their speed.
constexpr std::size_t starting_places = 16;
constexpr std::size_t between_starts = 4096 + 13 * storage_alignment;

}  // namespace

std::byte* allocate_large(std::size_t bytes) {
  if (bytes < huge_page_bytes)
    return static_cast<std::byte*>(::operator new(bytes, std::align_val_t{storage_alignment}));
  static std::atomic<std::size_t> made = 0;
  const std::size_t start = made++ % starting_places * between_starts;
  auto* memory = static_cast<std::byte*>(::operator new(start + bytes, std::align_val_t{huge_page_bytes}));
  prefer_huge_pages({memory, (start + bytes) / huge_page_bytes * huge_page_bytes});
  return memory + start;
}

void free_large(std::byte* memory, std::size_t bytes) {
  if (bytes < huge_page_bytes) return ::operator delete(memory, std::align_val_t{storage_alignment});
  const std::size_t start = reinterpret_cast<std::uintptr_t>(memory) % huge_page_bytes;
  ::operator delete(memory - start, std::align_val_t{huge_page_bytes});
}

}  // namespace tickhall::detail
