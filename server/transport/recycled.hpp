// Keeps a warm event loop from allocating. Asio by itself recycles only one handler's memory, and only on one thread.
#pragma once

#include <memory_resource>

namespace tickhall::detail {

inline std::pmr::memory_resource& handler_memory() {
  static std::pmr::synchronized_pool_resource pool;
  return pool;
}

/// Wraps a handler that is given to Asio again and again.
template <class Handler>
struct Recycled : Handler {
  using allocator_type = std::pmr::polymorphic_allocator<std::byte>;

  allocator_type get_allocator() const { return &handler_memory(); }
};

template <class Handler>
Recycled(Handler) -> Recycled<Handler>;

}  // namespace tickhall::detail
