#include "net/enet/peer.hpp"

#include <algorithm>

#include "net/cipher.hpp"
#include "net/enet/unreliable.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t enet_channels = 1;
/// Far enough from zero, which ENet takes for "never", that the first ping is due at once.
constexpr std::uint32_t enet_start_ms = 1000;
constexpr std::uint32_t first_resend_ms = 300;
constexpr std::uint32_t longest_resend_ms = 1000;
constexpr std::uint32_t unacknowledged_limit_ms = 60'000;
/// A sender starts no message this far beyond its oldest unacknowledged one, which bounds what a receiver must hold.
constexpr std::size_t max_window_bytes = 128 << 10;
constexpr std::size_t max_window_messages = 512;
/// Starts a datagram in which nothing is to be acknowledged.
constexpr ByteArray<2> untimed_header{};

struct LoneMessageHead {
  ByteArray<2> header = untimed_header;
  UnreliableHead head;
};

static_assert(max_payload == max_plaintext - sizeof(ENetProtocolHeader) - sizeof(ENetProtocolSendFragment));
static_assert(datagram_overhead == seal_overhead + sizeof(LoneMessageHead));

struct LastDatagram final : EnetOutput {
  void write(ByteView datagram) override { bytes.assign(datagram.begin(), datagram.end()); }

  Bytes bytes;
};

}  // namespace

void EnetPeer::Release::operator()(ENetPacket* packet) const {
  if (--packet->referenceCount == 0) enet_packet_destroy(packet);
}

EnetPeer::PacketHandle EnetPeer::hold(ENetPacket* packet) {
  invariant(packet != nullptr, "ENet has memory for a packet");
  ++packet->referenceCount;
  return PacketHandle(packet);
}

EnetPeer::HostHandle EnetPeer::make_host() {
  HostHandle host(enet_host_create(nullptr, 1, enet_channels, 0, 0));
  invariant(host != nullptr, "ENet has memory for a host");
  invariant(host->socket == static_cast<ENetSocket>(enet_port_socket),
            "libenet lets its functions be replaced, as the one that this program was built with did");
  return host;
}

EnetPeer::EnetPeer(Instant now, std::size_t max_incoming, std::size_t payload, EnetOutput& output)
    : start_(now), output_(output), mtu_(max_plaintext - max_payload + payload), host_(make_host()) {
  connect_to_stand_in();
  host_->maximumPacketSize = max_message_to_client;
  host_->maximumWaitingData = 2 * max_window_bytes + max_incoming;
  host_->recalculateBandwidthLimits = 0;
  peer_->mtu = static_cast<enet_uint32>(mtu_);
  peer_->roundTripTime = first_resend_ms;
  // Otherwise ENet narrows its window whenever the round trip rises.
  peer_->packetThrottleDeceleration = 0;
  enet_peer_timeout(peer_, 0, unacknowledged_limit_ms, unacknowledged_limit_ms);
}

// ENet's own handshake would cost a round trip and agree on nothing new. Its outcome is the same for both sides, so
// each performs it in memory.
void EnetPeer::connect_to_stand_in() {
  const HostHandle stand_in = make_host();
  const ENetAddress address{enet_port_address, enet_port_address};
  peer_ = enet_host_connect(host_.get(), &address, enet_channels, 0);
  LastDatagram last;
  for (ENetHost* host : {host_.get(), stand_in.get(), host_.get()}) {
    const Bytes input = last.bytes;
    const EnetCall call(enet_start_ms, input, last);
    ENetEvent event;
    enet_host_service(host, &event, 0);
  }
  invariant(peer_ != nullptr && peer_->state == ENET_PEER_STATE_CONNECTED, "ENet connects in memory");
  // Sends the last acknowledgement, which nobody needs.
  const EnetCall call(enet_start_ms, {}, last);
  peer_->lastReceiveTime = enet_start_ms;
  enet_host_flush(host_.get());
  peer_->lastReceiveTime = 0;
}

void EnetPeer::send(Instant now, Channel channel, ByteView message) {
  if (channel != Channel::reliable) return send_unreliable(now, channel, message);
  queued_bytes_ += message.size();
  reliable_.push_back(hold(enet_packet_create(message.data(), message.size(), ENET_PACKET_FLAG_RELIABLE)));
  slide_window();
  due_ = Instant::min();
}

void EnetPeer::send_unreliable(Instant now, Channel channel, ByteView message) {
  const LoneMessageHead lone{.head = UnreliableHead::of(channel, message)};
  if (waiting_count_ == max_enet_commands || waiting_.size() + sizeof lone + message.size() > mtu_) flush(now);
  // A long message would wait in vain for company.
  if (waiting_.empty() && now < due_ && message.size() > mtu_ / 4) return write_joined(wire_bytes(lone), message);
  const ByteView head = wire_bytes(lone.head);
  waiting_.insert(waiting_.end(), head.begin(), head.end());
  waiting_.insert(waiting_.end(), message.begin(), message.end());
  ++waiting_count_;
}

