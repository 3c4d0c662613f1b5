// Exits with 0 if the system's ENet is of a version that tests/shared/net/enet_test.cpp has passed on, and calls this
// program's platform functions in place of its own.
#include <enet/enet.h>

namespace {

constexpr ENetSocket marked_socket = -2;
bool asked_the_time = false;

}  // namespace

ENetSocket enet_socket_create(ENetSocketType /*type*/) { return marked_socket; }

enet_uint32 enet_time_get() {
  asked_the_time = true;
  return 1;
}

int main() {
  const ENetVersion version = enet_linked_version();
  if (version != ENET_VERSION || version < ENET_VERSION_CREATE(1, 3, 17) || version > ENET_VERSION_CREATE(1, 3, 18))
    return 1;
  ENetHost* host = enet_host_create(nullptr, 1, 1, 0, 0);
  if (host == nullptr) return 1;
  enet_host_flush(host);
  const bool replaced = host->socket == marked_socket && asked_the_time;
  enet_host_destroy(host);
  return replaced ? 0 : 1;
}
