// Link conditions at work: what happens to each datagram, and a place for it to wait.
#pragma once

#include <algorithm>
#include <array>
#include <tuple>
#include <vector>

#include <tickhall/link.hpp>
#include <tickhall/random.hpp>

#include "base/clock.hpp"

namespace tickhall::detail {

/// When the copies of one datagram arrive. A lost one has none.
struct Arrivals {
  std::array<Instant, 2> times;
  std::size_t count = 0;

  auto begin() const { return times.begin(); }
  auto end() const { return times.begin() + static_cast<std::ptrdiff_t>(count); }
};

/// One direction of a link.
class FaultyLink {
 public:
  explicit FaultyLink(std::uint64_t seed) : random_{seed} {}

  Arrivals carry(const LinkConditions& conditions, Instant now, std::size_t size);

 private:
  Rng random_;
  Instant busy_until_;
};

/// Gives items back in order of time, and those of equal time in the order given.
template <class Item>
class DelayQueue {
 public:
  void push(Instant due, Item item) {
    heap_.push_back({due, pushed_++, std::move(item)});
    std::push_heap(heap_.begin(), heap_.end(), later);
  }

  /// The end of time if it is empty.
  Instant next_due() const { return heap_.empty() ? Instant::max() : heap_.front().due; }

  Item pop() {
    std::pop_heap(heap_.begin(), heap_.end(), later);
    Item item = std::move(heap_.back().item);
    heap_.pop_back();
    return item;
  }

  std::size_t size() const { return heap_.size(); }
  void clear() { heap_.clear(); }

 private:
  struct Entry {
    Instant due;
    std::uint64_t order = 0;
    Item item;
  };

  static bool later(const Entry& a, const Entry& b) { return std::tie(a.due, a.order) > std::tie(b.due, b.order); }

  std::vector<Entry> heap_;
  std::uint64_t pushed_ = 0;
};

}  // namespace tickhall::detail
