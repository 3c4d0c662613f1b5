#include <tickhall/detail/values.hpp>

namespace tickhall::detail {

Values::Values(Values&& other) noexcept
    : type_(other.type_),
      data_(std::exchange(other.data_, nullptr)),
      stride_(other.stride_),
      size_(std::exchange(other.size_, 0)),
      capacity_(std::exchange(other.capacity_, 0)) {}

Values::~Values() {
  clear();
  ::operator delete(data_, std::align_val_t{storage_alignment});
}

void Values::drop_front(std::uint32_t count) {
  if (count == 0) return;
  if (type_->destroy != nullptr) {
    for (std::uint32_t index = 0; index < count; ++index) destroy(index);
  }
  for (std::uint32_t index = count; index < size_; ++index) relocate(index, at(index - count));
  size_ -= count;
}

void Values::grow() {
  const std::uint32_t capacity = capacity_ == 0 ? 1 : capacity_ * 2;
  auto* data =
      static_cast<std::byte*>(::operator new(std::size_t{capacity} * stride_, std::align_val_t{storage_alignment}));
  if (type_->relocate != nullptr) {
    for (std::uint32_t index = 0; index < size_; ++index) relocate(index, data + std::size_t{index} * stride_);
  } else if (size_ != 0) {
    std::memcpy(data, data_, std::size_t{size_} * stride_);
  }
  ::operator delete(std::exchange(data_, data), std::align_val_t{storage_alignment});
  capacity_ = capacity;
}

}  // namespace tickhall::detail
