// One end of an ENet connection, with datagrams and time passed in.
//
// Each connection has an ENet host of its own. So servicing one never scans the others, ENet's limit of 4,095 peers
// does not apply, and there are no slots for a half-open connection to hold.
#pragma once

#include <deque>
#include <memory>

#include <enet/enet.h>

#include "net/batch.hpp"
#include "net/enet/filter.hpp"
#include "net/enet/port.hpp"

namespace tickhall::detail {

class EnetPeer final : EnetOutput {
 public:
  /// It starts out connected. `max_incoming` is the longest reliable message that it takes, and `payload` the
  /// longest that fits a datagram.
  EnetPeer(Instant now, std::size_t max_incoming, std::size_t payload, EnetOutput& output);

  void send(Instant now, Channel channel, ByteView message);
  /// Writes what is due: messages, acknowledgements, resends and pings.
  void flush(Instant now);
  /// Its messages go to `inbox`, unless that is null.
  void receive(Instant now, const EnetContents& contents, ConnectionId connection, Inbox* inbox);

  /// False once the other side has overrun the window, or has acknowledged nothing for a minute.
  bool healthy() const { return healthy_; }
  Duration round_trip() const;
  std::size_t queued_bytes() const { return queued_bytes_; }
  std::size_t queued_messages() const { return reliable_.size(); }

 private:
  struct Release {
    void operator()(ENetHost* host) const { enet_host_destroy(host); }
    void operator()(ENetPacket* packet) const;
  };
  using HostHandle = std::unique_ptr<ENetHost, Release>;
  using PacketHandle = std::unique_ptr<ENetPacket, Release>;

  static HostHandle make_host();
  static PacketHandle hold(ENetPacket* packet);
  void connect_to_stand_in();
  void send_unreliable(Instant now, Channel channel, ByteView message);
  /// Adds the waiting unreliable messages to one of ENet's datagrams, if they fit.
  void write(ByteView datagram) override;
  void write_joined(ByteView first, ByteView second);
  void service(Instant now, ByteView datagram);
  void take_reliable(Instant now, ConnectionId connection, Inbox* inbox);
  void slide_window();
  void limit_back_off();

  Instant start_;
  EnetOutput& output_;
  std::size_t mtu_;
  /// ENet has nothing to do before this.
  Instant due_ = Instant::min();
  bool healthy_ = true;
  /// Unreliable messages with their heads, which fit one datagram.
  Bytes waiting_;
  std::size_t waiting_count_ = 0;
  HostHandle host_;
  ENetPeer* peer_ = nullptr;
  /// From the oldest unacknowledged reliable message on. ENet has been given the first `window_messages_`.
  std::deque<PacketHandle> reliable_;
  std::size_t window_messages_ = 0;
  std::size_t window_bytes_ = 0;
  std::size_t queued_bytes_ = 0;
};

}  // namespace tickhall::detail
