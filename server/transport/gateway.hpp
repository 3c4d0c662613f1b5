// The server's endpoint on a real transport, driven by an Asio loop. Use it from that loop's thread only.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "net/discovery.hpp"
#include "net/identity.hpp"
#include "net/server_limits.hpp"
#include "transport/asio.hpp"
#include "transport/listening_transport.hpp"

namespace tickhall::detail {

struct GatewayOptions {
  ServerIdentity identity;
  ServerLimits limits;
  /// Called from the loop when events wait. Call poll() until it gives nothing.
  std::function<void()> on_events;
};

/// Destroy it before its loop.
class Gateway : public ServerEndpoint {
 public:
  static std::unique_ptr<Gateway> open(asio::io_context& loop, std::unique_ptr<ListeningTransport> transport,
                                       GatewayOptions options);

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

  /// Handles what has arrived by now, ahead of its turn in the loop.
  virtual void catch_up() = 0;
  /// Sends what is queued, tells each client `cause` (as `closed`), and leaves the loop with no more work.
  virtual void shut_down(std::string_view cause) = 0;
};

}  // namespace tickhall::detail
