#include <gtest/gtest.h>

#include "protocol/inputs.hpp"
#include "protocol/segments.hpp"
#include "test_server.hpp"
#include "testkit/probe_game.hpp"

namespace tickhall::detail {
namespace {

/// A match with one ordinary player, and one connection that sends whatever a test likes.
class Misbehaviour : public ::testing::Test {
 protected:
  Misbehaviour() {
    raw_->connect();
    step(3);
  }

  void send(Channel channel, ByteView bytes) { raw_->send(channel, bytes); }
  void send(const ClientMessage& message) { send(Channel::reliable, encode_client_message(message)); }
  void send(const InputPacket& packet) {
    Bytes bytes;
    encode_input_packet(packet, bytes);
    send(Channel::unreliable, bytes);
  }

  void step(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      raw_->flush();
      match_.step();
      while (const auto event = raw_->poll()) {
        if (event->kind != ConnectionEvent::Kind::message || event->channel != Channel::reliable) continue;
        const ServerMessage message = *decode_server_message(event->data);
        if (const auto* ending = std::get_if<Ending>(&message)) goodbye_ = ending->reason;
        if (const auto* seating = std::get_if<Seating>(&message)) avatar_ = seating->slots[0].avatar;
      }
    }
  }

  void sit_down() {
    send(Hello{.name = "eve"});
    step(3);
    send(SeatRequest{1});
    step(3);
    ASSERT_TRUE(avatar_);
  }

  void expect_only_the_sender_ends(EndReason reason) {
    step(10);
    EXPECT_EQ(goodbye_, reason);
    EXPECT_EQ(ann_.client().state(), ClientState::playing);
    EXPECT_EQ(match_.world().count<Seat>(), 1U);
  }

  TestMatch match_{test::probe_game};
  TestClient& ann_ = match_.join("ann");
  std::unique_ptr<SimulatedClient> raw_ = server_of(match_).network().add_client();
  std::optional<EndReason> goodbye_;
  Entity avatar_;
};

TEST_F(Misbehaviour, AnotherProtocolVersion) {
  send(Hello{.version = protocol_version + 1, .name = "eve"});
  expect_only_the_sender_ends(EndReason::wrong_version);
}

TEST_F(Misbehaviour, AMalformedReliableMessage) {
  sit_down();
  send(Channel::reliable, bytes_of("not a message"));
  expect_only_the_sender_ends(EndReason::protocol_error);
}

TEST_F(Misbehaviour, AnInputForAFifthSlot) {
  sit_down();
  send(InputPacket{.number = 1, .changes = {{.sequence = 1, .slot = 4}}});
  expect_only_the_sender_ends(EndReason::protocol_error);
}

TEST_F(Misbehaviour, ASecondHello) {
  sit_down();
  send(Hello{.name = "eve"});
  expect_only_the_sender_ends(EndReason::protocol_error);
}

TEST_F(Misbehaviour, ASpectatorWhoAsksForASeat) {
  send(Hello{.name = "eve", .spectate = true});
  step(3);
  send(SeatRequest{1});
  expect_only_the_sender_ends(EndReason::protocol_error);
}

TEST_F(Misbehaviour, AskingForAssetsThatAreNotThere) {
  send(Hello{.name = "eve"});
  step(3);
  send(Channel::bulk, encode_segment_request(std::array{SegmentRun{0, 1U << 30, 1}}));
  expect_only_the_sender_ends(EndReason::protocol_error);
}

TEST_F(Misbehaviour, AskingForTheSameAssetsWithoutEnd) {
  send(Hello{.name = "eve"});
  for (int tick = 0; tick < 100; ++tick) {
    step(1);
    send(Channel::bulk, encode_segment_request(std::vector(max_runs_in_request, SegmentRun{0, 0, 1})));
  }
  expect_only_the_sender_ends(EndReason::protocol_error);
}

TEST_F(Misbehaviour, AFloodOfSeatRequests) {
  sit_down();
  for (std::uint8_t count = 0; count < 100; ++count) send(SeatRequest{static_cast<std::uint8_t>(count % 16)});
  expect_only_the_sender_ends(EndReason::too_many_messages);
}

TEST_F(Misbehaviour, ManyInputsForEachTickMoveNoFaster) {
  sit_down();
  std::uint16_t sequence = 0;
  for (std::uint16_t tick = 1; tick <= 60; ++tick) {
    InputPacket packet{.number = tick};
    while (packet.changes.size() < max_inputs_per_packet) {
      packet.changes.push_back({.tick = match_.tick(), .sequence = ++sequence, .pad = {.left_x = -128}});
    }
    send(packet);
    step(1);
  }
  EXPECT_NEAR(test::place_of(match_.world(), avatar_).x, -test::probe_speed, 0.001);
}

}  // namespace
}  // namespace tickhall::detail
