// The inside of UdpSocket. sockets.cpp has what all systems do alike, and each system's datagrams.cpp has the rest.
#pragma once

#include <cstring>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#endif

#include "platform/platform.hpp"

namespace tickhall::detail {

using NativeSocket = decltype(socket(0, 0, 0));

union SystemAddress {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;
};

IpAddress ip_from_system(const in_addr& system);
IpAddress ip_from_system(const in6_addr& system);
Address from_system(const SystemAddress& system);
in_addr to_system_v4(const IpAddress& ip);
in6_addr to_system_v6(const IpAddress& ip);
/// Returns the size that it filled.
socklen_t to_system(const Address& address, bool v4, SystemAddress& system);
void set_socket_option(NativeSocket socket, int level, int name, int value);

// Each system has its own of these.
void start_sockets();
/// A UDP socket that never blocks and that no child inherits.
std::optional<NativeSocket> open_socket(bool v4);
void close_socket(NativeSocket socket);
/// Has each datagram say which of this machine's addresses it was sent to.
void report_destinations(NativeSocket socket, bool v4);
/// Whether the system takes several datagrams for one address as one, and cuts them apart itself.
bool can_segment(NativeSocket socket);
/// Why the last call failed.
std::error_code last_socket_error();

struct QueuedDatagram {
  Route route;
  std::size_t size = 0;
};

struct UdpSocket::State {
  State(NativeSocket opened, bool is_v4);
  ~State() { close_socket(socket); }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  NativeSocket socket;
  bool v4;
  bool connected = false;
  bool segments = can_segment(socket);
  std::vector<QueuedDatagram> queued;
  Bytes queued_bytes;
  std::uint64_t unsent = 0;
};

}  // namespace tickhall::detail
