#include <tickhall/random.hpp>

#include "net/server_core.hpp"
#include "support/hand_shaker.hpp"
#include "support/net_fixture.hpp"

namespace tickhall::detail {
namespace {

using test::HandShaker;

const Bytes enet_ping{0x80, 0, 0, 1, 0x85, 0xFF, 0, 2};

Address stranger(int port) { return {IpAddress::v4(198, 51, 100, 1), static_cast<std::uint16_t>(port)}; }

/// A server that a test hands datagrams to.
struct BareServer final : DatagramPort {
  explicit BareServer(const ServerLimits& limits = {}) : core(*this, {}, limits) {}

  Instant now() const override { return time; }
  void transmit(const Route&, ByteView datagram) override {
    reply.insert(reply.end(), datagram.begin(), datagram.end());
  }

  /// All that it sends in return.
  Bytes ask(const Address& from, ByteView datagram) {
    reply.clear();
    core.receive({from}, datagram);
    return reply;
  }

  HandShaker exchange_keys(const Address& from) {
    HandShaker peer;
    for (int step = 0; step < 2; ++step) peer.hear(ask(from, wire_bytes(peer.hello)));
    return peer;
  }

  HandShaker connect(const Address& from) {
    HandShaker peer = exchange_keys(from);
    if (peer.cipher) ask(from, peer.seal(enet_ping));
    return peer;
  }

  Instant time = Instant() + 1h;
  Bytes reply;
  ServerCore core;
};

Heard outcome_of_connecting(SimulatedNetwork& network, SimulatedClient& client) {
  client.connect();
  network.advance(10s + update_interval);
  const std::vector<Heard> heard = drain(client);
  return heard.at(heard.size() - 1);
}

}  // namespace

TEST(Handshake, TakesTwoRoundTrips) {
  SimulatedNetwork network;
  const auto client = network.add_client({.latency = 100ms});
  const Instant start = network.now();
  EXPECT_EQ(outcome_of_connecting(network, *client).time - start, 200ms);
}

TEST(Handshake, SucceedsOverAnAwfulLinkAndConnectsOnce) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    SimulatedNetwork network(seed);
    const auto client = network.add_client({.latency = 1s, .jitter = 100ms, .loss = 0.25F, .duplicates = 0.25F});
    EXPECT_EQ(outcome_of_connecting(network, *client).kind, EventKind::connected);
    EXPECT_EQ(drain(network.server()).size(), 1U);
  }
}

TEST(Handshake, GivesUpOnASilentServer) {
  SimulatedNetwork network;
  const Heard outcome = outcome_of_connecting(network, *network.add_client({.outage = true}));
  EXPECT_EQ(outcome.reason, DisconnectReason::unreachable);
  EXPECT_TRUE(outcome.text.starts_with("no answer from 192.0.2.1:7777 in 10 s")) << outcome.text;
}

TEST(Handshake, AFullServerSaysSoEvenToTheLoserOfARace) {
  SimulatedNetwork network(1, {.max_connections = 1});
  const auto winner = network.add_client({.latency = 20ms});
  winner->connect();
  EXPECT_EQ(outcome_of_connecting(network, *network.add_client({.latency = 22ms})).reason, DisconnectReason::full);
  EXPECT_EQ(outcome_of_connecting(network, *network.add_client()).reason, DisconnectReason::full);
  EXPECT_EQ(drain(network.server()).size(), 1U);
}

TEST(Handshake, AClientSealsNothingForAServerWithTheWrongKey) {
  SimulatedNetwork network;
  const auto wary = network.add_client({}, {.pinned = ServerIdentity().key()});
  EXPECT_EQ(outcome_of_connecting(network, *wary).reason, DisconnectReason::untrusted);
  EXPECT_EQ(wary->server_traffic().datagrams_received, 2U);
  const auto content = network.add_client({}, {.pinned = network.server_key()});
  EXPECT_EQ(outcome_of_connecting(network, *content).kind, EventKind::connected);
}

