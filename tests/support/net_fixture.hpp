// What the endpoint's tests share.
#pragma once

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "net/simulated/network.hpp"

namespace tickhall::detail {

using namespace std::chrono_literals;
using EventKind = ConnectionEvent::Kind;

/// An event with its own copy of the data.
struct Heard : ConnectionEvent {
  std::string text;
};

template <class Endpoint>
std::vector<Heard> drain(Endpoint& endpoint) {
  std::vector<Heard> heard;
  while (const std::optional<ConnectionEvent> event = endpoint.poll()) {
    heard.push_back({*event, std::string(text_of(event->data))});
  }
  return heard;
}

/// A client that is connected over a perfect link, which then gets `conditions`.
struct ConnectedPair {
  explicit ConnectedPair(const LinkConditions& conditions = {}, const ServerLimits& limits = {}, std::uint64_t seed = 1)
      : network(seed, limits) {
    client->connect();
    network.advance(0ms);
    EXPECT_EQ(drain(*client).at(0).kind, EventKind::connected);
    id = drain(server).at(0).connection;
    client->set_conditions(conditions);
  }

  void run(Duration time) {
    server.flush();
    client->flush();
    network.advance(time);
  }

  SimulatedNetwork network;
  ServerEndpoint& server = network.server();
  std::unique_ptr<SimulatedClient> client = network.add_client();
  ConnectionId id{};
};

}  // namespace tickhall::detail
