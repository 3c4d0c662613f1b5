// The server's half of the handshake. It keeps nothing for an address until that has returned a cookie, and then only
// an entry in a bounded table, until the client shows that it holds the keys.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "net/cipher.hpp"
#include "net/datagram_port.hpp"
#include "net/rate_limit.hpp"
#include "net/server_limits.hpp"

namespace tickhall::detail {

class Gatekeeper {
 public:
  static constexpr std::size_t max_pending = 4096;

  /// Says why an address may not connect now, if it may not.
  using Admission = std::function<std::optional<RefusalCode>(const IpAddress&)>;

  Gatekeeper(DatagramPort& port, const ServerIdentity& identity, const ServerLimits& limits, ServerCounters& counters,
             Admission admission);

  /// `narrow` unless the hello was padded.
  void receive(const Route& route, const HelloPacket& hello, bool narrow);
  bool is_pending(const Address& address) const { return pending_.contains(address); }

  struct Confirmed {
    ExchangeKey client_key;
    ConnectionKeys keys;
    bool narrow = false;
  };
  /// Completes the address's handshake if `datagram` was sealed with its keys.
  std::optional<Confirmed> confirm(const Address& address, ByteView datagram);

  /// Forgets what has expired.
  void update();
  bool idle() const { return expiry_.empty() && address_rates_.empty(); }

 private:
  struct Pending {
    Confirmed outcome;
    AcceptPacket accept;
    Instant started;
  };

  std::uint32_t seconds_running() const;
  Cookie cookie_for(const Address& address, const ExchangeKey& client_key, std::uint32_t issued) const;
  bool has_valid_cookie(const Address& address, const HelloPacket& hello) const;
  bool within_rates(const IpAddress& address, const Cookie& cookie);
  void exchange_keys(const Route& route, const ExchangeKey& client_key, bool narrow);
  void send_accept(const Route& route, const AcceptPacket& accept);
  void expire_oldest();

  DatagramPort& port_;
  ServerIdentity identity_;
  int per_address_rate_;
  ServerCounters& counters_;
  Admission admission_;
  Instant started_;
  Instant swept_;
  Secret cookie_secret_;
  RateLimit total_rate_;
  std::map<IpAddress, RateLimit> address_rates_;
  std::map<Address, Pending> pending_;
  /// Oldest first. It may name handshakes that have since been completed or replaced.
  std::deque<std::pair<Instant, Address>> expiry_;
};

}  // namespace tickhall::detail
