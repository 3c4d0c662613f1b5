#include "support/allocation_counter.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {
thread_local std::size_t allocations = 0;
}  // namespace

std::size_t tickhall::test::allocations_on_this_thread() { return allocations; }

#ifdef TICKHALL_WRAP_NEW

extern "C" void* real_new(std::size_t size) asm("__real__Znwm");
extern "C" void* counted_new(std::size_t size) asm("__wrap__Znwm");

extern "C" void* counted_new(std::size_t size) {
  ++allocations;
  return real_new(size);
}

#else

namespace {

void* counted_allocation(std::size_t size, std::size_t alignment = alignof(std::max_align_t)) {
  ++allocations;
  alignment = std::max(alignment, alignof(std::max_align_t));
  size = (size / alignment + 1) * alignment;
#ifdef _WIN32
  void* memory = _aligned_malloc(size, alignment);
#else
  void* memory = std::aligned_alloc(alignment, size);
#endif
  return memory != nullptr ? memory : throw std::bad_alloc();
}

void release(void* memory) {
#ifdef _WIN32
  _aligned_free(memory);
#else
  std::free(memory);
#endif
}

}  // namespace

// Every form is replaced, because a sanitizer's own would not pair with these.
void* operator new(std::size_t size) { return counted_allocation(size); }
void* operator new[](std::size_t size) { return counted_allocation(size); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return counted_allocation(size); }
void* operator new[](std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return counted_allocation(size); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return counted_allocation(size, static_cast<std::size_t>(alignment));
}
void* operator new[](std::size_t size, std::align_val_t alignment) {
  return counted_allocation(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete[](void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { release(memory); }
void operator delete[](void* memory, std::size_t /*size*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete[](void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete[](void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept { release(memory); }

#endif
