// The whole duty of a transport: it moves datagrams, and does nothing else.
//
// A datagram has at most max_datagram bytes, and arrives whole or not at all. It may be lost, repeated or overtaken.
// The handshake, encryption, resending, limits and bans all lie above, and are the same over any transport. No call
// blocks or calls back, and all come from one thread.
#pragma once

#include <span>

#include "net/endpoint.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {

static_assert(max_datagram <= UdpSocket::longest_datagram);

class Transport {
 public:
  struct Received {
    /// Valid until this thread's next receive() on any transport.
    std::span<const ReceivedDatagram> datagrams;
    /// Whether more may be waiting.
    bool more = false;
  };

  virtual ~Transport() = default;

  virtual Received receive() = 0;
  /// Copies the datagram, which may wait until flush(). `route` is that of one received. A client's transport leads
  /// to one server, and ignores it.
  virtual void send(const Route& route, ByteView datagram) = 0;
  virtual void flush() = 0;
};

/// A Transport, or an extension of it, on a UDP socket.
template <class Contract>
class OverUdp : public Contract {
 public:
  explicit OverUdp(UdpSocket socket) : socket_(std::move(socket)) {}

  Transport::Received receive() final {
    const std::span<const ReceivedDatagram> batch = socket_.receive();
    return {batch, batch.size() == UdpSocket::batch_size};
  }
  void send(const Route& route, ByteView datagram) final { socket_.send(route, datagram); }
  void flush() final { socket_.flush(); }

 protected:
  UdpSocket socket_;
};

}  // namespace tickhall::detail
