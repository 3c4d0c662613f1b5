#include "net/batch.hpp"

#include <algorithm>

#include <tickhall/detail/prefetch.hpp>

namespace tickhall::detail {

void EventBatch::push(const ConnectionEvent& event) {
  if (empty()) clear();
  data_.resize((data_.size() + 7) / 8 * 8);
  entries_.push_back({event, data_.size(), event.data.size()});
  data_.insert(data_.end(), event.data.begin(), event.data.end());
}

std::optional<ConnectionEvent> EventBatch::pop() {
  if (empty()) return std::nullopt;
  Entry& entry = entries_[next_++];
  entry.event.data = ByteView(data_).subspan(entry.offset, entry.size);
  // Another core wrote them. What follows is fetched while the caller deals with this.
  constexpr std::size_t ahead = 1024;
  for (std::size_t at = entry.offset + ahead; at < std::min(entry.offset + entry.size + ahead, data_.size()); at += 64)
    start_loading(&data_[at]);
  return entry.event;
}

void EventBatch::forget(ConnectionId connection) {
  const auto names_it = [&](const Entry& entry) { return entry.event.connection == connection; };
  entries_.erase(std::remove_if(entries_.begin() + static_cast<std::ptrdiff_t>(next_), entries_.end(), names_it),
                 entries_.end());
}

void EventBatch::clear() {
  entries_.clear();
  data_.clear();
  next_ = 0;
}

std::size_t EventBatch::size_bytes() const {
  return empty() ? 0 : data_.size() - entries_[next_].offset + (entries_.size() - next_) * sizeof(Entry);
}

std::optional<ConnectionEvent> Inbox::pop() {
  if (reading_.empty()) std::swap(reading_, filling_);
  return reading_.pop();
}

void Inbox::forget(ConnectionId connection) {
  reading_.forget(connection);
  filling_.forget(connection);
}

void Outbox::send(ConnectionId connection, Channel channel, ByteView message) {
  events_.push({.connection = connection, .channel = channel, .data = message});
}

void Outbox::disconnect(ConnectionId connection, std::string_view cause) {
  events_.push({.kind = ConnectionEvent::Kind::disconnected, .connection = connection, .data = bytes_of(cause)});
}

void Outbox::move_into(Outbox& other) {
  // If small rooms traded too, each would end up with memory for the largest.
  constexpr std::size_t least_traded = 64 << 10;
  if (!other.empty() || size_bytes() < least_traded) return drain_into(other);
  std::swap(events_, other.events_);
}

void Outbox::drain_into(MessageSink& sink) {
  while (const std::optional<ConnectionEvent> event = events_.pop()) {
    if (event->kind == ConnectionEvent::Kind::message) {
      sink.send(event->connection, event->channel, event->data);
    } else {
      sink.disconnect(event->connection, text_of(event->data));
    }
  }
}

}  // namespace tickhall::detail
