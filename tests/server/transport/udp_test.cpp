#include <boost/asio/io_context.hpp>

#include <tickhall/random.hpp>

#include "net/cipher.hpp"
#include "net/datagram_port.hpp"
#include "platform/platform.hpp"
#include "support/net_fixture.hpp"
#include "support/process.hpp"
#include "transport/gateway.hpp"
#include "transport/quick_sealer.hpp"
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

TEST(UdpSockets, KeepTheBoundsAndOrderOfDatagramsThatLeaveTogether) {
  UdpSocket sender = *UdpSocket::bind({IpAddress::v4(0, 0, 0, 0), 0});
  std::array receivers{*UdpSocket::bind({localhost, 0}), *UdpSocket::bind({localhost, 0})};
  Rng rng{1};
  for (int round = 0; round < 40; ++round) {
    std::array<std::vector<Bytes>, 2> sent;
    std::size_t to = 0;
    std::size_t size = 1000;
    for (int count = 0; count < 70; ++count) {
      if (rng.chance(round % 2 == 0 ? 0.3F : 0.01F)) size = 1 + rng.below(UdpSocket::longest_datagram);
      if (rng.chance(round % 2 == 0 ? 0.2F : 0.01F)) to = 1 - to;
      sender.send({receivers[to].local_address(), round % 3 == 0 ? localhost : IpAddress{}},
                  sent[to].emplace_back(size, static_cast<std::uint8_t>(count)));
    }
    sender.flush();
    for (to = 0; to < 2; ++to) {
      std::vector<Bytes> got;
      for (const Instant deadline = Clock::now() + test::patience;
           got.size() < sent[to].size() && Clock::now() < deadline;) {
        for (const ReceivedDatagram& one : receivers[to].receive())
          got.emplace_back(one.bytes.begin(), one.bytes.end());
      }
      ASSERT_EQ(got, sent[to]) << round;
    }
  }
  EXPECT_EQ(sender.unsent(), 0U);
}

TEST(UdpSockets, CountEachDatagramOfATrainThatCannotLeaveAndSendTheRest) {
  UdpSocket socket = *UdpSocket::bind({localhost, 0});
  for (int count = 0; count < 3; ++count) socket.send({{localhost, 0}}, Bytes(100));
  socket.send({socket.local_address()}, Bytes(5));
  socket.flush();
  EXPECT_EQ(socket.unsent(), 3U);
  std::size_t size = 0;
  for (const Instant deadline = Clock::now() + test::patience; size == 0 && Clock::now() < deadline;) {
    for (const ReceivedDatagram& one : socket.receive()) size = one.bytes.size();
  }
  EXPECT_EQ(size, 5U);
}

TEST(Sealers, GiveTheSameBytes) {
  ConnectionKeys keys;
  fill_random(keys.transmit.bytes);
  Cipher portable(keys);
  Cipher quick(keys);
  const std::unique_ptr<Sealer> sealer = make_quick_sealer();
  for (Bytes plaintext{1}; plaintext.size() <= max_plaintext; plaintext.push_back(plaintext.back() * 5 + 1)) {
    DatagramBuffer one;
    DatagramBuffer other;
    ASSERT_TRUE(std::ranges::equal(portable.seal(SealedKind::data, plaintext, one),
                                   quick.seal(SealedKind::data, plaintext, other, *sealer)));
  }
}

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
