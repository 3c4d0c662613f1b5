// A server and its clients in one process, on simulated time. Only the sockets are replaced: the handshake, the
// encryption and ENet are the real ones, so byte counts are exact. One seed always gives the same run.
#pragma once

#include <functional>
#include <memory>

#include <tickhall/link.hpp>

#include "net/endpoint.hpp"
#include "net/identity.hpp"
#include "net/server_limits.hpp"

namespace tickhall::detail {

/// A client's transport together with its link. It may outlive its network.
class SimulatedClient : public ClientEndpoint {
 public:
  /// Applies to datagrams sent from now on.
  virtual void set_conditions(const LinkConditions& conditions) = 0;
  /// What a NAT does when it forgets a mapping: the server sees another port, and the client is not told.
  virtual void change_port() = 0;
  /// What the server sent towards this client (as `sent`) and got from it, whether or not the link then lost it.
  virtual Traffic server_traffic() const = 0;
};

struct SimulatedDatagram {
  Address from;
  Address to;
  ByteView bytes;
};

class SimulatedNetwork {
 public:
  explicit SimulatedNetwork(std::uint64_t seed = 1, const ServerLimits& limits = {});
  ~SimulatedNetwork();
  SimulatedNetwork(const SimulatedNetwork&) = delete;
  SimulatedNetwork& operator=(const SimulatedNetwork&) = delete;

  /// The reference stays good across restart_server().
  ServerEndpoint& server();
  const ServerCounters& counters() const;
  const ServerKey& server_key() const;
  /// As after a crash: the server forgets every connection and tells nobody. It keeps its identity.
  void restart_server();

  /// A client with an address of its own, which is not loopback. Call connect() on it.
  std::unique_ptr<SimulatedClient> add_client(const LinkConditions& conditions = {}, const Trust& trust = {});

  Instant now() const;
  /// Moves time on, delivering each datagram at its own moment. On a perfect link even a step of zero delivers
  /// what was flushed, and completes a handshake.
  void advance(Duration step);

  /// The longest UDP payload so far, in either direction.
  std::size_t largest_datagram() const;
  /// Shows `observer` each datagram as it is sent.
  void capture(std::function<void(const SimulatedDatagram&)> observer);
  /// Delivers a datagram at once, with any sender, as someone on the path could.
  void inject(const SimulatedDatagram& datagram);

 private:
  struct State;
  class Client;

  std::shared_ptr<State> state_;
};

}  // namespace tickhall::detail