TEST(Handshake, AClientIgnoresForgedAnswers) {
  SimulatedNetwork network;
  const auto client = network.add_client({.latency = 100ms});
  Bytes forgery;
  SimulatedDatagram route;
  network.capture([&](const SimulatedDatagram& datagram) {
    if (std::optional<AcceptPacket> accept = parse_padded_or_not<AcceptPacket>(datagram.bytes)) {
      route = datagram;
      accept->server_key = KeyExchange().public_key();
      forgery.assign(wire_bytes(*accept).begin(), wire_bytes(*accept).end());
    }
  });
  client->connect();
  network.advance(160ms);
  ASSERT_FALSE(forgery.empty());
  network.inject({route.from, route.to, forgery});
  network.inject({route.from, route.to, wire_bytes(RefusalPacket{.code = RefusalCode::full})});
  EXPECT_TRUE(drain(*client).empty());
  network.advance(100ms);
  network.inject({route.from, route.to, wire_bytes(ResetPacket{})});
  const std::vector<Heard> heard = drain(*client);
  ASSERT_EQ(heard.size(), 1U);
  EXPECT_EQ(heard[0].kind, EventKind::connected);
}

TEST(Handshake, ACaptureIsUnreadableAndReplayingItDoesNothing) {
  SimulatedNetwork network;
  std::vector<std::pair<SimulatedDatagram, std::string>> capture;
  network.capture([&](const SimulatedDatagram& datagram) { capture.emplace_back(datagram, text_of(datagram.bytes)); });
  const auto client = network.add_client();
  client->connect();
  network.advance(0ms);
  client->send(Channel::reliable, bytes_of("open sesame"));
  client->send(Channel::unreliable, bytes_of("open sesame"));
  network.advance(100ms);
  network.capture({});
  EXPECT_EQ(drain(network.server()).size(), 3U);

  for (int pass = 0; pass < 3; ++pass) {
    for (const auto& [datagram, bytes] : capture) {
      EXPECT_EQ(bytes.find("sesame"), std::string::npos);
      network.inject({datagram.from, datagram.to, bytes_of(bytes)});
    }
    EXPECT_TRUE(drain(network.server()).empty());
    if (pass == 0) client->disconnect();
    if (pass == 1) network.restart_server();
    network.advance(3s);
    drain(network.server());
  }
}

TEST(Gate, AnUnprovenAddressGetsNoMoreThanItSentAndLeavesNoTrace) {
  BareServer server;
  server.core.advertise({std::string(100, 'n'), std::string(100, 'g')});
  const HandShaker peer;
  const QueryPacket query;
  const Address neighbour{IpAddress::v4(10, 0, 0, 9), 9};
  Rng random{3};
  std::size_t answered = 0;
  for (int i = 0; i < 3000; ++i) {
    const ByteView model = i % 2 == 0 ? wire_bytes(peer.hello) : wire_bytes(query);
    Bytes datagram(model.begin(), model.end());
    datagram[random.below(i % 3 == 0 ? 5 : 160)] = static_cast<std::uint8_t>(random.next());
    if (i % 5 == 0) datagram.resize(random.below(200));
    const std::size_t reply = server.ask(neighbour, datagram).size();
    ASSERT_LE(reply, datagram.size());
    answered += reply > 0 ? 1 : 0;
  }
  EXPECT_GT(answered, 500U);
  EXPECT_TRUE(server.core.idle());
}

TEST(Gate, ACookieServesOneAddressForAShortTime) {
  BareServer server;
  HandShaker peer;
  peer.hear(server.ask(stranger(1), wire_bytes(peer.hello)));
  EXPECT_TRUE(parse_packet<ChallengePacket>(server.ask(stranger(2), wire_bytes(peer.hello))));
  EXPECT_TRUE(parse_packet<AcceptPacket>(server.ask(stranger(1), wire_bytes(peer.hello))));
  server.time += 30s;
  EXPECT_TRUE(parse_packet<ChallengePacket>(server.ask(stranger(1), wire_bytes(peer.hello))));
  EXPECT_EQ(server.core.counters().refused_cookie, 2U);
}

TEST(Gate, AnotherVersionIsToldWhichOneTheServerSpeaks) {
  BareServer server;
  HelloPacket hello;
  hello.prefix.version = 99;
  const RefusalPacket refusal = parse_packet<RefusalPacket>(server.ask(stranger(1), wire_bytes(hello))).value();
  EXPECT_EQ(refusal.code, RefusalCode::wrong_version);
  EXPECT_EQ(refusal.prefix.version, transport_version);
}

TEST(Gate, UnfinishedHandshakesTakeNoPlaceAndExpire) {
  BareServer server({.max_connections = 1});
  for (int port = 1; port <= 50; ++port) ASSERT_TRUE(server.exchange_keys(stranger(port)).cipher);
  server.connect(stranger(51));
  EXPECT_EQ(drain(server.core).size(), 1U);
  for (int second = 0; second < 15; ++second) {
    server.time += 1s;
    server.core.update();
  }
  EXPECT_EQ(server.core.counters().handshakes_abandoned, 50U);
  EXPECT_TRUE(server.core.idle());
}

