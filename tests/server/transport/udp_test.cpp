#include <boost/asio/io_context.hpp>

#include "net/datagram_port.hpp"
#include "platform/platform.hpp"
#include "support/net_fixture.hpp"
#include "support/process.hpp"
#include "transport/gateway.hpp"
#include "transport/remote_endpoint.hpp"
#include "transport/server_search.hpp"
#include "transport/udp/udp_listener.hpp"

namespace tickhall::detail {
namespace {

constexpr IpAddress localhost = IpAddress::v4(127, 0, 0, 1);

/// A server that sends every message back.
class Udp : public testing::Test {
 protected:
  void listen(const IpAddress& ip = localhost) {
    server = Gateway::open(loop, *listen_on_udp(loop, {ip, 0}), {.on_events = [this] { echo(); }});
  }

  void echo() {
    while (const std::optional<ConnectionEvent> event = server->poll()) {
      if (event->kind == EventKind::message) server->send(event->connection, event->channel, event->data);
    }
    server->flush();
  }

  Heard connect(const std::string& host, const LinkConditions& conditions = {}) {
    client = make_remote_endpoint({.server = {host, server->local_address().port}, .conditions = conditions});
    client->connect();
    return next_event();
  }

  Heard next_event() {
    client->flush();
    for (const Instant deadline = Clock::now() + test::patience; Clock::now() < deadline; loop.run_for(1ms)) {
      if (const std::optional<ConnectionEvent> event = client->poll())
        return {*event, std::string(text_of(event->data))};
    }
    throw std::runtime_error("nothing happened");
  }

  asio::io_context loop;
  std::unique_ptr<Gateway> server;
  std::unique_ptr<ClientEndpoint> client;
};

}  // namespace

TEST_F(Udp, CarriesMessagesToAServerFoundByName) {
  listen();
  ASSERT_EQ(connect("localhost").kind, EventKind::connected);
  const std::string longest(max_message_to_server, 'r');
  client->send(Channel::reliable, bytes_of(longest));
  EXPECT_EQ(next_event().text, longest);
  for (int i = 0; i < 70; ++i) client->send(Channel::unreliable, Bytes(max_payload, 'u'));
  for (int i = 0; i < 70; ++i) EXPECT_EQ(next_event().text.size(), max_payload);
  EXPECT_EQ(server->link_summary().connections, 1);
}

TEST_F(Udp, ABusyServerAnswersEveryone) {
  listen();
  std::vector<std::unique_ptr<ClientEndpoint>> crowd;
  for (int i = 0; i < 40; ++i) {
    connect("127.0.0.1");
    client->send(Channel::reliable, bytes_of(std::to_string(i)));
    EXPECT_EQ(next_event().text, std::to_string(i));
    crowd.push_back(std::move(client));
  }
  EXPECT_EQ(server->link_summary().connections, 40);
}

/// Wine 8 ignores the source address that a datagram is sent with.
bool can_choose_source() { return program_suffix().empty() || !process_environment().contains("WINEPREFIX"); }

TEST_F(Udp, AWildcardServerAnswersFromTheAddressThatWasAsked) {
  if (!can_choose_source()) GTEST_SKIP() << "not under Wine";
  listen(IpAddress::v4(0, 0, 0, 0));
  EXPECT_EQ(connect("127.0.0.2").kind, EventKind::connected);
}

TEST_F(Udp, TheIpv6WildcardServesBothFamiliesWhereTheMachineHasIpv6) {
  const bool has_ipv6 = static_cast<bool>(UdpSocket::bind({*IpAddress::parse("::1"), 0}));
  listen(has_ipv6 ? IpAddress{} : IpAddress::v4(0, 0, 0, 0));
  EXPECT_EQ(connect(can_choose_source() ? "127.0.0.2" : "127.0.0.1").kind, EventKind::connected);
  EXPECT_EQ(connect("::1").kind, has_ipv6 ? EventKind::connected : EventKind::disconnected);
}

TEST_F(Udp, APortInUseIsNamed) {
  listen();
  EXPECT_EQ(listen_on_udp(loop, server->local_address()).error().message,
            "cannot listen on UDP " + server->local_address().to_string() + ": the port is already in use");
}

TEST_F(Udp, AddedLatencyDelaysARealLink) {
  listen();
  ASSERT_EQ(connect("127.0.0.1", {.latency = 80ms}).kind, EventKind::connected);
  const Instant sent = Clock::now();
  client->send(Channel::unreliable, bytes_of("ping"));
  EXPECT_GE(next_event().time - sent, 80ms - update_interval);
}

TEST_F(Udp, ShuttingDownTellsClientsAndFreesTheLoop) {
  listen();
  connect("127.0.0.1");
  client->send(Channel::reliable, bytes_of("here"));
  next_event();
  server->shut_down("closing time");
  loop.run();
  EXPECT_EQ(next_event().text, "closing time");
}

TEST_F(Udp, AnIdleServerNeverWakes) {
  listen();
  EXPECT_EQ(loop.run_for(3 * update_interval), 0U);
}

TEST_F(Udp, ASearchListsAServerOnceThoughItHasTwoAddresses) {
  listen(IpAddress::v4(0, 0, 0, 0));
  const Advertisement advertisement{"Friday night", "balls", 3, 300, true};
  server->advertise(advertisement);
  const std::uint16_t port = server->local_address().port;
  ServerSearch search({{localhost, port}, {IpAddress::v4(127, 0, 0, 2), port}});
  std::vector<FoundServer> found;
  for (const Instant deadline = Clock::now() + test::patience; found.empty() && Clock::now() < deadline;) {
    loop.run_for(5ms);
    found = search.poll();
  }
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].advertisement, advertisement);
  EXPECT_EQ(found[0].address, (Address{localhost, port}));
}

}  // namespace tickhall::detail
