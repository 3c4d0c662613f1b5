#include "net/secure_connection.hpp"

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr int goodbye_copies = 3;
constexpr std::size_t max_goodbye_cause = 512;
/// Each costs memory beyond its bytes.
constexpr std::size_t max_queued_messages = 65'536;
constexpr std::chrono::milliseconds loss_sample_interval{500};
constexpr float loss_smoothing = 0.25F;

/// A goodbye is a reason, then a cause in UTF-8.
Closure read_goodbye(ByteView plaintext) {
  const DisconnectReason reason{plaintext[0]};
  const bool known = reason == DisconnectReason::violation || reason == DisconnectReason::full ||
                     reason == DisconnectReason::banned || reason == DisconnectReason::lost;
  const std::string_view cause = text_of(plaintext.subspan(1));
  const bool readable = !cause.empty() && cause.size() <= max_goodbye_cause && is_printable(cause);
  return {known ? reason : DisconnectReason::closed, std::string(readable ? cause : "the connection was closed")};
}

}  // namespace

SecureConnection::SecureConnection(DatagramPort& port, const Route& route, const ConnectionKeys& keys,
                                   const ConnectionLimits& limits)
    : port_(port),
      route_(route),
      limits_(limits),
      cipher_(keys),
      message_rate_(limits.messages_per_second),
      byte_rate_(limits.bytes_per_second),
      heard_(port.now()),
      peer_(heard_, limits.max_incoming, limits.payload, *this),
      sample_{heard_} {}

void SecureConnection::send(Channel channel, ByteView message) {
  const std::size_t longest = channel == Channel::reliable ? limits_.max_outgoing : limits_.payload;
  invariant(!message.empty() && message.size() <= longest, "a message is neither empty nor too long for its channel");
  if (closure_) return;
  if (channel == Channel::reliable &&
      (peer_.queued_bytes() + message.size() > limits_.max_queued || peer_.queued_messages() >= max_queued_messages)) {
    say_goodbye({DisconnectReason::lost, "the connection is too slow for what must be sent over it"});
    return;
  }
  peer_.send(port_.now(), channel, message);
}

void SecureConnection::flush() {
  if (closure_) return;
  serviced_ = port_.now();
  peer_.flush(serviced_);
}

void SecureConnection::transmit(SealedKind kind, ByteView plaintext) {
  DatagramBuffer buffer;
  const ByteView sealed = cipher_.seal(kind, plaintext, buffer, port_.sealer());
  ++traffic_.datagrams_sent;
  traffic_.bytes_sent += sealed.size();
  port_.transmit(route_, sealed);
}

SecureConnection::Arrival SecureConnection::receive(ByteView datagram, ConnectionId id, Inbox* inbox) {
  DatagramBuffer buffer;
  const Unsealed opened = cipher_.open(datagram, buffer);
  if (opened.verdict == Unsealed::Verdict::forged) return Arrival::forged;
  if (opened.verdict == Unsealed::Verdict::replayed) return Arrival::replayed;
  heard_ = port_.now();
  ++traffic_.datagrams_received;
  traffic_.bytes_received += datagram.size();

  if (opened.kind == SealedKind::goodbye) {
    if (!closure_) closure_ = read_goodbye(opened.plaintext);
  } else if (!closure_) {
    return receive_data(heard_, opened.plaintext, id, inbox);
  } else if (!goodbye_.empty() && message_rate_.take(heard_)) {
    transmit(SealedKind::goodbye, goodbye_);
  }
  return Arrival::accepted;
}

SecureConnection::Arrival SecureConnection::receive_data(Instant now, ByteView plaintext, ConnectionId id,
                                                         Inbox* inbox) {
  const std::optional<EnetContents> contents = inspect_enet_datagram(plaintext, limits_.max_incoming, limits_.payload);
  if (!contents) {
    say_goodbye({DisconnectReason::violation, "a malformed or oversized message arrived"});
    return Arrival::accepted;
  }
  // Dropped before ENet acknowledges it, so that reliable messages are sent again.
  if (!message_rate_.take(now, contents->messages) || !byte_rate_.take(now, contents->message_bytes)) {
    return Arrival::over_rate;
  }
  if (!contents->for_enet.empty()) serviced_ = now;
  peer_.receive(now, *contents, id, inbox);
  if (!peer_.healthy()) say_goodbye({DisconnectReason::violation, "reliable messages are not being handled in order"});
  return Arrival::accepted;
}

void SecureConnection::update() {
  if (closure_) return;
  const Instant now = port_.now();
  // A busy connection is left alone, so that its pings share a datagram with its messages.
  if (now - serviced_ >= update_interval) flush();
  measure_loss(now);
  if (now - heard_ > limits_.timeout || !peer_.healthy())
    closure_ = {DisconnectReason::lost, "the connection timed out"};
}

void SecureConnection::measure_loss(Instant now) {
  if (now - sample_.time < loss_sample_interval || cipher_.expected() == sample_.expected) return;
  const auto expected = static_cast<float>(cipher_.expected() - sample_.expected);
  const auto received = static_cast<float>(traffic_.datagrams_received - sample_.received);
  // A sample may be negative, which takes back the loss that an overtaken datagram was counted as.
  loss_ += loss_smoothing * (1 - received / expected - loss_);
  sample_ = {now, cipher_.expected(), traffic_.datagrams_received};
}

void SecureConnection::say_goodbye(const Closure& closure) {
  if (closure_) return;
  closure_ = closure;
  const ByteView cause = bytes_of(utf8_prefix(closure.cause, max_goodbye_cause));
  goodbye_.push_back(static_cast<std::uint8_t>(closure.reason));
  goodbye_.insert(goodbye_.end(), cause.begin(), cause.end());
  for (int copy = 0; copy < goodbye_copies; ++copy) transmit(SealedKind::goodbye, goodbye_);
}

ConnectionStats SecureConnection::stats() const {
  return {route_.remote,        traffic_,       peer_.round_trip(), std::clamp(loss_, 0.0F, 1.0F),
          peer_.queued_bytes(), limits_.payload};
}

}  // namespace tickhall::detail