TEST(Gate, OneAddressCannotUseUpTheOthersShare) {
  BareServer server({.connections_per_address = 2, .handshakes_per_second_per_address = 2, .handshakes_per_second = 3});
  for (int port = 1; port <= 20; ++port) server.exchange_keys(stranger(port));
  EXPECT_EQ(server.core.counters().refused_rate, 17U);
  EXPECT_TRUE(server.connect({IpAddress::v4(198, 51, 100, 2), 1}).cipher);
  server.time += 2s;
  EXPECT_TRUE(server.connect(stranger(21)).cipher);
  EXPECT_TRUE(server.connect(stranger(22)).cipher);
  EXPECT_FALSE(server.connect(stranger(23)).cipher);
  EXPECT_EQ(server.core.counters().refused_address_limit, 1U);
}

TEST(Gate, AClientThatRetriesGetsPastAFloodFromItsOwnAddress) {
  BareServer server({.handshakes_per_second_per_address = 4});
  const auto flood = [&] {
    for (int port = 2; port < 20; ++port) server.exchange_keys(stranger(port));
  };
  flood();
  HandShaker patient = server.exchange_keys(stranger(1));
  ASSERT_FALSE(patient.cipher);
  server.time += 1s;
  flood();
  EXPECT_TRUE(parse_packet<AcceptPacket>(server.ask(stranger(1), wire_bytes(patient.hello))));
}

TEST(Gate, ABanEndsConnectionsAndRefusesNewOnesUntilLifted) {
  BareServer server;
  server.connect(stranger(1));
  server.core.ban(stranger(1).ip);
  EXPECT_EQ(drain(server.core).at(1).reason, DisconnectReason::banned);
  EXPECT_FALSE(server.connect(stranger(2)).cipher);
  EXPECT_TRUE(server.core.unban(stranger(1).ip));
  EXPECT_TRUE(server.connect(stranger(3)).cipher);
}

TEST(Gate, ANewClientOnAnOldPortReplacesTheOldConnection) {
  BareServer server;
  server.connect(stranger(1));
  server.connect(stranger(1));
  const std::vector<Heard> heard = drain(server.core);
  ASSERT_EQ(heard.size(), 3U);
  EXPECT_EQ(heard[1].reason, DisconnectReason::lost);
  EXPECT_EQ(heard[2].kind, EventKind::connected);
}

TEST(Gate, SearchesFromOutsidePrivateNetworksGetNoAnswer) {
  BareServer server;
  server.core.advertise({"home", "balls"});
  EXPECT_TRUE(server.ask(stranger(1), wire_bytes(QueryPacket{})).empty());
  EXPECT_FALSE(server.ask({IpAddress::v4(192, 168, 0, 2), 1}, wire_bytes(QueryPacket{})).empty());
}

TEST(Gate, EnetCommandsThatNoClientSendsCostTheConnection) {
  const Bytes throttle{0x80, 0, 0, 1, 0x8B, 0xFF, 0, 3, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 32};
  const Bytes huge_fragment{0x80, 0, 0, 1, 0x88, 0, 0, 1, 0, 1, 0, 1, 0, 16, 0,
                            0,    0, 0, 0, 0,    1, 0, 0, 0, 0, 0, 0, 0, 7};
  const Bytes cut_short{0, 0, 0x0F, 1, 0, 9, 7};
  for (const Bytes& plaintext : {throttle, huge_fragment, cut_short}) {
    BareServer server;
    server.ask(stranger(1), server.connect(stranger(1)).seal(plaintext));
    EXPECT_EQ(drain(server.core).at(1).reason, DisconnectReason::violation);
  }
}

TEST(Gate, MessagesPiledUpBehindAGapCostTheConnection) {
  BareServer server;
  HandShaker peer = server.connect(stranger(1));
  for (std::uint16_t sequence = 2; sequence < 600; ++sequence) {
    const auto number = BigEndian<std::uint16_t>::of(sequence).bytes;
    server.ask(stranger(1), peer.seal(Bytes{0x80, 0, 0, 1, 0x86, 0, number[0], number[1], 0, 1, 7}));
  }
  EXPECT_EQ(drain(server.core).at(1).reason, DisconnectReason::violation);
}

}  // namespace tickhall::detail
