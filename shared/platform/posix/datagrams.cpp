// Moves many datagrams with each system call, where the system can.
#include <algorithm>
#include <cerrno>

#include <fcntl.h>
#include <netinet/udp.h>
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
  /// Room for both kinds of address, or for one and the size of segments.
  alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(in6_pktinfo)) + CMSG_SPACE(sizeof(in_pktinfo))> control;
};

template <class Info>
Info read_control(const cmsghdr& control) {
  Info info;
  std::memcpy(&info, CMSG_DATA(&control), sizeof info);
  return info;
}

template <class Info>
void add_control(msghdr& header, Envelope& envelope, int level, int type, const Info& info) {
  std::uint8_t* const next = envelope.control.data() + header.msg_controllen;
  std::fill_n(next, CMSG_SPACE(sizeof info), 0);
  header.msg_control = envelope.control.data();
  header.msg_controllen += CMSG_SPACE(sizeof info);
  const cmsghdr control{.cmsg_len = CMSG_LEN(sizeof info), .cmsg_level = level, .cmsg_type = type};
  std::memcpy(next, &control, sizeof control);
  std::memcpy(next + CMSG_LEN(0), &info, sizeof info);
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
    add_control(header, envelope, IPPROTO_IP, IP_PKTINFO, in_pktinfo{.ipi_spec_dst = to_system_v4(source)});
  } else {
    add_control(header, envelope, IPPROTO_IPV6, IPV6_PKTINFO, in6_pktinfo{.ipi6_addr = to_system_v6(source)});
  }
}

#ifdef UDP_SEGMENT
void set_segment_size(msghdr& header, Envelope& envelope, std::size_t size) {
  add_control(header, envelope, IPPROTO_UDP, UDP_SEGMENT, static_cast<std::uint16_t>(size));
}
#else
void set_segment_size(msghdr& /*header*/, Envelope& /*envelope*/, std::size_t /*size*/) {}
#endif

/// How many from the first on the system can take as one and cut apart: they have one route, and all but the last one
/// size.
std::size_t train_length(std::span<const QueuedDatagram> queued) {
  constexpr std::size_t longest_train = 32;
  const QueuedDatagram& first = queued.front();
  std::size_t length = 1;
  while (length < std::min(queued.size(), longest_train) && queued[length - 1].size == first.size &&
         queued[length].size <= first.size && queued[length].size != 0 &&
         queued[length].route.remote == first.route.remote && queued[length].route.local == first.route.local)
    ++length;
  return length;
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

bool can_segment([[maybe_unused]] NativeSocket socket) {
#ifdef UDP_SEGMENT
  // A kernel from before the option would send a train as one long datagram.
  int size = 0;
  socklen_t length = sizeof size;
  return getsockopt(socket, IPPROTO_UDP, UDP_SEGMENT, &size, &length) == 0;
#else
  return false;
#endif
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
  std::array<std::size_t, batch_size> lengths;
  std::span<const QueuedDatagram> rest = state.queued;
  std::uint8_t* bytes = state.queued_bytes.data();
  for (bool in_trains = state.segments; !rest.empty();) {
    std::size_t count = 0;
    for (std::size_t next = 0, offset = 0; next < rest.size(); ++count) {
      const QueuedDatagram& first = rest[next];
      Envelope& envelope = envelopes[count];
      msghdr& header = headers[count].msg_hdr = {.msg_iov = &envelope.data, .msg_iovlen = 1};
      lengths[count] = in_trains ? train_length(rest.subspan(next)) : 1;
      next += lengths[count];
      envelope.data = {bytes + offset, (lengths[count] - 1) * first.size + rest[next - 1].size};
      offset += envelope.data.iov_len;
      if (lengths[count] > 1) set_segment_size(header, envelope, first.size);
      if (state.connected) continue;
      header.msg_name = &envelope.address;
      header.msg_namelen = to_system(first.route.remote, state.v4, envelope.address);
      if (!first.route.local.is_wildcard()) set_source(header, envelope, first.route.local);
    }
    for (std::size_t done = 0; done < count;) {
      const int sent = sendmmsg(state.socket, &headers[done], static_cast<unsigned>(count - done), 0);
      // Some routes take no trains: through IPsec, or where each datagram must be fragmented.
      in_trains = in_trains && (sent > 0 || lengths[done] == 1);
      if (sent <= 0 && lengths[done] > 1) break;
      // A failure concerns the first datagram only. It counts as lost, and must not hold up the others.
      state.unsent += sent > 0 ? 0 : 1;
      for (int left = std::max(sent, 1); left > 0; --left, ++done) {
        rest = rest.subspan(lengths[done]);
        bytes += envelopes[done].data.iov_len;
      }
    }
  }
  state.queued.clear();
  state.queued_bytes.clear();
}

}  // namespace tickhall::detail
