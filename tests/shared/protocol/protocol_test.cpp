#include <set>

#include <gtest/gtest.h>

#include <tickhall/random.hpp>

#include "base/text.hpp"
#include "protocol/inputs.hpp"
#include "protocol/messages.hpp"

namespace tickhall::detail {
namespace {

EndReason refusal_of(const ClientMessage& message) {
  return std::get<Ending>(read_hello(encode_client_message(message))).reason;
}

Result<ServerMessage> round_trip(const ServerMessage& message) {
  return decode_server_message(encode_server_message(message));
}

TEST(Hello, KeepsEveryField) {
  const Hello sent{
      .room = "attic", .name = "Zoë", .password = "open sesame", .spectate = true, .resume_token = new_resume_token()};
  const auto read = std::get<Hello>(read_hello(encode_client_message(sent)));
  EXPECT_EQ(read.room, sent.room);
  EXPECT_EQ(read.name, sent.name);
  EXPECT_EQ(read.password, sent.password);
  EXPECT_TRUE(read.spectate);
  EXPECT_EQ(read.resume_token, sent.resume_token);
}

TEST(Hello, OfAnotherVersionIsRefusedWithBothNumbers) {
  const auto ending = std::get<Ending>(read_hello(encode_client_message(Hello{.version = 77, .name = "ann"})));
  EXPECT_EQ(ending.reason, EndReason::wrong_version);
  EXPECT_EQ(ending.detail, "it has version 5 and the client has 77");
}

TEST(Hello, WithABadNameIsRefused) {
  for (const std::string& name : {std::string(), std::string("  "), std::string("a\nb"), std::string("\xFF"),
                                  std::string("a\0b", 3), std::string(33, 'a')}) {
    EXPECT_EQ(refusal_of(Hello{.name = name}), EndReason::bad_name) << quote(name);
  }
}

TEST(Hello, MustComeFirstAndKeepToTheLimits) {
  EXPECT_EQ(refusal_of(SeatRequest{1}), EndReason::protocol_error);
  EXPECT_EQ(refusal_of(Hello{.room = std::string(65, 'r'), .name = "ann"}), EndReason::protocol_error);
  EXPECT_EQ(refusal_of(Hello{.name = "ann", .password = std::string(257, 'p')}), EndReason::protocol_error);
}

TEST(SeatNames, AreNumberedFromTheSecondAndCutBetweenCharacters) {
  EXPECT_EQ(seat_name("ann", 0), "ann");
  EXPECT_EQ(seat_name("ann", 1), "ann 2");
  EXPECT_EQ(seat_name(std::string(29, 'a') + "ë", 3), std::string(29, 'a') + " 4");
}

TEST(SeatRequest, BeyondTheFourthSlotIsAnError) {
  EXPECT_TRUE(decode_client_message(encode_client_message(SeatRequest{0b1111})));
  EXPECT_FALSE(decode_client_message(encode_client_message(SeatRequest{0b10000})));
}

TEST(Welcome, OutOfRangeIsAnError) {
  const CatalogueEntry descriptors{.size = 100, .role = ParcelRole::descriptors};
  EXPECT_TRUE(round_trip(Welcome{.tick_rate = 60, .snapshot_rate = 20, .catalogue = {descriptors}}));
  EXPECT_FALSE(round_trip(Welcome{.tick_rate = 0, .snapshot_rate = 0, .catalogue = {descriptors}}));
  EXPECT_FALSE(round_trip(Welcome{.tick_rate = 60, .snapshot_rate = 61, .catalogue = {descriptors}}));
  EXPECT_FALSE(round_trip(Welcome{.tick_rate = 60, .snapshot_rate = 60}));
  EXPECT_FALSE(
      round_trip(Welcome{.tick_rate = 60, .snapshot_rate = 60, .catalogue = {descriptors, {"huge", {1}, 1U << 30}}}));
}

TEST(Goodbye, ArrivesAsOneShortPrintableLine) {
  const auto ending = std::get<Ending>(*round_trip(Ending{EndReason::kicked, "be\nnice" + std::string(500, '!')}));
  EXPECT_EQ(ending.reason, EndReason::kicked);
  EXPECT_EQ(ending.detail, "be?nice" + std::string(193, '!'));
}

TEST(Goodbye, FromANewerServerHasAnUnknownReason) {
  EXPECT_EQ(std::get<Ending>(*round_trip(Ending{EndReason{200}})).reason, EndReason::unknown);
}

TEST(EndReasons, EachHaveTheirOwnNameAndMessage) {
  std::set<std::string> seen;
  for (std::uint8_t number = 0; number <= static_cast<std::uint8_t>(EndReason::key_changed); ++number) {
    EXPECT_TRUE(seen.emplace(name_of(EndReason{number})).second);
    EXPECT_TRUE(seen.insert(Ending{EndReason{number}}.message()).second);
  }
}

TEST(InputPacket, KeepsEveryField) {
  const InputPacket sent{65535, 9, {{Tick{70000}, 3, 2, 7, {0x4001, -127, 127, 5, -6, 255, 1}}}, {1, 2, 3}};
  Bytes bytes;
  encode_input_packet(sent, bytes);
  InputPacket read;
  ASSERT_TRUE(decode_input_packet(bytes, read));
  EXPECT_EQ(read.number, sent.number);
  EXPECT_EQ(read.view_age, sent.view_age);
  EXPECT_EQ(read.changes, sent.changes);
  EXPECT_EQ(read.snapshot_ack, sent.snapshot_ack);
}

TEST(InputPacket, OutOfRangeIsAnError) {
  Bytes bytes;
  InputPacket read;
  encode_input_packet({.changes = {{.slot = 4}}}, bytes);
  EXPECT_FALSE(decode_input_packet(bytes, read));
  encode_input_packet({.changes = std::vector<PadChange>(max_inputs_per_packet + 1)}, bytes);
  EXPECT_FALSE(decode_input_packet(bytes, read));
}

TEST(InputReceipt, IsThreeLittleEndianNumbers) {
  const ReceiptBytes bytes = encode_receipt({0x0102, 0x0304, 0x0506});
  EXPECT_EQ(bytes, (ReceiptBytes{2, 1, 4, 3, 6, 5}));
  EXPECT_EQ(decode_receipt(bytes)->packet, 0x0304);
  EXPECT_FALSE(decode_receipt(ByteView(bytes).first(5)));
}

TEST(Messages, DamagedAnywhereAreRefusedOrStillValid) {
  const Bytes whole = encode_client_message(Hello{.name = "ann"});
  Rng rng{1};
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    Bytes bytes = whole;
    bytes[rng.below(static_cast<std::uint32_t>(bytes.size()))] = static_cast<std::uint8_t>(rng.next());
    const auto read = read_hello(bytes);
    if (const auto* hello = std::get_if<Hello>(&read)) {
      EXPECT_TRUE(check_player_name(hello->name));
    } else {
      ++refused;
    }
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace tickhall::detail
