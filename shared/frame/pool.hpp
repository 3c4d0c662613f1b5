// Recycled memory for the immutable, shared pieces of which frames are made.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>

#include <tickhall/detail/prefetch.hpp>

namespace tickhall::detail::codec {

class Heap;

/// The start of every pooled object.
struct Pooled {
  Heap* heap = nullptr;
  mutable std::atomic<std::uint32_t> references = 1;
  std::uint32_t size_class = 0;
};

void recycle(Heap* heap, std::uint32_t size_class, std::byte* memory);

/// Shares a pooled object. Copies may be used and dropped on any thread, also after the Pool has gone.
template <class T>
class Ref {
 public:
  Ref() = default;
  explicit Ref(T* adopted) : object_(adopted) {}
  Ref(const Ref& other) : object_(other.object_) {
    if (object_) object_->references.fetch_add(1, std::memory_order_relaxed);
  }
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ && object_->references.fetch_sub(1, std::memory_order_acq_rel) == 1) destroy(object_);
  }

  const T* get() const { return object_; }
  const T* operator->() const { return object_; }
  const T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }
  friend bool operator==(const Ref&, const Ref&) = default;

  bool unique() const { return object_->references.load(std::memory_order_acquire) == 1; }

  /// Only while `unique`.
  T& edit() { return *object_; }

 private:
  [[gnu::noinline]] static void destroy(T* object) {
    Heap* const heap = object->heap;
    const std::uint32_t size_class = object->size_class;
    object->~T();
    recycle(heap, size_class, reinterpret_cast<std::byte*>(object));
  }

  T* object_ = nullptr;
};

/// Starts loading a cache line. Without the asm, GCC drops calls to functions that do nothing else.
template <class T>
void prefetch_line(const T* address) {
  start_loading(address);
#ifdef __GNUC__
  asm volatile("");
#endif
}

/// Starts loading an object's first two cache lines. Lists touch thousands of scattered objects a tick, and would
/// otherwise wait for each in turn.
inline void prefetch(const Pooled* object) {
  if (object == nullptr) return;
  prefetch_line(object);
  prefetch_line(reinterpret_cast<const std::byte*>(object) + 64);
}

/// Starts loading an array, or the first 2 KiB of it.
template <class T>
void prefetch_all(const T* items, std::size_t count) {
  const std::size_t bytes = count * sizeof(T) < 2048 ? count * sizeof(T) : 2048;
  for (std::size_t at = 0; at < bytes; at += 64) prefetch_line(reinterpret_cast<const std::byte*>(items) + at);
}

/// Keeps freed memory for reuse, so that a steady load allocates nothing. It holds on to about twice the most that
/// has been in use at once, and no more.
class Pool {
 public:
  Pool();

  /// A T followed by `extra` uninitialised bytes.
  template <class T>
  Ref<T> make(std::size_t extra) {
    std::uint32_t size_class = 0;
    T* const object = new (allocate(sizeof(T) + extra, size_class)) T;
    object->heap = heap_.get();
    object->size_class = size_class;
    return Ref<T>(object);
  }

  /// Bytes taken from the system, in use or not.
  std::size_t reserved() const;

 private:
  struct Abandon {
    void operator()(Heap* heap) const;
  };

  std::byte* allocate(std::size_t size, std::uint32_t& size_class);

  std::unique_ptr<Heap, Abandon> heap_;
};

}  // namespace tickhall::detail::codec
