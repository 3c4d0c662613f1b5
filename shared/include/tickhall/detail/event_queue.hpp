// Events of one type, kept until every reader has seen them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <tickhall/detail/values.hpp>

namespace tickhall::detail {

/// The sequence number of the next event that a reader will see. Dropping it ends the subscription.
using EventCursor = std::shared_ptr<std::uint64_t>;

class EventQueue {
 public:
  struct Unread {
    const std::byte* data;
    std::uint32_t count;
  };

  explicit EventQueue(const TypeInfo& type) : values_(type) {}

  const TypeInfo& type() const { return values_.type(); }
  std::uint64_t end() const { return first_ + values_.size(); }

  /// A reader of the events sent from now on.
  EventCursor subscribe();

  /// Copies in `type().size` bytes.
  void push(const std::byte* event);

  /// Valid until the next push.
  Unread peek(std::uint64_t cursor) const {
    return {values_.at(cursor - first_), static_cast<std::uint32_t>(end() - cursor)};
  }
  Unread take(std::uint64_t& cursor) const { return peek(std::exchange(cursor, end())); }

 private:
  Values values_;
  std::uint64_t first_ = 0;
  std::vector<EventCursor> readers_;
};

}  // namespace tickhall::detail
