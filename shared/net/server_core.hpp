// The server's endpoint without its transport: datagrams and time are passed in.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "net/gatekeeper.hpp"
#include "net/secure_connection.hpp"

namespace tickhall::detail {

class ServerCore final : public ServerEndpoint, DatagramPort {
 public:
  ServerCore(DatagramPort& port, const ServerIdentity& identity, const ServerLimits& limits);
  ServerCore(const ServerCore&) = delete;
  ServerCore& operator=(const ServerCore&) = delete;

  void receive(const Route& route, ByteView datagram);
  /// Call it every update_interval, unless idle().
  void update();
  bool idle() const { return connections_.empty() && gatekeeper_->idle(); }
  std::size_t connection_count() const { return open_.size(); }
  bool has_events() const { return !inbox_.empty(); }

  void send(ConnectionId id, Channel channel, ByteView message) override;
  void disconnect(ConnectionId id, std::string_view cause) override;
  std::optional<ConnectionEvent> poll() override { return inbox_.pop(); }
  void flush() override;
  std::optional<ConnectionStats> stats(ConnectionId id) const override;

  const ServerCounters& counters() const { return counters_; }
  LinkSummary link_summary() const;
  void ban(const IpAddress& address);
  bool unban(const IpAddress& address) { return bans_.erase(address.subscriber()) > 0; }
  const std::set<IpAddress>& bans() const { return bans_; }
  void advertise(const Advertisement& advertisement);
  /// Says goodbye to every client, without events.
  void shut_down(std::string_view cause);
  /// Loses all that a crash would lose.
  void forget_everything();

 private:
  /// It stays for a moment after its end, to deliver its last messages and repeat its goodbye.
  struct Connection {
    Connection(DatagramPort& port, const Route& route, const Gatekeeper::Confirmed& handshake,
               const ConnectionLimits& limits)
        : client_key(handshake.client_key), secure(port, route, handshake.keys, limits) {}

    ExchangeKey client_key;
    SecureConnection secure;
    /// None once the connection's user has been told of its end, or has ended it.
    ConnectionId id = ConnectionId::none;
    /// What to say once the reliable messages are through.
    std::optional<Closure> farewell;
    Instant deadline;
  };

  Instant now() const override { return port_.now(); }
  void transmit(const Route& route, ByteView datagram) override;
  Sealer& sealer() override { return port_.sealer(); }
  /// Null if there is none.
  Connection* connection_from(const Address& remote);
  void receive_sealed(const Route& route, ByteView datagram);
  SecureConnection::Arrival deliver(Connection& connection, ByteView datagram);
  Connection& admit(const Route& route, const Gatekeeper::Confirmed& handshake);
  std::optional<RefusalCode> check_admission(const IpAddress& address);
  void answer(const Route& route, const QueryPacket& query);
  void report_if_ended(Connection& connection);
  void report_end(Connection& connection, const Closure& closure);
  void retire(Connection& connection);
  void say_farewell_if_due(Connection& connection);

  DatagramPort& port_;
  ServerIdentity identity_;
  ServerLimits limits_;
  ServerCounters counters_;
  std::optional<Gatekeeper> gatekeeper_;
  /// Ordered rather than hashed, because senders choose the keys.
  std::map<Address, Connection> connections_;
  /// Some of those by their port, which spares most datagrams the walk through the tree. Cleared when one is erased.
  std::vector<std::pair<const Address, Connection>*> by_port_;
  std::unordered_map<ConnectionId, Connection*> open_;
  ConnectionId unflushed_ = ConnectionId::none;
  std::uint32_t last_id_ = 0;
  Inbox inbox_;
  std::set<IpAddress> bans_;
  RateLimit reset_rate_;
  RateLimit answer_rate_;
  ByteArray<8> instance_{};
  std::optional<AnswerPacket> answer_;
};

}  // namespace tickhall::detail
