#include "snapshot/pool.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <vector>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, size)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size)
#endif

namespace tickhall::detail::codec {
namespace {

constexpr std::size_t granule = 32;
constexpr std::size_t largest_slab = std::size_t{1} << 20;

/// Sizes round up to one of eight steps for each power of two, so at most an eighth is wasted.
std::uint32_t class_of(std::size_t size) {
  const std::size_t last = (size - 1) / granule;
  if (last < 8) return static_cast<std::uint32_t>(last);
  const int shift = static_cast<int>(std::bit_width(last)) - 4;
  return static_cast<std::uint32_t>(shift * 8 + (last >> shift));
}

std::size_t bytes_in_class(std::uint32_t size_class) {
  if (size_class < 8) return (size_class + 1) * granule;
  return (std::size_t{size_class % 8 + 9} << (size_class / 8 - 1)) * granule;
}

}  // namespace

/// It lives until its Pool and all of its objects have gone.
class Heap {
 public:
  std::byte* take(std::uint32_t size_class, std::size_t size) {
    const std::scoped_lock lock(mutex_);
    if (size_class >= shelves_.size()) shelves_.resize(size_class + 1);
    Shelf& shelf = shelves_[size_class];
    if (shelf.free == nullptr) restock(shelf, bytes_in_class(size_class));
    std::byte* const memory = shelf.free;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    static_cast<void>(size);
    shelf.free = *reinterpret_cast<std::byte**>(memory);
    __builtin_prefetch(shelf.free, 1);
    ++users_;
    return memory;
  }

  /// Both return whether that was the last user.
  bool give_back(std::uint32_t size_class, std::byte* memory) {
    const std::scoped_lock lock(mutex_);
    shelve(shelves_[size_class], memory, bytes_in_class(size_class));
    return --users_ == 0;
  }
  bool abandon() {
    const std::scoped_lock lock(mutex_);
    return --users_ == 0;
  }

  std::size_t reserved() const { return reserved_; }

 private:
  struct Shelf {
    std::byte* free = nullptr;
    std::size_t made = 0;
  };

  static void shelve(Shelf& shelf, std::byte* memory, [[maybe_unused]] std::size_t bytes) {
    new (memory) std::byte*(std::exchange(shelf.free, memory));
    ASAN_POISON_MEMORY_REGION(memory, bytes);
  }

  /// Grows by half, so that a load that wavers a little soon stops allocating.
  void restock(Shelf& shelf, std::size_t bytes) {
    const std::size_t count = std::max<std::size_t>(std::min(shelf.made / 2 + 1, largest_slab / bytes), 1);
    std::byte* const slab = slabs_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(count * bytes)).get();
    for (std::size_t i = count; i-- > 0;) shelve(shelf, slab + i * bytes, bytes);
    shelf.made += count;
    reserved_ += count * bytes;
  }

  std::mutex mutex_;
  std::vector<Shelf> shelves_;
  std::vector<std::unique_ptr<std::byte[]>> slabs_;
  std::size_t users_ = 1;
  std::size_t reserved_ = 0;  ///< Only the Pool's thread touches it.
};

void recycle(Heap* heap, std::uint32_t size_class, std::byte* memory) {
  if (heap->give_back(size_class, memory)) delete heap;
}

void Pool::Abandon::operator()(Heap* heap) const {
  if (heap->abandon()) delete heap;
}

Pool::Pool() : heap_(new Heap) {}

std::size_t Pool::reserved() const { return heap_->reserved(); }

std::byte* Pool::allocate(std::size_t size, std::uint32_t& size_class) {
  size_class = class_of(size);
  return heap_->take(size_class, size);
}

}  // namespace tickhall::detail::codec
