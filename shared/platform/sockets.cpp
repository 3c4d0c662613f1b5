#include "platform/sockets.hpp"

#include <algorithm>
#include <system_error>

namespace tickhall::detail {
namespace {

/// The default holds under 200 full datagrams. Linux caps this at net.core.rmem_max and wmem_max.
constexpr int socket_buffer_bytes = 4 << 20;
constexpr std::size_t v4_offset = 12;

Error socket_failure() {
  const std::error_code code = last_socket_error();
  if (code == std::errc::address_in_use) return {"the port is already in use"};
  if (code == std::errc::address_not_available) return {"this machine has no such address"};
  return {code.message()};
}

}  // namespace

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

in_addr to_system_v4(const IpAddress& ip) {
  in_addr system{};
  std::memcpy(&system, &ip.bytes[v4_offset], sizeof system);
  return system;
}

in6_addr to_system_v6(const IpAddress& ip) {
  in6_addr system{};
  std::memcpy(&system, ip.bytes.data(), sizeof system);
  return system;
}

socklen_t to_system(const Address& address, bool v4, SystemAddress& system) {
  if (v4) {
    system.v4 = {.sin_family = AF_INET, .sin_port = htons(address.port), .sin_addr = to_system_v4(address.ip)};
    return sizeof system.v4;
  }
  system.v6 = {.sin6_family = AF_INET6, .sin6_port = htons(address.port), .sin6_addr = to_system_v6(address.ip)};
  return sizeof system.v6;
}

void set_socket_option(NativeSocket socket, int level, int name, int value) {
  setsockopt(socket, level, name, reinterpret_cast<const char*>(&value), sizeof value);
}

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
  start_sockets();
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

void allow_quick_relisten([[maybe_unused]] const TcpHandle& socket) {
  // Windows allows it anyway, and there this option would let a second server share the port without a word.
#ifndef _WIN32
  set_socket_option(static_cast<NativeSocket>(socket.handle), SOL_SOCKET, SO_REUSEADDR, 1);
#endif
}

void limit_unsent_bytes([[maybe_unused]] const TcpHandle& socket, [[maybe_unused]] int bytes) {
#ifdef TCP_NOTSENT_LOWAT
  set_socket_option(static_cast<NativeSocket>(socket.handle), IPPROTO_TCP, TCP_NOTSENT_LOWAT, bytes);
#endif
}

UdpSocket::State::State(NativeSocket opened, bool is_v4) : socket(opened), v4(is_v4) {
  set_socket_option(socket, SOL_SOCKET, SO_RCVBUF, socket_buffer_bytes);
  set_socket_option(socket, SOL_SOCKET, SO_SNDBUF, socket_buffer_bytes);
}

UdpSocket::UdpSocket(std::unique_ptr<State> state) : state_(std::move(state)) {}
UdpSocket::UdpSocket(UdpSocket&& other) noexcept = default;
UdpSocket& UdpSocket::operator=(UdpSocket&& other) noexcept = default;
UdpSocket::~UdpSocket() = default;

Result<UdpSocket> UdpSocket::bind(const Address& local) {
  const bool v4 = local.ip.is_v4();
  const std::optional<NativeSocket> socket = open_socket(v4);
  if (!socket) return socket_failure();
  UdpSocket opened(std::make_unique<State>(*socket, v4));
  if (!v4) set_socket_option(*socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  // On a machine with several addresses, an answer must come from the one that was asked.
  if (local.ip.is_wildcard()) report_destinations(*socket, v4);
  SystemAddress system{};
  if (::bind(*socket, &system.any, to_system(local, v4, system)) != 0) return socket_failure();
  return opened;
}

Result<UdpSocket> UdpSocket::connect(const Address& remote) {
  const bool v4 = remote.ip.is_v4();
  const std::optional<NativeSocket> socket = open_socket(v4);
  if (!socket) return socket_failure();
  UdpSocket opened(std::make_unique<State>(*socket, v4));
  SystemAddress system{};
  if (::connect(*socket, &system.any, to_system(remote, v4, system)) != 0) return socket_failure();
  opened.state_->connected = true;
  return opened;
}

SystemHandle UdpSocket::handle() const { return static_cast<SystemHandle>(state_->socket); }
std::uint64_t UdpSocket::unsent() const { return state_->unsent; }
void UdpSocket::allow_broadcast() { set_socket_option(state_->socket, SOL_SOCKET, SO_BROADCAST, 1); }

Address UdpSocket::local_address() const {
  SystemAddress system{};
  socklen_t size = sizeof system;
  getsockname(state_->socket, &system.any, &size);
  return from_system(system);
}

void UdpSocket::send(const Route& route, ByteView datagram) {
  state_->queued.push_back({route, datagram.size()});
  state_->queued_bytes.insert(state_->queued_bytes.end(), datagram.begin(), datagram.end());
  if (state_->queued.size() == batch_size) flush();
}

}  // namespace tickhall::detail
