#include <bit>

#include <tickhall/detail/values.hpp>

namespace tickhall::detail {

Values::Values(Values&& other) noexcept
    : type_(other.type_),
      data_(std::exchange(other.data_, nullptr)),
      stride_(other.stride_),
      size_(std::exchange(other.size_, 0)),
      capacity_(std::exchange(other.capacity_, 0)),
      small_(other.small_) {}

Values::~Values() {
  clear();
  free_large(data_, std::size_t{capacity_} * stride_);
}

void Values::relocate_any(std::byte* from, std::byte* to) const {
  if (type_->relocate != nullptr) return type_->relocate(to, from);
  std::memcpy(to, from, stride_);
}

// Out of line, where the compiler cannot choose a slower copy for the bounded size that it would see.
void Values::copy_bytes(std::uint32_t first, std::uint32_t count, std::byte* to) const {
  std::memcpy(to, at(first), std::size_t{count} * stride_);
}

void Values::close_gaps(std::span<const std::uint32_t> indices) {
  // Copies, or each store would make the compiler load the members again.
  std::byte* const data = data_;
  const std::size_t stride = stride_;
  const bool small = small_;
  std::uint32_t last = size_;
  for (const std::uint32_t index : indices) {
    if (index == --last) continue;
    std::byte* const from = data + last * stride;
    small ? copy_small(data + index * stride, from, stride) : relocate_any(from, data + index * stride);
  }
  size_ = last;
}

void Values::drop_front(std::uint32_t count) {
  if (count == 0) return;
  if (type_->destroy != nullptr) {
    for (std::uint32_t index = 0; index < count; ++index) destroy(index);
  }
  for (std::uint32_t index = count; index < size_; ++index) relocate(index, at(index - count));
  size_ -= count;
}

void Values::grow(std::uint32_t more) {
  const std::uint32_t capacity = std::bit_ceil(size_ + more);
  std::byte* data = allocate_large(std::size_t{capacity} * stride_);
  if (type_->relocate != nullptr) {
    for (std::uint32_t index = 0; index < size_; ++index) relocate(index, data + std::size_t{index} * stride_);
  } else if (size_ != 0) {
    std::memcpy(data, data_, std::size_t{size_} * stride_);
  }
  free_large(std::exchange(data_, data), std::size_t{capacity_} * stride_);
  capacity_ = capacity;
}

}  // namespace tickhall::detail
