// Queues that stop allocating once they have grown, which std::deque does not.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "codec/acknowledgement.hpp"
#include "frame/pool.hpp"

namespace tickhall::detail::codec {

template <class T>
class Ring {
 public:
  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  T& operator[](std::size_t index) { return items_[(first_ + index) & (items_.size() - 1)]; }
  T& front() { return (*this)[0]; }
  T& back() { return (*this)[size_ - 1]; }

  /// Starts loading both ends.
  void prefetch() const {
    if (items_.empty()) return;
    for (const std::size_t end : {first_, first_ + size_}) {
      const std::size_t at = end & (items_.size() - 1);
      prefetch_all(&items_[at], std::min(items_.size() - at, 192 / sizeof(T) + 1));
    }
  }

  void push_back(T item) {
    if (size_ == items_.size()) grow();
    (*this)[size_++] = std::move(item);
  }

  void pop_front() {
    front() = T{};
    ++first_;
    --size_;
  }

  void clear() {
    while (!empty()) pop_front();
  }

 private:
  void grow() {
    std::vector<T> larger(items_.empty() ? 16 : items_.size() * 2);
    for (std::size_t i = 0; i < size_; ++i) larger[i] = std::move((*this)[i]);
    items_ = std::move(larger);
    first_ = 0;
  }

  std::vector<T> items_;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

/// What went into the messages that are not yet acknowledged or given up on. `Sent` has a rising `sequence`.
template <class Sent>
class InFlight : public Ring<Sent> {
 public:
  template <class Visit>
  void each_in(Sequence sequence, Visit visit) {
    std::size_t low = 0;
    for (std::size_t high = this->size(); low < high;) {
      const std::size_t middle = (low + high) / 2;
      if ((*this)[middle].sequence < sequence) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    for (; low < this->size() && (*this)[low].sequence == sequence; ++low) visit((*this)[low]);
  }

  void retire_before(Sequence sequence) {
    while (!this->empty() && this->front().sequence < sequence) this->pop_front();
  }
};

}  // namespace tickhall::detail::codec