void EnetPeer::flush(Instant now) {
  if (now >= due_) service(now, {});
  if (!waiting_.empty()) write(untimed_header);
}

void EnetPeer::write(ByteView datagram) {
  if (waiting_.empty() || datagram.size() + waiting_.size() > mtu_) return output_.write(datagram);
  const std::optional<EnetContents> own = inspect_enet_datagram(datagram, max_message_to_client);
  if (!own || own->commands + waiting_count_ > max_enet_commands) return output_.write(datagram);
  write_joined(datagram, waiting_);
  waiting_.clear();
  waiting_count_ = 0;
}

void EnetPeer::write_joined(ByteView first, ByteView second) {
  ByteArray<max_plaintext> datagram;
  std::copy_n(second.data(), second.size(), std::copy_n(first.data(), first.size(), datagram.data()));
  output_.write(ByteView(datagram).first(first.size() + second.size()));
}

void EnetPeer::slide_window() {
  // ENet lets go of a packet when all of it has been acknowledged.
  while (window_messages_ > 0 && reliable_.front()->referenceCount == 1) {
    window_bytes_ -= reliable_.front()->dataLength;
    queued_bytes_ -= reliable_.front()->dataLength;
    reliable_.pop_front();
    --window_messages_;
  }
  while (window_messages_ < std::min(reliable_.size(), max_window_messages) && window_bytes_ < max_window_bytes) {
    ENetPacket* packet = reliable_[window_messages_++].get();
    window_bytes_ += packet->dataLength;
    enet_peer_send(peer_, static_cast<enet_uint8>(Channel::reliable), packet);
  }
}

void EnetPeer::service(Instant now, ByteView datagram) {
  const auto elapsed = std::chrono::duration_cast<std::chrono::milliseconds>(now - start_);
  const std::uint32_t time = enet_start_ms + static_cast<std::uint32_t>(elapsed.count());
  const EnetCall call(time, datagram, *this);
  const enet_uint32 resends = peer_->packetsLost;
  enet_host_service(host_.get(), nullptr, 0);
  if (peer_->packetsLost != resends) limit_back_off();

  const std::size_t waiting = reliable_.size() - window_messages_;
  slide_window();
  if (reliable_.size() - window_messages_ != waiting) enet_host_flush(host_.get());

  healthy_ = healthy_ && peer_->state == ENET_PEER_STATE_CONNECTED;
  const bool pinging = !enet_list_empty(&peer_->sentReliableCommands);
  const std::uint32_t next = pinging ? peer_->nextTimeout : peer_->lastReceiveTime + peer_->pingInterval;
  due_ = reliable_.empty() ? start_ + elapsed + std::chrono::milliseconds(static_cast<std::int32_t>(next - time))
                           : Instant::min();
}

// ENet doubles the wait at each resend without end, so a message would lag long after an outage.
void EnetPeer::limit_back_off() {
  const enet_uint32 longest = std::max(longest_resend_ms, peer_->roundTripTime + 4 * peer_->roundTripTimeVariance);
  ENetList* sent = &peer_->sentReliableCommands;
  for (ENetListNode* node = enet_list_begin(sent); node != enet_list_end(sent); node = enet_list_next(node)) {
    auto* command = reinterpret_cast<ENetOutgoingCommand*>(node);
    command->roundTripTimeout = std::min(command->roundTripTimeout, longest);
    if (node == enet_list_begin(sent)) peer_->nextTimeout = command->sentTime + command->roundTripTimeout;
  }
}

void EnetPeer::receive(Instant now, const EnetContents& contents, ConnectionId connection, Inbox* inbox) {
  if (!contents.for_enet.empty()) {
    service(now, contents.for_enet);
    take_reliable(now, connection, inbox);
  }
  for (ByteView rest = contents.unreliable; inbox != nullptr && !rest.empty();) {
    const UnreliableHead head = *take_front<UnreliableHead>(rest);
    inbox->push(
        {.connection = connection, .channel = head.channel, .time = now, .data = rest.first(head.length.value())});
    rest = rest.subspan(head.length.value());
  }
}

void EnetPeer::take_reliable(Instant now, ConnectionId connection, Inbox* inbox) {
  ENetEvent event;
  while (enet_host_check_events(host_.get(), &event) > 0) {
    if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
    const PacketHandle packet = hold(event.packet);
    if (inbox == nullptr) continue;
    inbox->push({.connection = connection,
                 .channel = Channel::reliable,
                 .time = now,
                 .data = {packet->data, packet->dataLength}});
  }
  healthy_ = healthy_ && enet_list_size(&peer_->channels->incomingReliableCommands) <= max_window_messages;
}

Duration EnetPeer::round_trip() const {
  return std::chrono::milliseconds(peer_->lastReceiveTime == 0 ? 0 : peer_->roundTripTime);
}

}  // namespace tickhall::detail
