// Carries datagrams over WebSockets, one in each binary message, for browsers that cannot use UDP.
#pragma once

#include <string>

#include "transport/asio.hpp"
#include "transport/listening_transport.hpp"

namespace tickhall::detail {

/// A TCP connection whose request for a WebSocket has been read, and not yet answered.
struct WebSocketRequest {
  TcpHandle socket;
  /// The player's, which behind a proxy is not the socket's.
  Address from;
  /// Its Sec-WebSocket-Key and Sec-WebSocket-Version.
  std::string key;
  std::string version;
};

/// What is not for a WebSocket passes through to the transport that it wraps.
class WebSocketListener : public ListeningTransport {
 public:
  /// TCP would deliver it late rather than lose it, and hold up all that is newer.
  static constexpr std::chrono::milliseconds stale_after{100};

  static std::unique_ptr<WebSocketListener> wrap(asio::io_context& loop, std::unique_ptr<ListeningTransport> inner);

  /// Takes the socket over.
  virtual void admit(const WebSocketRequest& request) = 0;
  virtual std::size_t links() const = 0;
};

}  // namespace tickhall::detail
