// The server's transport on a UDP socket, driven by an Asio loop. Use it from that loop's thread only.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "net/discovery.hpp"
#include "net/identity.hpp"
#include "net/server_limits.hpp"
#include "net/endpoint.hpp"

namespace asio {
class io_context;
}

namespace tickhall::detail {

struct UdpServerOptions {
  /// Port 0 takes a free one. The address :: serves both IPv6 and IPv4.
  Address bind{IpAddress::v4(0, 0, 0, 0), default_port};
  ServerIdentity identity;
  ServerLimits limits;
  /// Called from the loop when events wait. Call poll() until it gives nothing.
  std::function<void()> on_events;
};

/// Destroy it before its loop.
class UdpServer : public ServerTransport {
 public:
  /// The error names the address and the cause, such as a port in use.
  static Result<std::unique_ptr<UdpServer>> listen(asio::io_context& loop, UdpServerOptions options);

  virtual Address local_address() const = 0;
  virtual ServerCounters counters() const = 0;
  virtual LinkSummary link_summary() const = 0;

  /// Refuses new connections from the address. Its open ones end, each with a `disconnected` event.
  virtual void ban(const IpAddress& address) = 0;
  /// Whether it was banned.
  virtual bool unban(const IpAddress& address) = 0;
  virtual std::vector<IpAddress> bans() const = 0;

  /// What to answer LAN searches with. Until it is set, and for senders outside private networks, there is no answer.
  virtual void advertise(const Advertisement& advertisement) = 0;

  /// Sends what is queued, tells each client `cause` (as `closed`), and leaves the loop with no more work.
  virtual void shut_down(std::string_view cause) = 0;
};

}  // namespace tickhall::detail
