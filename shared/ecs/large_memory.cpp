#include <new>

#include <tickhall/detail/large_memory.hpp>

#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

std::align_val_t alignment_for(std::size_t bytes) {
  return std::align_val_t{bytes >= huge_page_bytes ? huge_page_bytes : storage_alignment};
}

}  // namespace

std::byte* allocate_large(std::size_t bytes) {
  auto* memory = static_cast<std::byte*>(::operator new(bytes, alignment_for(bytes)));
  if (bytes >= huge_page_bytes) prefer_huge_pages({memory, bytes / huge_page_bytes * huge_page_bytes});
  return memory;
}

void free_large(std::byte* memory, std::size_t bytes) { ::operator delete(memory, alignment_for(bytes)); }

}  // namespace tickhall::detail
