#include <set>

#include <tickhall/random.hpp>

#include "net/batch.hpp"
#include "support/net_fixture.hpp"

namespace tickhall::detail {
namespace {

constexpr LinkConditions awful_link{
    .latency = 200ms, .jitter = 50ms, .loss = 0.25F, .duplicates = 0.25F, .reordering = 0.1F};

std::string random_text(Rng& random, std::size_t size) {
  std::string text(size, 0);
  for (char& c : text) c = static_cast<char>(random.next());
  return text;
}

std::vector<std::string> texts_of(const std::vector<Heard>& heard) {
  std::vector<std::string> texts;
  texts.reserve(heard.size());
  for (const Heard& event : heard) texts.push_back(event.text);
  return texts;
}

std::vector<std::string> send_numbers_unreliably(ConnectedPair& pair, int count) {
  for (int number = 0; number < count; ++number) {
    pair.server.send(pair.id, Channel::unreliable, bytes_of(std::to_string(number)));
    pair.run(5ms);
  }
  pair.run(1s);
  return texts_of(drain(*pair.client));
}

}  // namespace

TEST(Delivery, ReliableMessagesArriveOnceAndInOrderOverAnAwfulLink) {
  ConnectedPair pair(awful_link);
  Rng random{7};
  std::vector<std::string> sent;
  for (int i = 0; i < 1500; ++i) {
    sent.push_back(random_text(random, 1 + random.below(i % 50 == 0 ? max_message_to_server : 40)));
    pair.server.send(pair.id, Channel::reliable, bytes_of(sent.back()));
    pair.client->send(Channel::reliable, bytes_of(sent.back()));
  }
  pair.run(120s);
  EXPECT_TRUE(texts_of(drain(*pair.client)) == sent);
  EXPECT_TRUE(texts_of(drain(pair.server)) == sent);
  EXPECT_EQ(pair.server.stats(pair.id)->queued_bytes, 0U);
  EXPECT_LE(pair.network.largest_datagram(), max_datagram);
}

TEST(Delivery, TheLongestMessageArrivesWhole) {
  ConnectedPair pair({.latency = 40ms, .loss = 0.02F});
  Rng random{1};
  const std::string sent = random_text(random, max_message_to_client);
  pair.server.send(pair.id, Channel::reliable, bytes_of(sent));
  pair.run(10s);
  EXPECT_TRUE(drain(*pair.client).at(0).text == sent);
}

TEST(Delivery, AnUnreliableMessageCostsTheStatedOverheadAndIsNeverSplit) {
  ConnectedPair pair;
  const Traffic before = pair.client->server_traffic();
  const Bytes message(max_payload, 1);
  for (int i = 0; i < 600; ++i) pair.server.send(pair.id, Channel::unreliable, message);
  pair.run(0ms);
  EXPECT_EQ(pair.client->server_traffic().datagrams_sent - before.datagrams_sent, 600U);
  EXPECT_EQ(pair.client->server_traffic().bytes_sent - before.bytes_sent, 600 * (max_payload + datagram_overhead));
  EXPECT_EQ(drain(*pair.client).size(), 600U);
}

TEST(Delivery, UnreliableMessagesSurviveReorderingAndARisingRoundTripButNeverComeTwice) {
  ConnectedPair pair;
  pair.run(10s);
  pair.client->set_conditions({.latency = 800ms, .jitter = 100ms, .duplicates = 0.5F, .reordering = 0.3F});
  const std::vector<std::string> heard = send_numbers_unreliably(pair, 3000);
  EXPECT_EQ(heard.size(), 3000U);
  EXPECT_EQ(std::set(heard.begin(), heard.end()).size(), 3000U);
}

TEST(Delivery, AnUnreliableMessageDoesNotWaitForALostReliableOne) {
  ConnectedPair pair({.outage = true});
  pair.server.send(pair.id, Channel::reliable, bytes_of("lost"));
  pair.run(0ms);
  pair.client->set_conditions({});
  pair.server.send(pair.id, Channel::unreliable, bytes_of("quick"));
  pair.run(0ms);
  EXPECT_EQ(texts_of(drain(*pair.client)), std::vector<std::string>{"quick"});
}

TEST(Delivery, ResendingResumesWithinASecondOfAnOutage) {
  ConnectedPair pair({.outage = true});
  pair.server.send(pair.id, Channel::reliable, bytes_of("patient"));
  pair.run(6500ms);
  pair.client->set_conditions({});
  pair.run(1100ms);
  EXPECT_EQ(texts_of(drain(*pair.client)), std::vector<std::string>{"patient"});
}

TEST(Delivery, MeasuresLossAndRoundTrip) {
  ConnectedPair pair({.latency = 120ms, .loss = 0.2F});
  const std::size_t arrived = send_numbers_unreliably(pair, 5000).size();
  EXPECT_NEAR(static_cast<double>(arrived), 4000, 120);
  EXPECT_NEAR(pair.client->stats().loss, 0.2, 0.12);
  EXPECT_NEAR(Seconds(pair.server.stats(pair.id)->round_trip).count(), 0.12, 0.015);
}

TEST(Delivery, OneSeedGivesOneRun) {
  const auto run_with = [](std::uint64_t seed) {
    ConnectedPair pair(awful_link, {}, seed);
    return send_numbers_unreliably(pair, 200);
  };
  EXPECT_EQ(run_with(5), run_with(5));
  EXPECT_NE(run_with(5), run_with(6));
}

TEST(Delivery, ANarrowLinkDropsWhatDoesNotFit) {
  ConnectedPair pair({.kilobits_per_second = 800});
  const Bytes message(1000 - datagram_overhead - ip_udp_overhead, 1);
  for (int i = 0; i < 400; ++i) {
    pair.server.send(pair.id, Channel::unreliable, message);
    pair.run(5ms);
  }
  EXPECT_NEAR(static_cast<double>(drain(*pair.client).size()), 200, 3);
}

TEST(Delivery, AnOutboxPassesOnMessagesAndThenTheGoodbye) {
  ConnectedPair pair(awful_link);
  Outbox outbox;
  outbox.send(pair.id, Channel::reliable, bytes_of("last words"));
  outbox.disconnect(pair.id, "kicked");
  outbox.drain_into(pair.server);
  pair.run(7s);
  const std::vector<Heard> heard = drain(*pair.client);
  EXPECT_EQ(texts_of(heard), (std::vector<std::string>{"last words", "kicked"}));
  EXPECT_EQ(heard.at(1).reason, DisconnectReason::closed);
  EXPECT_TRUE(drain(pair.server).empty());
  EXPECT_TRUE(outbox.empty());
}

TEST(Delivery, MessagesAreAligned) {
  ConnectedPair pair;
  for (const char* text : {"a", "bcd", "e"}) pair.client->send(Channel::unreliable, bytes_of(text));
  pair.run(0ms);
  for (int i = 0; i < 3; ++i)
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(pair.server.poll().value().data.data()) % 8, 0U);
}

