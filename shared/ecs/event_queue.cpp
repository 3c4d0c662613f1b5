#include <algorithm>

#include <tickhall/detail/event_queue.hpp>

namespace tickhall::detail {

EventCursor EventQueue::subscribe() { return readers_.emplace_back(std::make_shared<std::uint64_t>(end())); }

void EventQueue::push(const std::byte* event) {
  std::erase_if(readers_, [](const EventCursor& reader) { return reader.use_count() == 1; });
  std::uint64_t oldest_unread = end();
  for (const EventCursor& reader : readers_) oldest_unread = std::min(oldest_unread, *reader);
  values_.drop_front(static_cast<std::uint32_t>(oldest_unread - first_));
  first_ = oldest_unread;
  std::memcpy(values_.append(), event, type().size);
}

}  // namespace tickhall::detail
