#include "platform/platform.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "net/endpoint.hpp"

namespace tickhall::detail {
namespace {

/// The default holds under 200 full datagrams. Linux caps this at net.core.rmem_max and wmem_max.
constexpr int socket_buffer_bytes = 4 << 20;
constexpr std::size_t v4_offset = 12;

union SystemAddress {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;
};

IpAddress ip_from_system(const in_addr& system) {
  IpAddress ip = IpAddress::v4(0, 0, 0, 0);
  std::memcpy(&ip.bytes[v4_offset], &system, sizeof system);
  return ip;
}

IpAddress ip_from_system(const in6_addr& system) {
  IpAddress ip;
  std::memcpy(ip.bytes.data(), &system, sizeof system);
  return ip;
}

Address from_system(const SystemAddress& system) {
  if (system.any.sa_family == AF_INET) return {ip_from_system(system.v4.sin_addr), ntohs(system.v4.sin_port)};
  return {ip_from_system(system.v6.sin6_addr), ntohs(system.v6.sin6_port)};
}

socklen_t to_system(const Address& address, bool v4, SystemAddress& system) {
  if (v4) {
    system.v4 = {.sin_family = AF_INET, .sin_port = htons(address.port)};
    std::memcpy(&system.v4.sin_addr, &address.ip.bytes[v4_offset], sizeof(in_addr));
    return sizeof system.v4;
  }
  system.v6 = {.sin6_family = AF_INET6, .sin6_port = htons(address.port)};
  std::memcpy(&system.v6.sin6_addr, address.ip.bytes.data(), sizeof(in6_addr));
  return sizeof system.v6;
}

void set_socket_option(int descriptor, int level, int name, int value) {
  setsockopt(descriptor, level, name, &value, sizeof value);
}

Error last_socket_error() {
  if (errno == EADDRINUSE) return {"the port is already in use"};
  if (errno == EADDRNOTAVAIL) return {"this machine has no such address"};
  return {std::generic_category().message(errno)};
}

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
    in_pktinfo info{};
    std::memcpy(&info.ipi_spec_dst, &source.bytes[v4_offset], sizeof(in_addr));
    write_control(header, envelope, IPPROTO_IP, IP_PKTINFO, info);
  } else {
    in6_pktinfo info{};
    std::memcpy(&info.ipi6_addr, source.bytes.data(), sizeof(in6_addr));
    write_control(header, envelope, IPPROTO_IPV6, IPV6_PKTINFO, info);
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
                          .msg_controllen = envelopes[i].control.size()};
  }

  std::array<mmsghdr, UdpSocket::batch_size> headers{};
  std::array<Envelope, UdpSocket::batch_size> envelopes{};
  std::array<std::array<std::uint8_t, max_datagram + 1>, UdpSocket::batch_size> buffers{};
  std::array<ReceivedDatagram, UdpSocket::batch_size> datagrams;
};

}  // namespace

std::optional<IpAddress> ip_from_text(const std::string& text) {
  if (in_addr v4{}; inet_pton(AF_INET, text.c_str(), &v4) == 1) return ip_from_system(v4);
  if (in6_addr v6{}; inet_pton(AF_INET6, text.c_str(), &v6) == 1) return ip_from_system(v6);
  return std::nullopt;
}

std::string ip_to_text(const IpAddress& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  const bool v4 = address.is_v4();
  return inet_ntop(v4 ? AF_INET : AF_INET6, &address.bytes[v4 ? v4_offset : 0], text.data(), text.size());
}

Result<std::vector<IpAddress>> look_up_host(const std::string& name) {
  const addrinfo hints{.ai_family = AF_UNSPEC, .ai_socktype = SOCK_DGRAM};
  addrinfo* first = nullptr;
  if (const int error = getaddrinfo(name.c_str(), nullptr, &hints, &first); error != 0)
    return Error{gai_strerror(error)};
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);
  std::vector<IpAddress> addresses;
  for (const int family : {AF_INET, AF_INET6}) {
    for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
      if (entry->ai_family != family) continue;
      SystemAddress system{};
      std::memcpy(&system, entry->ai_addr, std::min<std::size_t>(entry->ai_addrlen, sizeof system));
      const IpAddress ip = from_system(system).ip;
      if (std::ranges::find(addresses, ip) == addresses.end()) addresses.push_back(ip);
    }
  }
  if (addresses.empty()) return Error{"it has no address"};
  return addresses;
}

