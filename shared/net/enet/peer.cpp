#include "net/enet/peer.hpp"

#include <algorithm>

#include "net/cipher.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t enet_channels = 3;
/// Far enough from zero, which ENet takes for "never", that the first ping is due at once.
constexpr std::uint32_t enet_start_ms = 1000;
constexpr std::uint32_t first_resend_ms = 300;
constexpr std::uint32_t longest_resend_ms = 1000;
constexpr std::uint32_t unacknowledged_limit_ms = 60'000;
/// A sender starts no message this far beyond its oldest unacknowledged one, which bounds what a receiver must hold.
constexpr std::size_t max_window_bytes = 128 << 10;
constexpr std::size_t max_window_messages = 512;
constexpr int max_unflushed_messages = 256;

// Past this ENet would fragment an unreliable message, and make it reliable.
static_assert(max_payload == max_plaintext - sizeof(ENetProtocolHeader) - sizeof(ENetProtocolSendFragment));
static_assert(datagram_overhead == seal_overhead + sizeof(enet_uint16) + sizeof(ENetProtocolSendUnsequenced));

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
    : start_(now), output_(output), host_(make_host()) {
  connect_to_stand_in();
  host_->maximumPacketSize = max_message_to_client;
  host_->maximumWaitingData = 2 * max_window_bytes + max_incoming;
  host_->recalculateBandwidthLimits = 0;
  peer_->mtu = static_cast<enet_uint32>(max_plaintext - max_payload + payload);
  peer_->roundTripTime = first_resend_ms;
  // Otherwise ENet silently drops unreliable messages whenever the round trip rises.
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
  const bool reliable = channel == Channel::reliable;
  const enet_uint32 flags = reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED;
  PacketHandle packet = hold(enet_packet_create(message.data(), message.size(), flags));
  if (reliable) {
    queued_bytes_ += message.size();
    reliable_.push_back(std::move(packet));
    slide_window();
    return;
  }
  enet_peer_send(peer_, static_cast<enet_uint8>(channel), packet.get());
  if (peer_->outgoingUnsequencedGroup >= max_unflushed_messages) service(now);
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
  const EnetCall call(enet_start_ms + static_cast<std::uint32_t>(elapsed.count()), datagram, output_);
  const enet_uint32 resends = peer_->packetsLost;
  enet_host_service(host_.get(), nullptr, 0);
  if (peer_->packetsLost != resends) limit_back_off();

  const std::size_t waiting = reliable_.size() - window_messages_;
  slide_window();
  if (reliable_.size() - window_messages_ != waiting) enet_host_flush(host_.get());
  peer_->outgoingUnsequencedGroup = 0;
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

void EnetPeer::receive(Instant now, ByteView datagram, ConnectionId connection, Inbox* inbox) {
  // The cipher has refused duplicates already. ENet's own filter would also drop messages that were overtaken.
  std::ranges::fill(peer_->unsequencedWindow, 0);
  peer_->incomingUnsequencedGroup = 0;
  service(now, datagram);

  ENetEvent event;
  while (enet_host_check_events(host_.get(), &event) > 0) {
    if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
    const PacketHandle packet = hold(event.packet);
    if (inbox == nullptr) continue;
    inbox->push({.connection = connection,
                 .channel = Channel{event.channelID},
                 .time = now,
                 .data = {packet->data, packet->dataLength}});
  }
  if (healthy()) overrun_ = enet_list_size(&peer_->channels->incomingReliableCommands) > max_window_messages;
}

bool EnetPeer::healthy() const { return peer_->state == ENET_PEER_STATE_CONNECTED && !overrun_; }

Duration EnetPeer::round_trip() const {
  return std::chrono::milliseconds(peer_->lastReceiveTime == 0 ? 0 : peer_->roundTripTime);
}

}  // namespace tickhall::detail
