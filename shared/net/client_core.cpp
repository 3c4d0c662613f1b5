#include "net/client_core.hpp"

#include <fmt/format.h>

namespace tickhall::detail {
namespace {

constexpr std::chrono::seconds attempt_time{10};
constexpr std::chrono::milliseconds hello_interval{250};
/// With two round trips, how long padded hellos may go unanswered.
constexpr std::chrono::milliseconds wide_patience{1500};
constexpr Duration longest_counted_round_trip = std::chrono::seconds(1);
constexpr std::size_t max_queued_to_server = 1 << 20;
constexpr std::size_t remembered_tags = 256;

Closure explain_refusal(const RefusalPacket& refusal, const std::string& server) {
  switch (refusal.code) {
    case RefusalCode::wrong_version:
      return {DisconnectReason::wrong_version,
              fmt::format("{} has transport version {} and this program has version {}", server, refusal.prefix.version,
                          transport_version)};
    case RefusalCode::full:
      return {DisconnectReason::full, server + " takes no more connections"};
    case RefusalCode::banned:
      return {DisconnectReason::banned, "this address is banned from " + server};
    case RefusalCode::address_limit:
      return {DisconnectReason::full, server + " takes no more connections from this address"};
  }
  return {DisconnectReason::closed, server + " refused the connection"};
}

}  // namespace

ClientCore::ClientCore(DatagramPort& port, HostAndPort server, Trust trust, Duration timeout)
    : port_(port), server_(std::move(server)), trust_(std::move(trust)), timeout_(timeout) {}

void ClientCore::drop_connection() {
  attempt_deadline_.reset();
  handshake_.reset();
  connection_.reset();
  recent_tags_.clear();
}

void ClientCore::begin_attempt() {
  drop_connection();
  inbox_.forget(ConnectionId::none);
  attempt_deadline_ = now() + attempt_time;
}

void ClientCore::greet(const Address& address) {
  route_.remote = address;
  start_handshake(false);
}

void ClientCore::start_handshake(bool narrow) {
  handshake_ = Handshake{.begun = now(), .narrow = narrow};
  handshake_->hello.client_key = handshake_->exchange.public_key();
  send_hello();
}

void ClientCore::send_hello() {
  handshake_->sent = now();
  // Until a challenge has come, the server may be of any version.
  const bool wide = handshake_->narrow_at && !handshake_->narrow;
  transmit(route_, ByteView(padded(handshake_->hello)).first(wide ? max_datagram : sizeof(HelloPacket)));
}

void ClientCore::fail(const Closure& closure) {
  inbox_.push({.kind = ConnectionEvent::Kind::disconnected,
               .reason = closure.reason,
               .time = now(),
               .data = bytes_of(closure.cause)});
  drop_connection();
}

void ClientCore::report_if_ended() {
  if (connection_->closure()) fail(*connection_->closure());
}

void ClientCore::disconnect() {
  if (connection_) {
    connection_->flush();
    connection_->say_goodbye({DisconnectReason::closed, "the client left"});
  }
  drop_connection();
  inbox_.forget(ConnectionId::none);
}

void ClientCore::transmit(const Route& route, ByteView datagram) {
  if (looks_sealed(datagram)) {
    recent_tags_.resize(remembered_tags, tag_echo_of(datagram));
    recent_tags_[traffic_.datagrams_sent % remembered_tags] = tag_echo_of(datagram);
  }
  ++traffic_.datagrams_sent;
  traffic_.bytes_sent += datagram.size();
  port_.transmit(route, datagram);
}

void ClientCore::receive(ByteView datagram) {
  ++traffic_.datagrams_received;
  traffic_.bytes_received += datagram.size();
  if (handshake_) {
    receive_in_handshake(datagram);
  } else if (const std::optional<ResetPacket> reset = parse_packet<ResetPacket>(datagram)) {
    if (std::ranges::find(recent_tags_, reset->echo) == recent_tags_.end()) return;
    fail({DisconnectReason::lost, "the server no longer knows this connection"});
  } else if (connection_) {
    connection_->receive(datagram, ConnectionId::none, &inbox_);
    report_if_ended();
  }
}

void ClientCore::receive_in_handshake(ByteView datagram) {
  const HelloEcho echo = echo_of(handshake_->hello.client_key);
  if (const auto challenge = parse_packet<ChallengePacket>(datagram); challenge && challenge->echo == echo) {
    handshake_->hello.cookie = challenge->cookie;
    const bool first = !handshake_->narrow_at;
    if (first) handshake_->first_answer = std::min(now() - handshake_->begun, longest_counted_round_trip);
    handshake_->narrow_at = now() + wide_patience + 2 * handshake_->first_answer;
    // Later challenges wait for the timer, or duplicates would multiply.
    if (first) send_hello();
  } else if (const auto accept = parse_padded_or_not<AcceptPacket>(datagram); accept && accept->echo == echo) {
    complete_handshake(*accept);
  } else if (const auto refusal = parse_packet<RefusalPacket>(datagram); refusal && refusal->echo == echo) {
    fail(explain_refusal(*refusal, server_.to_string()));
  }
}

void ClientCore::complete_handshake(const AcceptPacket& accept) {
  const Bytes transcript = signed_part(accept, handshake_->hello.client_key);
  if (accept.prefix.version != transport_version || !verify_signature(accept.identity, transcript, accept.signature)) {
    return;
  }
  const std::optional<ConnectionKeys> keys = handshake_->exchange.as_client(accept.server_key);
  if (!keys) return;
  const Status trusted = check_server_key(trust_, server_, {accept.identity, accept.lasting != 0, route_.remote});
  if (!trusted) {
    fail({DisconnectReason::untrusted, trusted.error().message});
    return;
  }
  const Introduction introduction = introduction_of(accept.identity, handshake_->hello.client_key);
  drop_connection();
  connection_.emplace(static_cast<DatagramPort&>(*this), route_, *keys,
                      ConnectionLimits{.max_incoming = max_message_to_client,
                                       .max_outgoing = max_message_to_server,
                                       .max_queued = max_queued_to_server,
                                       .timeout = timeout_,
                                       .payload = accept.narrow != 0 ? narrow_payload : max_payload});
  // The first ping shows the server that we hold the keys.
  connection_->flush();
  inbox_.push({.kind = ConnectionEvent::Kind::connected, .time = now(), .data = introduction});
}

void ClientCore::update() {
  if (connection_) {
    connection_->update();
    report_if_ended();
  } else if (attempt_deadline_ && now() >= *attempt_deadline_) {
    const char* advice = !handshake_    ? "its name could not be looked up"
                         : unanswered() ? "check the address, that the server runs, and that its UDP port is open"
                                        : "it began the handshake but did not finish it, so it may be overloaded";
    fail({DisconnectReason::unreachable,
          fmt::format("no answer from {} in {} s; {}", server_.to_string(), attempt_time.count(), advice)});
  } else if (handshake_ && !handshake_->narrow && handshake_->narrow_at && now() >= *handshake_->narrow_at) {
    start_handshake(true);
  } else if (handshake_ && now() - handshake_->sent >= hello_interval) {
    send_hello();
  }
}

void ClientCore::send(Channel channel, ByteView message) {
  if (!connection_) return;
  connection_->send(channel, message);
  report_if_ended();
}

void ClientCore::flush() {
  if (connection_) connection_->flush();
}

ConnectionStats ClientCore::stats() const {
  ConnectionStats result = connection_ ? connection_->stats() : ConnectionStats{route_.remote};
  result.traffic = traffic_;
  return result;
}

}  // namespace tickhall::detail
