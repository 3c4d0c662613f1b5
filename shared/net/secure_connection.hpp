// A connection after its handshake, the same on both sides: ENet's datagrams, sealed.
#pragma once

#include <string>

#include "net/cipher.hpp"
#include "net/datagram_port.hpp"
#include "net/enet/peer.hpp"
#include "net/rate_limit.hpp"

namespace tickhall::detail {

/// Why a connection ended.
struct Closure {
  DisconnectReason reason = DisconnectReason::closed;
  std::string cause;
};

struct ConnectionLimits {
  std::size_t max_incoming = 0;
  std::size_t max_outgoing = 0;
  std::size_t max_queued = 0;
  int messages_per_second = 0;
  int bytes_per_second = 0;
  Duration timeout{};
  std::size_t payload = max_payload;
};

class SecureConnection final : EnetOutput {
 public:
  enum class Arrival : std::uint8_t { accepted, forged, replayed, over_rate };

  SecureConnection(DatagramPort& port, const Route& route, const ConnectionKeys& keys, const ConnectionLimits& limits);
  SecureConnection(const SecureConnection&) = delete;
  SecureConnection& operator=(const SecureConnection&) = delete;

  void send(Channel channel, ByteView message);
  void flush();
  /// Messages go to `inbox`, unless that is null.
  Arrival receive(ByteView datagram, ConnectionId id, Inbox* inbox);
  /// Resends, pings, and notices silence.
  void update();
  /// Ends the connection and tells the other side, now and whenever it is heard from again.
  void say_goodbye(const Closure& closure);

  /// Set once the connection has ended, for whatever reason.
  const std::optional<Closure>& closure() const { return closure_; }
  ConnectionStats stats() const;

 private:
  void write(ByteView datagram) override { transmit(SealedKind::data, datagram); }
  void transmit(SealedKind kind, ByteView plaintext);
  Arrival receive_data(Instant now, ByteView plaintext, ConnectionId id, Inbox* inbox);
  void measure_loss(Instant now);

  DatagramPort& port_;
  Route route_;
  ConnectionLimits limits_;
  Cipher cipher_;
  RateLimit message_rate_;
  RateLimit byte_rate_;
  Instant heard_;
  Instant serviced_;
  EnetPeer peer_;
  Traffic traffic_;
  std::optional<Closure> closure_;
  Bytes goodbye_;

  struct LossSample {
    Instant time;
    std::uint64_t expected = 0;
    std::uint64_t received = 0;
  };
  LossSample sample_;
  float loss_ = 0;
};

}  // namespace tickhall::detail
