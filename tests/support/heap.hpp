// How much memory this program has allocated and not freed.
#pragma once

#include <cstddef>

#include <malloc.h>

#ifndef _WIN32
/// Present only under a sanitizer, whose allocator mallinfo2 does not see.
extern "C" [[gnu::weak]] std::size_t sanitizer_bytes() asm("__sanitizer_get_current_allocated_bytes");
#endif

namespace tickhall::test {

inline std::size_t allocated_bytes() {
#ifdef _WIN32
  std::size_t bytes = 0;
  for (_HEAPINFO block{}; _heapwalk(&block) == _HEAPOK;) bytes += block._useflag == _USEDENTRY ? block._size : 0;
  return bytes;
#else
  if (&sanitizer_bytes != nullptr) return sanitizer_bytes();
  return mallinfo2().uordblks + mallinfo2().hblkhd;
#endif
}

}  // namespace tickhall::test
