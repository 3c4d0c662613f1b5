#include "bench/bare_sockets.hpp"

#include <cmath>
#include <ctime>
#include <thread>

#include <netinet/in.h>
#include <sys/socket.h>

#include "bench/support/report.hpp"
#include "net/endpoint.hpp"
#include "platform/platform.hpp"

namespace tickhall::bench {
namespace {

using namespace detail;

constexpr int bare_tick_rate = 60;
constexpr Duration bare_tick = Duration(std::chrono::seconds(1)) / bare_tick_rate;

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

std::size_t due_by(int ticks, double per_second) {
  return static_cast<std::size_t>(per_second * ticks / bare_tick_rate);
}

/// Returns how many datagrams arrived.
std::size_t run_bare_clients(std::vector<UdpSocket>& sockets, const DatagramLoad& load, Instant start, int ticks) {
  const Bytes input(std::lround(load.received_bytes / load.received));
  std::size_t sent = 0;
  std::size_t received = 0;
  for (int tick = 1; tick <= ticks; ++tick) {
    std::this_thread::sleep_until(start + tick * bare_tick + bare_tick / 2);
    for (UdpSocket& socket : sockets) received += socket.receive().size();
    for (; sent < due_by(tick, load.received); ++sent) {
      sockets[sent % sockets.size()].send({}, input);
      sockets[sent % sockets.size()].flush();
    }
  }
  return received;
}

/// Headers for one batch, each with its own buffer and address.
struct BareBatch {
  BareBatch(std::size_t count, std::size_t size)
      : bytes(count * size), addresses(count), pieces(count), headers(count) {
    for (std::size_t i = 0; i < count; ++i) {
      pieces[i] = {&bytes[i * size], size};
      headers[i].msg_hdr = {
          .msg_name = &addresses[i], .msg_namelen = sizeof(sockaddr_in), .msg_iov = &pieces[i], .msg_iovlen = 1};
    }
  }

  Bytes bytes;
  std::vector<sockaddr_in> addresses;
  std::vector<iovec> pieces;
  std::vector<mmsghdr> headers;
};

}  // namespace

double bare_socket_cpu(const DatagramLoad& load, std::chrono::seconds time) {
  const UdpSocket server = *UdpSocket::bind({IpAddress::v4(127, 0, 0, 1), 0});
  const auto count = static_cast<std::size_t>(load.clients);
  BareBatch out(count, std::lround(load.sent_bytes / load.sent));
  BareBatch in(count, max_datagram);
  std::vector<UdpSocket> clients;
  for (sockaddr_in& address : out.addresses) {
    clients.push_back(*UdpSocket::connect(server.local_address()));
    address = {AF_INET, htons(clients.back().local_address().port), {htonl(INADDR_LOOPBACK)}};
  }

  const int ticks = static_cast<int>(time.count()) * bare_tick_rate;
  const Instant start = Clock::now();
  std::size_t arrived = 0;
  std::thread others([&] { arrived = run_bare_clients(clients, load, start, ticks); });
  const double before = thread_seconds();
  std::size_t sent = 0;
  for (int tick = 1; tick <= ticks; ++tick) {
    std::this_thread::sleep_until(start + tick * bare_tick);
    while (recvmmsg(static_cast<int>(server.handle()), in.headers.data(), count, 0, nullptr) == load.clients) {
    }
    while (sent < due_by(tick, load.sent)) {
      const std::size_t batch = std::min(count - sent % count, due_by(tick, load.sent) - sent);
      const int taken = sendmmsg(static_cast<int>(server.handle()), &out.headers[sent % count], batch, 0);
      check(taken > 0, "the bare socket sends");
      sent += static_cast<std::size_t>(taken);
    }
  }
  const double used = thread_seconds() - before;
  others.join();
  check(arrived >= sent * 9 / 10, "the bare datagrams arrive");
  return used / static_cast<double>(time.count());
}

}  // namespace tickhall::bench
