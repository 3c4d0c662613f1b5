// Typed messages between systems. Each reader sees each event once, in order.
#pragma once

#include <span>

#include <tickhall/detail/command_buffer.hpp>

namespace tickhall {
namespace detail {

template <class T>
EventQueue& event_queue(Storage& storage) {
  static_assert(kind_of<T> == Kind::event, "mark this type as an event: (event) in its schema");
  static_assert(std::is_trivially_copyable_v<T> && !std::is_empty_v<T>,
                "an event is plain data, of at least one field");
  return storage.events(storage.id<T>());
}

template <class T>
std::span<const T> take_events(const EventQueue& queue, std::uint64_t& cursor) {
  const EventQueue::Unread unread = queue.take(cursor);
  return {reinterpret_cast<const T*>(unread.data), unread.count};
}

}  // namespace detail

/// A system parameter: the events sent since the system last ran.
template <class T>
struct Events : std::span<const T> {};

/// A system parameter: `emit(Hit{...})` sends an event when the system ends.
template <class T>
class Emit {
 public:
  explicit Emit(detail::CommandBuffer& buffer) : buffer_(&buffer), queue_(&detail::event_queue<T>(buffer.storage())) {}

  void operator()(const T& event) const {
    buffer_->push(
        [queue = queue_, event](detail::Storage&) { queue->push(reinterpret_cast<const std::byte*>(&event)); });
  }

 private:
  detail::CommandBuffer* buffer_;
  detail::EventQueue* queue_;
};

/// Reads events from outside the systems; see World::listen. Events are kept until it has read them or is dropped.
/// It must not be read once its world is gone.
template <class T>
class EventReader {
 public:
  explicit EventReader(detail::Storage& storage)
      : queue_(&detail::event_queue<T>(storage)), cursor_(queue_->subscribe()) {}

  /// The events since the last call, valid until the next is sent.
  std::span<const T> read() { return detail::take_events<T>(*queue_, *cursor_); }

 private:
  detail::EventQueue* queue_;
  detail::EventCursor cursor_;
};

}  // namespace tickhall
