#include "net/enet/port.hpp"

#include <cstring>
#include <utility>

#include <enet/enet.h>

#include "net/cipher.hpp"

namespace tickhall::detail {
namespace {

thread_local EnetCall* current_enet_call = nullptr;

}  // namespace

EnetCall::EnetCall(std::uint32_t milliseconds, ByteView input, EnetOutput& output)
    : milliseconds_(milliseconds), input_(input), output_(output) {
  invariant(current_enet_call == nullptr, "calls into ENet do not nest");
  current_enet_call = this;
}

EnetCall::~EnetCall() { current_enet_call = nullptr; }

EnetCall& EnetCall::current() {
  invariant(current_enet_call != nullptr, "only Tickhall uses ENet in this program");
  return *current_enet_call;
}

ByteView EnetCall::take_input() { return std::exchange(input_, {}); }

}  // namespace tickhall::detail

// enet.h has declared these with C linkage. They are all that the rest of ENet needs of its platform file, so a static
// ENet links too.

int enet_initialize() { return 0; }
enet_uint32 enet_host_random_seed() { return 0; }
enet_uint32 enet_time_get() { return tickhall::detail::EnetCall::current().milliseconds(); }
ENetSocket enet_socket_create(ENetSocketType) { return static_cast<ENetSocket>(tickhall::detail::enet_port_socket); }
void enet_socket_destroy(ENetSocket) {}
int enet_socket_bind(ENetSocket, const ENetAddress*) { return -1; }
int enet_socket_get_address(ENetSocket, ENetAddress*) { return -1; }
int enet_socket_set_option(ENetSocket, ENetSocketOption, int) { return 0; }

int enet_socket_wait(ENetSocket, enet_uint32* condition, enet_uint32) {
  *condition = ENET_SOCKET_WAIT_NONE;
  return 0;
}

int enet_socket_send(ENetSocket, const ENetAddress*, const ENetBuffer* buffers, size_t count) {
  using namespace tickhall::detail;
  ByteArray<max_plaintext> datagram;
  std::size_t size = 0;
  for (const ENetBuffer& buffer : std::span(buffers, count)) {
    invariant(buffer.dataLength <= datagram.size() - size, "ENet keeps to its MTU");
    std::memcpy(datagram.data() + size, buffer.data, buffer.dataLength);
    size += buffer.dataLength;
  }
  EnetCall::current().output().write({datagram.data(), size});
  return static_cast<int>(size);
}

int enet_socket_receive(ENetSocket, ENetAddress* sender, ENetBuffer* buffers, size_t) {
  using namespace tickhall::detail;
  const tickhall::ByteView datagram = EnetCall::current().take_input();
  if (datagram.empty()) return 0;
  invariant(datagram.size() <= buffers->dataLength, "a datagram fits ENet's buffer");
  std::memcpy(buffers->data, datagram.data(), datagram.size());
  *sender = {enet_port_address, enet_port_address};
  return static_cast<int>(datagram.size());
}
