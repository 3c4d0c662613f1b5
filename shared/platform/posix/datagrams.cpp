// Moves many datagrams with each system call, where the system can.
#include <algorithm>
#include <cerrno>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "platform/sockets.hpp"

namespace tickhall::detail {
namespace {

#ifdef __APPLE__
struct mmsghdr {
  msghdr msg_hdr;
  unsigned msg_len;
};

int recvmmsg(int socket, mmsghdr* messages, unsigned count, int flags, timespec* /*timeout*/) {
  int done = 0;
  for (mmsghdr& message : std::span(messages, count)) {
    const ssize_t size = recvmsg(socket, &message.msg_hdr, flags);
    if (size < 0) break;
    message.msg_len = static_cast<unsigned>(size);
    ++done;
  }
  return done > 0 ? done : -1;
}

int sendmmsg(int socket, mmsghdr* messages, unsigned /*count*/, int flags) {
  return sendmsg(socket, &messages->msg_hdr, flags) < 0 ? -1 : 1;
}
#endif

/// What a message header points at, apart from the datagram's bytes.
struct Envelope {
  SystemAddress address;
  iovec data;
  alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(in6_pktinfo)) + CMSG_SPACE(sizeof(in_pktinfo))> control;
};

template <class Info>
Info read_control(const cmsghdr& control) {
  Info info;
  std::memcpy(&info, CMSG_DATA(&control), sizeof info);
  return info;
}

template <class Info>
void write_control(msghdr& header, Envelope& envelope, int level, int type, const Info& info) {
  envelope.control = {};
  header.msg_control = envelope.control.data();
  header.msg_controllen = CMSG_SPACE(sizeof info);
  const cmsghdr control{.cmsg_len = CMSG_LEN(sizeof info), .cmsg_level = level, .cmsg_type = type};
  std::memcpy(envelope.control.data(), &control, sizeof control);
  std::memcpy(envelope.control.data() + CMSG_LEN(0), &info, sizeof info);
}

IpAddress destination_of(msghdr& header) {
  IpAddress destination;
  for (cmsghdr* control = CMSG_FIRSTHDR(&header); control != nullptr; control = CMSG_NXTHDR(&header, control)) {
    // For a broadcast this is the interface's own address, which an answer can come from.
    if (control->cmsg_level == IPPROTO_IP && control->cmsg_type == IP_PKTINFO) {
      return ip_from_system(read_control<in_pktinfo>(*control).ipi_spec_dst);
    }
    if (control->cmsg_level == IPPROTO_IPV6 && control->cmsg_type == IPV6_PKTINFO) {
      destination = ip_from_system(read_control<in6_pktinfo>(*control).ipi6_addr);
    }
  }
  return destination;
}

void set_source(msghdr& header, Envelope& envelope, const IpAddress& source) {
  if (source.is_v4()) {
    write_control(header, envelope, IPPROTO_IP, IP_PKTINFO, in_pktinfo{.ipi_spec_dst = to_system_v4(source)});
  } else {
    write_control(header, envelope, IPPROTO_IPV6, IPV6_PKTINFO, in6_pktinfo{.ipi6_addr = to_system_v6(source)});
  }
}

/// One for each thread rather than each socket, since a process of bots has thousands of sockets.
struct ReceiveSpace {
  ReceiveSpace() {
    for (std::size_t i = 0; i < UdpSocket::batch_size; ++i) ready(i);
  }

  void ready(std::size_t i) {
    envelopes[i].data = {buffers[i].data(), buffers[i].size()};
    headers[i].msg_hdr = {.msg_name = &envelopes[i].address,
                          .msg_namelen = sizeof(SystemAddress),
                          .msg_iov = &envelopes[i].data,
                          .msg_iovlen = 1,
                          .msg_control = envelopes[i].control.data(),
                          .msg_controllen = sizeof envelopes[i].control};
  }

  std::array<mmsghdr, UdpSocket::batch_size> headers{};
  std::array<Envelope, UdpSocket::batch_size> envelopes{};
  std::array<std::array<std::uint8_t, UdpSocket::longest_datagram + 1>, UdpSocket::batch_size> buffers{};
  std::array<ReceivedDatagram, UdpSocket::batch_size> datagrams;
};

}  // namespace

void start_sockets() {}

std::optional<NativeSocket> open_socket(bool v4) {
  const int opened = socket(v4 ? AF_INET : AF_INET6, SOCK_DGRAM, 0);
  if (opened < 0) return std::nullopt;
  fcntl(opened, F_SETFD, FD_CLOEXEC);
  fcntl(opened, F_SETFL, O_NONBLOCK);
  return opened;
}

void close_socket(NativeSocket socket) { close(socket); }

void report_destinations(NativeSocket socket, bool v4) {
  set_socket_option(socket, IPPROTO_IP, IP_PKTINFO, 1);
  if (!v4) set_socket_option(socket, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
}

std::error_code last_socket_error() { return {errno, std::generic_category()}; }

void raise_socket_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::span<const ReceivedDatagram> UdpSocket::receive() {
  thread_local const auto space = std::make_unique<ReceiveSpace>();
  int received = recvmmsg(state_->socket, space->headers.data(), batch_size, 0, nullptr);
  // An error left by an earlier send, such as "port unreachable", hides what waits behind it for one call.
  if (received < 0 && errno != EAGAIN)
    received = recvmmsg(state_->socket, space->headers.data(), batch_size, 0, nullptr);
  const auto count = static_cast<std::size_t>(std::max(received, 0));
  for (std::size_t i = 0; i < count; ++i) {
    space->datagrams[i] = {{from_system(space->envelopes[i].address), destination_of(space->headers[i].msg_hdr)},
                           {space->buffers[i].data(), space->headers[i].msg_len}};
    space->ready(i);
  }
  return {space->datagrams.data(), count};
}

void UdpSocket::flush() {
  State& state = *state_;
  std::array<mmsghdr, batch_size> headers;
  std::array<Envelope, batch_size> envelopes;
  const std::size_t count = state.queued.size();
  for (std::size_t i = 0, offset = 0; i < count; offset += state.queued[i++].size) {
    const Route& route = state.queued[i].route;
    envelopes[i].data = {state.queued_bytes.data() + offset, state.queued[i].size};
    msghdr& header = headers[i].msg_hdr;
    header = {.msg_iov = &envelopes[i].data, .msg_iovlen = 1};
    if (state.connected) continue;
    header.msg_name = &envelopes[i].address;
    header.msg_namelen = to_system(route.remote, state.v4, envelopes[i].address);
    if (!route.local.is_wildcard()) set_source(header, envelopes[i], route.local);
  }
  for (std::size_t done = 0; done < count;) {
    const int sent = sendmmsg(state.socket, &headers[done], static_cast<unsigned>(count - done), 0);
    // A failure concerns the first datagram only. It counts as lost, and must not hold up the others.
    state.unsent += sent > 0 ? 0 : 1;
    done += static_cast<std::size_t>(std::max(sent, 1));
  }
  state.queued.clear();
  state.queued_bytes.clear();
}

}  // namespace tickhall::detail
