// A client's endpoint without its transport: datagrams and time are passed in.
#pragma once

#include "net/secure_connection.hpp"

namespace tickhall::detail {

class ClientCore final : DatagramPort {
 public:
  ClientCore(DatagramPort& port, HostAndPort server, Trust trust, Duration timeout);
  ClientCore(const ClientCore&) = delete;
  ClientCore& operator=(const ClientCore&) = delete;

  /// Abandons what went before, and starts the clock on a new attempt.
  void begin_attempt();
  /// Starts the attempt's handshake, once the address is known; or starts it afresh with another address.
  void greet(const Address& address);
  /// Ends the attempt or the connection with a `disconnected` event.
  void fail(const Closure& closure);
  void disconnect();

  void receive(ByteView datagram);
  /// Call it at least every update_interval.
  void update();
  void send(Channel channel, ByteView message);
  void flush();
  std::optional<ConnectionEvent> poll() { return inbox_.pop(); }
  ConnectionStats stats() const;

  bool active() const { return attempt_deadline_ || connection_; }
  /// Whether an attempt is under way and nothing has answered it.
  bool unanswered() const {
    return attempt_deadline_ && !(handshake_ && (handshake_->narrow_at || handshake_->narrow));
  }

 private:
  struct Handshake {
    KeyExchange exchange;
    HelloPacket hello;
    Instant sent;
    Instant begun;
    /// When, for want of an answer to padded hellos, it starts again with short ones. Set by a challenge.
    std::optional<Instant> narrow_at;
    Duration first_answer{};
    bool narrow = false;
  };

  Instant now() const override { return port_.now(); }
  void transmit(const Route& route, ByteView datagram) override;
  void start_handshake(bool narrow);
  void send_hello();
  void receive_in_handshake(ByteView datagram);
  void complete_handshake(const AcceptPacket& accept);
  void report_if_ended();
  void drop_connection();

  DatagramPort& port_;
  HostAndPort server_;
  Trust trust_;
  Duration timeout_;
  Route route_;
  std::optional<Instant> attempt_deadline_;
  std::optional<Handshake> handshake_;
  std::optional<SecureConnection> connection_;
  Inbox inbox_;
  Traffic traffic_;
  /// Of the datagrams sent last. A reset counts only if it quotes one, which nobody off the path can.
  std::vector<TagEcho> recent_tags_;
};

}  // namespace tickhall::detail
