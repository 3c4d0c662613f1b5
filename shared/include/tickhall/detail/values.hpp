// A growable array of a type that is known only at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <tickhall/detail/type_info.hpp>

namespace tickhall::detail {

/// Its capacity never shrinks, so steady use stops allocating.
class Values {
 public:
  explicit Values(const TypeInfo& type)
      : type_(&type), stride_(type.size), small_(type.relocate == nullptr && type.size >= 4 && type.size <= 16) {}
  Values(Values&& other) noexcept;
  Values& operator=(Values&&) = delete;
  ~Values();

  const TypeInfo& type() const { return *type_; }
  std::uint32_t size() const { return size_; }
  std::byte* at(std::size_t index) const { return data_ + index * stride_; }

  /// Room for more values, which the caller must construct.
  std::byte* append(std::uint32_t count = 1) {
    if (capacity_ - size_ < count) [[unlikely]] {
      grow(count);
    }
    return at(std::exchange(size_, size_ + count));
  }

  void destroy(std::uint32_t index) const {
    if (type_->destroy != nullptr) type_->destroy(at(index));
  }

  /// Moves a value into unconstructed memory and ends it here.
  void relocate(std::uint32_t index, std::byte* to) const {
    std::byte* from = at(index);
    small_ ? copy_small(to, from, stride_) : relocate_any(from, to);
  }

  /// Fills the place of an ended value with the last one.
  void close_gap(std::uint32_t index) {
    if (index != --size_) relocate(size_, at(index));
  }

  /// The same for several in turn.
  void close_gaps(std::span<const std::uint32_t> indices);

  void copy_bytes(std::uint32_t first, std::uint32_t count, std::byte* to) const;
  void drop_front(std::uint32_t count);
  void clear() { drop_front(size_); }

 private:
  /// A call to memcpy costs more than the rest of a move. Two overlapping copies cover the usual sizes.
  static void copy_small(std::byte* to, const std::byte* from, std::size_t bytes) {
    if (bytes >= 8) {
      std::memcpy(to, from, 8);
      std::memcpy(to + bytes - 8, from + bytes - 8, 8);
    } else {
      std::memcpy(to, from, 4);
      std::memcpy(to + bytes - 4, from + bytes - 4, 4);
    }
  }

  void grow(std::uint32_t more);
  void relocate_any(std::byte* from, std::byte* to) const;

  const TypeInfo* type_;
  std::byte* data_ = nullptr;
  std::uint32_t stride_;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
  bool small_;  ///< Plain data of 4 to 16 bytes.
};

}  // namespace tickhall::detail
