// Events and outgoing messages in flat storage that can be swapped between threads. Once warm, neither allocates.
#pragma once

#include <vector>

#include "net/endpoint.hpp"

namespace tickhall::detail {

/// Owns copies of events and their data.
class EventBatch {
 public:
  void push(const ConnectionEvent& event);
  /// The oldest event. Its data is valid until the next push() or clear().
  std::optional<ConnectionEvent> pop();
  /// Drops the waiting events of one connection.
  void forget(ConnectionId connection);
  void clear();
  bool empty() const { return next_ == entries_.size(); }
  /// The memory that waiting events take.
  std::size_t size_bytes() const;

 private:
  struct Entry {
    ConnectionEvent event;
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  std::vector<Entry> entries_;
  std::size_t next_ = 0;
  Bytes data_;
};

/// Events that wait for poll(). The data of one that was handed out stays put while more are pushed.
class Inbox {
 public:
  void push(const ConnectionEvent& event) { filling_.push(event); }
  std::optional<ConnectionEvent> pop();
  void forget(ConnectionId connection);
  bool empty() const { return reading_.empty() && filling_.empty(); }

 private:
  EventBatch reading_;
  EventBatch filling_;
};

/// Collects a room's output on the room's thread.
class Outbox final : public MessageSink {
 public:
  void send(ConnectionId connection, Channel channel, ByteView message) override;
  void disconnect(ConnectionId connection, std::string_view cause) override;

  /// Passes everything on in order, and becomes empty.
  void drain_into(MessageSink& sink);
  /// The same. It trades a large load for the other's memory, rather than copy it.
  void move_into(Outbox& other);
  bool empty() const { return events_.empty(); }
  std::size_t size_bytes() const { return events_.size_bytes(); }

 private:
  EventBatch events_;
};

}  // namespace tickhall::detail
