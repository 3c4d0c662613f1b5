// Winsock moves one datagram with each call.
#include <array>
#include <cerrno>

#include "platform/sockets.hpp"

// It needs winsock2.h before it.
#include <mswsock.h>

namespace tickhall::detail {
namespace {

/// Room for the two control messages that a datagram can have, each a header and an address with its interface.
struct alignas(WSACMSGHDR) ControlSpace {
  std::array<char, 2 * (sizeof(WSACMSGHDR) + sizeof(IN6_PKTINFO) + sizeof(std::size_t))> bytes{};
};

/// One for each thread rather than each socket, since a process of bots has thousands of sockets.
struct ReceiveSpace {
  std::array<std::array<char, UdpSocket::longest_datagram + 1>, UdpSocket::batch_size> buffers{};
  std::array<ReceivedDatagram, UdpSocket::batch_size> datagrams;
};

/// No library exports WSARecvMsg.
LPFN_WSARECVMSG find_receive_call(SOCKET socket) {
  GUID name = WSAID_WSARECVMSG;
  LPFN_WSARECVMSG call = nullptr;
  DWORD size = 0;
  WSAIoctl(socket, SIO_GET_EXTENSION_FUNCTION_POINTER, &name, sizeof name, static_cast<LPVOID>(&call), sizeof call,
           &size, nullptr, nullptr);
  return call;
}

template <class Info>
Info read_control(WSACMSGHDR* control) {
  Info info;
  std::memcpy(&info, WSA_CMSG_DATA(control), sizeof info);
  return info;
}

template <class Info>
WSABUF write_control(ControlSpace& space, int level, int type, const Info& info) {
  const WSACMSGHDR control{.cmsg_len = WSA_CMSG_LEN(sizeof info), .cmsg_level = level, .cmsg_type = type};
  std::memcpy(space.bytes.data(), &control, sizeof control);
  std::memcpy(space.bytes.data() + WSA_CMSG_LEN(0), &info, sizeof info);
  return {static_cast<ULONG>(WSA_CMSG_SPACE(sizeof info)), space.bytes.data()};
}

IpAddress destination_of(WSAMSG& message) {
  IpAddress destination;
  for (WSACMSGHDR* control = WSA_CMSG_FIRSTHDR(&message); control != nullptr;
       control = WSA_CMSG_NXTHDR(&message, control)) {
    if (control->cmsg_level == IPPROTO_IP && control->cmsg_type == IP_PKTINFO) {
      return ip_from_system(read_control<IN_PKTINFO>(control).ipi_addr);
    }
    if (control->cmsg_level == IPPROTO_IPV6 && control->cmsg_type == IPV6_PKTINFO) {
      destination = ip_from_system(read_control<IN6_PKTINFO>(control).ipi6_addr);
    }
  }
  return destination;
}

bool send_message(SOCKET socket, WSAMSG& message, const IpAddress& source) {
  DWORD sent = 0;
  if (!source.is_wildcard()) {
    ControlSpace space;
    WSAMSG sourced = message;
    sourced.Control =
        source.is_v4()
            ? write_control(space, IPPROTO_IP, IP_PKTINFO, IN_PKTINFO{.ipi_addr = to_system_v4(source)})
            : write_control(space, IPPROTO_IPV6, IPV6_PKTINFO, IN6_PKTINFO{.ipi6_addr = to_system_v6(source)});
    if (WSASendMsg(socket, &sourced, 0, &sent, nullptr, nullptr) == 0) return true;
    // The destination of a LAN search is the broadcast address, which nothing can be sent from.
  }
  return WSASendTo(socket, message.lpBuffers, 1, &sent, 0, message.name, message.namelen, nullptr, nullptr) == 0;
}

}  // namespace

void start_sockets() {
  static WSADATA details;
  [[maybe_unused]] static const int failure = WSAStartup(MAKEWORD(2, 2), &details);
}

std::optional<NativeSocket> open_socket(bool v4) {
  start_sockets();
  const SOCKET opened =
      WSASocketW(v4 ? AF_INET : AF_INET6, SOCK_DGRAM, IPPROTO_UDP, nullptr, 0, WSA_FLAG_NO_HANDLE_INHERIT);
  if (opened == INVALID_SOCKET) return std::nullopt;
  u_long never_blocks = 1;
  ioctlsocket(opened, static_cast<long>(FIONBIO), &never_blocks);
  // Otherwise another program could bind the same port more narrowly, and take its datagrams.
  set_socket_option(opened, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, 1);
  // Otherwise each datagram to a client that has gone would make a later read fail.
  BOOL reports_resets = FALSE;
  DWORD size = 0;
  WSAIoctl(opened, SIO_UDP_CONNRESET, &reports_resets, sizeof reports_resets, nullptr, 0, &size, nullptr, nullptr);
  return opened;
}

void close_socket(NativeSocket socket) { closesocket(socket); }

void report_destinations(NativeSocket socket, bool v4) {
  set_socket_option(socket, IPPROTO_IP, IP_PKTINFO, 1);
  if (!v4) set_socket_option(socket, IPPROTO_IPV6, IPV6_PKTINFO, 1);
}

bool can_segment(NativeSocket /*socket*/) { return false; }

std::error_code last_socket_error() {
  const int code = WSAGetLastError();
  // A port that another holds exclusively gives "access denied".
  if (code == WSAEADDRINUSE || code == WSAEACCES) return std::make_error_code(std::errc::address_in_use);
  if (code == WSAEADDRNOTAVAIL) return std::make_error_code(std::errc::address_not_available);
  return {code, std::system_category()};
}

void raise_socket_limit() {}

std::span<const ReceivedDatagram> UdpSocket::receive() {
  thread_local const auto space = std::make_unique<ReceiveSpace>();
  static const LPFN_WSARECVMSG receive_message = find_receive_call(state_->socket);
  std::size_t count = 0;
  for (std::size_t failures = 0; count < batch_size && failures < batch_size;) {
    SystemAddress sender{};
    ControlSpace control;
    WSABUF data{longest_datagram + 1, space->buffers[count].data()};
    WSAMSG message{&sender.any, sizeof sender, &data, 1, {sizeof control.bytes, control.bytes.data()}, 0};
    DWORD size = 0;
    const int error = receive_message(state_->socket, &message, &size, nullptr, nullptr) == 0 ? 0 : WSAGetLastError();
    if (error == WSAEWOULDBLOCK) break;
    // An error left by an earlier send hides what waits behind it.
    if (error != 0 && error != WSAEMSGSIZE) {
      ++failures;
      continue;
    }
    space->datagrams[count++] = {{from_system(sender), error == 0 ? destination_of(message) : IpAddress{}},
                                 bytes_of({data.buf, error == 0 ? size : longest_datagram + 1})};
  }
  return {space->datagrams.data(), count};
}

void UdpSocket::flush() {
  State& state = *state_;
  std::uint8_t* next = state.queued_bytes.data();
  for (const QueuedDatagram& queued : state.queued) {
    SystemAddress remote{};
    WSABUF data{static_cast<ULONG>(queued.size), reinterpret_cast<char*>(next)};
    WSAMSG message{.lpBuffers = &data, .dwBufferCount = 1};
    if (!state.connected) {
      message.name = &remote.any;
      message.namelen = to_system(queued.route.remote, state.v4, remote);
    }
    state.unsent += send_message(state.socket, message, queued.route.local) ? 0 : 1;
    next += queued.size;
  }
  state.queued.clear();
  state.queued_bytes.clear();
}

}  // namespace tickhall::detail
