// Browsers' data channels, without their socket: datagrams and time are passed in.
//
// A browser goes through three stages. Its offer leaves nothing behind. Its first STUN check, signed with our answer's
// password, takes one place in a small table, which is counted against the address that made the offer. Only a DTLS
// cookie, which proves the UDP address, gets it a link.
#pragma once

#include <map>

#include "net/datagram_port.hpp"
#include "net/rate_limit.hpp"
#include "transport/browser_links.hpp"
#include "transport/webrtc/sctp.hpp"
#include "transport/webrtc/signalling.hpp"

namespace tickhall::detail {

class WebRtcCore {
 public:
  static constexpr std::size_t max_callers = 1024;
  static constexpr std::size_t max_callers_per_offerer = 64;
  /// Each takes about a millisecond of the network thread.
  static constexpr int handshakes_per_second = 100;
  static constexpr int handshakes_per_second_per_address = 25;
  /// RFC 7675.
  static constexpr std::chrono::seconds consent_life{30};
  static constexpr std::chrono::milliseconds update_period{50};

  WebRtcCore(DatagramPort& port, std::shared_ptr<const Signalling> signalling);
  ~WebRtcCore();

  /// False if the datagram is neither STUN nor DTLS. What a channel carried in it is copied to `pile`.
  bool receive(const Route& route, ByteView datagram, DatagramPile& pile);
  /// `remote` is that of a datagram from a channel.
  void send(const Address& remote, ByteView datagram);
  /// Call it every update_period, unless idle().
  void update();
  void close_all();

  bool idle() const { return links_.empty() && callers_.empty() && address_rates_.empty(); }
  std::size_t links() const { return links_.size(); }
  std::size_t callers() const { return callers_.size(); }

 private:
  struct Caller {
    Invitation invitation;
    Route route;
  };
  struct Link;

  void answer_check(const Route& route, ByteView datagram);
  bool admit_caller(const Invitation& invitation, const Route& route);
  void greet(const Route& route, ByteView datagram, DatagramPile& pile);
  bool within_rates(const IpAddress& address);

  DatagramPort& port_;
  std::shared_ptr<const Signalling> signalling_;
  std::vector<Caller> callers_;  ///< Oldest first.
  std::map<Address, std::unique_ptr<Link>> links_;
  RateLimit total_rate_{handshakes_per_second};
  std::map<IpAddress, RateLimit> address_rates_;
};

}  // namespace tickhall::detail