TEST(Ending, AQuietConnectionStaysAndACutOneIsLostOnBothSides) {
  ConnectedPair pair({.latency = 1s, .jitter = 100ms, .loss = 0.25F});
  pair.run(600s);
  EXPECT_TRUE(drain(pair.server).empty());
  pair.client->set_conditions({.outage = true});
  pair.run(9s);
  EXPECT_EQ(drain(pair.server).at(0).reason, DisconnectReason::lost);
  EXPECT_EQ(drain(*pair.client).at(0).reason, DisconnectReason::lost);
}

TEST(Ending, ALeavingClientIsReportedAtOnce) {
  ConnectedPair pair;
  pair.client->disconnect();
  pair.run(0ms);
  const std::vector<Heard> heard = drain(pair.server);
  ASSERT_EQ(heard.size(), 1U);
  EXPECT_EQ(heard[0].kind, EventKind::disconnected);
  EXPECT_EQ(heard[0].reason, DisconnectReason::closed);
}

TEST(Ending, AClientLearnsOfARestartOrANewPortWithoutTheTimeout) {
  for (const bool restart : {true, false}) {
    ConnectedPair pair({.latency = 100ms});
    restart ? pair.network.restart_server() : pair.client->change_port();
    pair.run(700ms);
    EXPECT_EQ(drain(*pair.client).at(0).reason, DisconnectReason::lost);
    pair.client->connect();
    pair.run(300ms);
    EXPECT_EQ(drain(*pair.client).at(0).kind, EventKind::connected);
    EXPECT_GT(drain(pair.server).at(0).connection, pair.id);
  }
}

TEST(Limits, AClientThatAcknowledgesNothingCannotFillTheServer) {
  ConnectedPair pair({.outage = true});
  const Bytes message(max_message_to_client, 1);
  for (std::size_t queued = 0; queued <= max_queued_to_client; queued += message.size()) {
    pair.server.send(pair.id, Channel::reliable, message);
  }
  EXPECT_EQ(drain(pair.server).at(0).kind, EventKind::disconnected);
}

TEST(Limits, MessagesOverTheRateAreDroppedButReliableOnesComeLater) {
  ConnectedPair pair({}, {.messages_per_second = 50});
  for (int i = 0; i < 300; ++i) {
    pair.client->send(Channel::unreliable, bytes_of("spam"));
    pair.run(0ms);
  }
  pair.client->send(Channel::reliable, bytes_of("kept"));
  pair.run(0ms);
  EXPECT_NEAR(static_cast<double>(drain(pair.server).size()), 100, 2);
  EXPECT_GE(pair.network.counters().dropped_rate, 200U);
  pair.run(2s);
  EXPECT_EQ(texts_of(drain(pair.server)), std::vector<std::string>{"kept"});
}

}  // namespace tickhall::detail
