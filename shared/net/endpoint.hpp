// Connections that carry messages: what rooms and clients see of the network, over any endpoint.
//
// An endpoint belongs to one thread. Messages may wait until flush(). Resending and keeping alive are its own business.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <tickhall/bytes.hpp>

#include "base/address.hpp"
#include "base/clock.hpp"

namespace tickhall::detail {

/// No datagram of ours is longer. WebRTC wraps it in up to 65 bytes more.
inline constexpr std::size_t max_datagram = 1200;
/// The longest unreliable message. It always fits one datagram.
inline constexpr std::size_t max_payload = 1152;
/// The same on a path that drops long datagrams. Every IPv4 host takes 576 bytes, headers included.
inline constexpr std::size_t narrow_datagram = 548;
inline constexpr std::size_t narrow_payload = max_payload - (max_datagram - narrow_datagram);
/// UDP payload spent on encryption and ENet for one unreliable message. Messages that share a datagram spend less.
inline constexpr std::size_t datagram_overhead = 26;
/// The IPv4 and UDP headers, for budgets that count them.
inline constexpr std::size_t ip_udp_overhead = 28;
/// The longest reliable messages. Sending a longer message, or an empty one, breaks an invariant.
inline constexpr std::size_t max_message_to_client = std::size_t{4} << 20;
inline constexpr std::size_t max_message_to_server = std::size_t{16} << 10;
/// A client that leaves more reliable bytes than this unacknowledged is disconnected.
inline constexpr std::size_t max_queued_to_client = std::size_t{24} << 20;

/// Counts up from 1. After four billion it starts again, passing over those that are in use.
enum class ConnectionId : std::uint32_t { none = 0 };

enum class Channel : std::uint8_t {
  /// Every message arrives, once and in order.
  reliable,
  /// A message may be lost or overtaken, but never arrives twice and never waits for another.
  unreliable,
  /// The same, for downloads.
  bulk,
};

enum class DisconnectReason : std::uint8_t {
  /// The other side called disconnect() or shut down.
  closed,
  /// Silence for too long, or the server no longer knows this connection: it restarted, or our address changed.
  lost,
  /// The other side broke the protocol or a limit, or says that we did.
  violation,
  // The rest end a client's attempt to connect.
  unreachable,
  full,
  banned,
  wrong_version,
  /// The server's identity key is not the expected one. Nothing was sent to it.
  untrusted,
};

/// The same on both sides, and never the same twice: the server's identity key, then the client's key of the exchange.
using Introduction = std::array<std::uint8_t, 64>;

struct ConnectionEvent {
  enum class Kind : std::uint8_t { connected, message, disconnected };

  Kind kind = Kind::message;
  /// On a client, always none.
  ConnectionId connection = ConnectionId::none;
  Channel channel = Channel::reliable;
  DisconnectReason reason = DisconnectReason::closed;
  /// When it arrived, on the endpoint's clock.
  Instant time;
  /// The message, aligned to 8 bytes; for `disconnected`, one printable line that gives the cause; for `connected`,
  /// an Introduction. Valid until the next poll().
  ByteView data;
};

/// Bytes are UDP payload, everything included.
struct Traffic {
  std::uint64_t datagrams_sent = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t datagrams_received = 0;
  std::uint64_t bytes_received = 0;
};

struct ConnectionStats {
  Address address;
  Traffic traffic;
  /// Smoothed, from acknowledgements of reliable messages and of two pings a second. Zero until the first.
  Duration round_trip{};
  /// The recent share of datagrams that did not arrive here, from 0 to 1.
  float loss = 0;
  /// Reliable bytes that the other side has not acknowledged yet.
  std::size_t queued_bytes = 0;
  /// The longest unreliable message on this connection: max_payload or narrow_payload.
  std::size_t payload = max_payload;
};

/// Where a room's output goes: to a ServerEndpoint, or into an Outbox that is handed to the endpoint's thread.
class MessageSink {
 public:
  virtual ~MessageSink() = default;

  /// Copies the message. A connection that has ended is ignored.
  virtual void send(ConnectionId connection, Channel channel, ByteView message) = 0;
  /// Delivers the reliable messages sent so far, then tells the client `cause`. No further event names the connection.
  virtual void disconnect(ConnectionId connection, std::string_view cause) = 0;
};

class ServerEndpoint : public MessageSink {
 public:
  /// The next event. A connection gives `connected`, then messages, then `disconnected`.
  virtual std::optional<ConnectionEvent> poll() = 0;
  virtual void flush() = 0;
  /// Nothing once the connection has ended.
  virtual std::optional<ConnectionStats> stats(ConnectionId connection) const = 0;
  /// For how long datagrams have been coming faster than they were read.
  virtual Duration backlog() const { return {}; }
};

/// A client's way to one server.
class ClientEndpoint {
 public:
  virtual ~ClientEndpoint() = default;

  /// Starts an attempt from a new socket, silently abandoning any earlier connection and its events. It ends in
  /// `connected`, or in `disconnected` after at most 10 s.
  virtual void connect() = 0;
  /// Sends what is queued, once, and says goodbye. No event follows.
  virtual void disconnect() = 0;
  /// Copies the message. Ignored unless connected.
  virtual void send(Channel channel, ByteView message) = 0;
  virtual void flush() = 0;
  /// The next event. Call it until it gives nothing, many times a second. It never blocks.
  virtual std::optional<ConnectionEvent> poll() = 0;
  /// Traffic adds up over all attempts.
  virtual ConnectionStats stats() const = 0;
  /// The endpoint's clock: the steady clock, or simulated time.
  virtual Instant now() const = 0;
};

}  // namespace tickhall::detail
