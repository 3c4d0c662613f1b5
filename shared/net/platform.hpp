// UDP sockets and name lookup: the transport's operating system calls. A port replaces platform.cpp.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "net/datagram_port.hpp"

namespace tickhall::detail {

std::optional<IpAddress> ip_from_text(const std::string& text);
std::string ip_to_text(const IpAddress& address);

/// Blocks. IPv4 addresses come first.
Result<std::vector<IpAddress>> look_up_host(const std::string& name);

/// Lets this process open as many sockets as the system allows it.
void raise_socket_limit();

struct ReceivedDatagram {
  Route route;
  ByteView bytes;
};

/// A socket that never blocks, and moves many datagrams with each system call.
class UdpSocket {
 public:
  /// The most datagrams that one call moves.
  static constexpr std::size_t batch_size = 64;

  /// A socket that hears from anyone. The error is the cause alone.
  static Result<UdpSocket> bind(const Address& local);
  /// A socket on a free port that hears only from `remote`.
  static Result<UdpSocket> connect(const Address& remote);

  UdpSocket(UdpSocket&& other) noexcept;
  UdpSocket& operator=(UdpSocket&& other) noexcept;
  ~UdpSocket();

  int descriptor() const;
  Address local_address() const;
  void allow_broadcast();

  /// What has arrived, valid until this thread's next receive() on any socket. A datagram that is too long for
  /// Tickhall is cut, but stays too long.
  std::span<const ReceivedDatagram> receive();
  /// Copies a datagram of at most max_datagram bytes. It leaves when the batch is full, or at flush().
  void send(const Route& route, ByteView datagram);
  void flush();
  /// How many datagrams the system would not take.
  std::uint64_t unsent() const;

 private:
  struct State;

  explicit UdpSocket(const IpAddress& family);

  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
