#include "frame/pool.hpp"

#include <algorithm>
#include <bit>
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
constexpr std::size_t largest_restock = std::size_t{1} << 20;
constexpr std::size_t spare_allowed = std::size_t{128} << 10;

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
  Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap() { release_spare(); }

  std::byte* take(std::uint32_t size_class, std::size_t size) {
    const std::scoped_lock lock(mutex_);
    if (size_class >= shelves_.size()) shelves_.resize(size_class + 1);
    Shelf& shelf = shelves_[size_class];
    const std::size_t bytes = bytes_in_class(size_class);
    if (shelf.free == nullptr) restock(shelf, bytes);
    std::byte* const memory = unshelve(shelf, size);
    start_loading<Use::write>(shelf.free);
    in_use_ += bytes;
    most_in_use_ = std::max(most_in_use_, in_use_);
    return memory;
  }

  /// Both return whether that was the last user.
  bool give_back(std::uint32_t size_class, std::byte* memory) {
    const std::scoped_lock lock(mutex_);
    const std::size_t bytes = bytes_in_class(size_class);
    shelve(shelves_[size_class], memory, bytes);
    in_use_ -= bytes;
    return abandoned_ && in_use_ == 0;
  }
  bool abandon() {
    const std::scoped_lock lock(mutex_);
    abandoned_ = true;
    return in_use_ == 0;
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

  static std::byte* unshelve(Shelf& shelf, [[maybe_unused]] std::size_t size) {
    ASAN_UNPOISON_MEMORY_REGION(shelf.free, size);
    return std::exchange(shelf.free, *reinterpret_cast<std::byte**>(shelf.free));
  }

  /// Grows by half, so that a load that wavers a little soon stops allocating.
  void restock(Shelf& shelf, std::size_t bytes) {
    // As a world changes, so do the sizes that it needs. Without this, each size would keep its own peak for ever.
    if (reserved_ > 2 * most_in_use_ + spare_allowed) release_spare();
    const std::size_t count = std::max<std::size_t>(std::min(shelf.made / 2 + 1, largest_restock / bytes), 1);
    for (std::size_t i = 0; i < count; ++i) shelve(shelf, static_cast<std::byte*>(::operator new(bytes)), bytes);
    shelf.made += count;
    reserved_ += count * bytes;
  }

  void release_spare() {
    for (std::uint32_t size_class = 0; size_class < shelves_.size(); ++size_class) {
      const std::size_t bytes = bytes_in_class(size_class);
      for (Shelf& shelf = shelves_[size_class]; shelf.free != nullptr; --shelf.made) {
        ::operator delete(unshelve(shelf, bytes));
        reserved_ -= bytes;
      }
    }
  }

  std::mutex mutex_;
  std::vector<Shelf> shelves_;
  std::size_t in_use_ = 0;
  std::size_t most_in_use_ = 0;
  std::size_t reserved_ = 0;  ///< Only the Pool's thread touches it, until the Pool has gone.
  bool abandoned_ = false;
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
