// The floor for a server's network work: the same datagrams through a socket, and nothing else.
#pragma once

#include <chrono>

namespace tickhall::bench {

/// Rates are for each second, over all clients.
struct DatagramLoad {
  int clients = 0;
  double sent = 0;
  double sent_bytes = 0;
  double received = 0;
  double received_bytes = 0;
};

/// The share of a core that a thread needs for `load` over loopback, if it wakes only 60 times a second and moves all
/// it can with each recvmmsg and sendmmsg. The clients run on another thread, whose time does not count.
double bare_socket_cpu(const DatagramLoad& load, std::chrono::seconds time);

}  // namespace tickhall::bench