void raise_socket_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

struct UdpSocket::State {
  struct Queued {
    Route route;
    std::size_t size = 0;
  };

  explicit State(bool is_v4)
      : v4(is_v4), descriptor(socket(v4 ? AF_INET : AF_INET6, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {}
  ~State() {
    if (descriptor >= 0) close(descriptor);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  bool v4;
  int descriptor;
  bool connected = false;
  std::vector<Queued> queued;
  Bytes queued_bytes;
  std::uint64_t unsent = 0;
};

UdpSocket::UdpSocket(const IpAddress& family) : state_(std::make_unique<State>(family.is_v4())) {
  if (descriptor() < 0) return;
  set_socket_option(descriptor(), SOL_SOCKET, SO_RCVBUF, socket_buffer_bytes);
  set_socket_option(descriptor(), SOL_SOCKET, SO_SNDBUF, socket_buffer_bytes);
}

UdpSocket::UdpSocket(UdpSocket&& other) noexcept = default;
UdpSocket& UdpSocket::operator=(UdpSocket&& other) noexcept = default;
UdpSocket::~UdpSocket() = default;

Result<UdpSocket> UdpSocket::bind(const Address& local) {
  UdpSocket opened(local.ip);
  const int descriptor = opened.descriptor();
  if (descriptor < 0) return last_socket_error();
  if (!local.ip.is_v4()) set_socket_option(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  if (local.ip.is_wildcard()) {
    // On a machine with several addresses, an answer must come from the one that was asked.
    set_socket_option(descriptor, IPPROTO_IP, IP_PKTINFO, 1);
    if (!local.ip.is_v4()) set_socket_option(descriptor, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
  }
  SystemAddress system{};
  if (::bind(descriptor, &system.any, to_system(local, local.ip.is_v4(), system)) != 0) return last_socket_error();
  return opened;
}

Result<UdpSocket> UdpSocket::connect(const Address& remote) {
  UdpSocket opened(remote.ip);
  SystemAddress system{};
  const socklen_t size = to_system(remote, remote.ip.is_v4(), system);
  if (opened.descriptor() < 0 || ::connect(opened.descriptor(), &system.any, size) != 0) return last_socket_error();
  opened.state_->connected = true;
  return opened;
}

int UdpSocket::descriptor() const { return state_->descriptor; }
std::uint64_t UdpSocket::unsent() const { return state_->unsent; }
void UdpSocket::allow_broadcast() { set_socket_option(descriptor(), SOL_SOCKET, SO_BROADCAST, 1); }

Address UdpSocket::local_address() const {
  SystemAddress system{};
  socklen_t size = sizeof system;
  getsockname(descriptor(), &system.any, &size);
  return from_system(system);
}

std::span<const ReceivedDatagram> UdpSocket::receive() {
  thread_local const auto space = std::make_unique<ReceiveSpace>();
  int received = recvmmsg(descriptor(), space->headers.data(), batch_size, 0, nullptr);
  // An error left by an earlier send, such as "port unreachable", hides what waits behind it for one call.
  if (received < 0 && errno != EAGAIN) received = recvmmsg(descriptor(), space->headers.data(), batch_size, 0, nullptr);
  const auto count = static_cast<std::size_t>(std::max(received, 0));
  for (std::size_t i = 0; i < count; ++i) {
    space->datagrams[i] = {{from_system(space->envelopes[i].address), destination_of(space->headers[i].msg_hdr)},
                           {space->buffers[i].data(), space->headers[i].msg_len}};
    space->ready(i);
  }
  return {space->datagrams.data(), count};
}

void UdpSocket::send(const Route& route, ByteView datagram) {
  state_->queued.push_back({route, datagram.size()});
  state_->queued_bytes.insert(state_->queued_bytes.end(), datagram.begin(), datagram.end());
  if (state_->queued.size() == batch_size) flush();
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
    const int sent = sendmmsg(state.descriptor, &headers[done], static_cast<unsigned>(count - done), 0);
    // A failure concerns the first datagram only. It counts as lost, and must not hold up the others.
    state.unsent += sent > 0 ? 0 : 1;
    done += static_cast<std::size_t>(std::max(sent, 1));
  }
  state.queued.clear();
  state.queued_bytes.clear();
}

}  // namespace tickhall::detail
