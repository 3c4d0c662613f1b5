// STUN, SDP and SCTP, each alone.
#include <gmock/gmock.h>

#include "support/webrtc_wire.hpp"
#include "transport/webrtc/sdp.hpp"
#include "transport/webrtc/stun.hpp"

namespace tickhall::detail {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

Bytes from_hex(std::string_view hex) {
  Bytes bytes;
  for (std::size_t at = 0; at < hex.size(); at += 2)
    bytes.push_back(std::stoi(std::string(hex.substr(at, 2)), nullptr, 16));
  return bytes;
}

// The test vectors of RFC 5769.
const std::string sample_password = "VOkJxbRl1RmTxUk/WvJxBt";
const Bytes sample_request = from_hex(
    "000100582112a442b7e7a701bc34d686fa87dfae802200105354554e207465737420636c69656e74002400046e0001ff80290008932ff9b1"
    "51263b36000600096576746a3a68367659202020000800149aeaa70cbfd8cb56781ef2b5b2d3f249c1b571a280280004e57a3bcf");

TEST(Stun, ReadsAndChecksTheRfcsSampleRequest) {
  const std::optional<StunRequest> request = parse_stun_request(sample_request);
  ASSERT_TRUE(request);
  EXPECT_EQ(request->username, "evtj:h6vY");
  EXPECT_TRUE(is_signed_with(*request, sample_password));
  EXPECT_FALSE(is_signed_with(*request, sample_password + "x"));
}

TEST(Stun, MasksAddressesAsTheRfcsSampleResponsesDo) {
  const auto mapped = [](const char* ip) {
    const Bytes response = stun_response(*parse_stun_request(sample_request), {*IpAddress::parse(ip), 32853}, "any");
    return Bytes(response.begin() + 20, response.end() - 32);
  };
  EXPECT_EQ(mapped("192.0.2.1"), from_hex("002000080001a147e112a643"));
  EXPECT_EQ(mapped("2001:db8:1234:5678:11:2233:4455:6677"),
            from_hex("002000140002a1470113a9faa5d3f179bc25f4b5bed2b9d9"));
}

TEST(Stun, RefusesARequestWithAnyByteChangedOrCutOff) {
  for (std::size_t at = 0; at < sample_request.size(); ++at) {
    Bytes changed = sample_request;
    changed[at] ^= 1;
    EXPECT_FALSE(parse_stun_request(changed)) << at;
    EXPECT_FALSE(parse_stun_request(ByteView(sample_request).first(at))) << at;
  }
}

TEST(Stun, IsNeverTakenForOneOfOurOwnPackets) {
  HelloPacket hello;
  std::ranges::copy(from_hex("12a442"), hello.client_key.begin());
  EXPECT_FALSE(looks_like_stun(wire_bytes(hello)));
  EXPECT_FALSE(looks_like_stun(wire_bytes(QueryPacket{})));
}

TEST(Sdp, AnswersWithTheOffersMidAndOurCandidatesInOrder) {
  const Result<SdpOffer> offer = parse_offer(any_offer());
  ASSERT_TRUE(offer);
  EXPECT_EQ(offer->certificate[31], 0xAA);
  const std::vector<HostAndPort> candidates{{"192.0.2.1", 7001}, {"2001:db8::1", 7001}};
  const std::string answer = answer_to(*offer, {"user", "word"}, {0x0A, 0xB1}, candidates);
  for (const char* line : {"a=ice-lite\r\n", "a=group:BUNDLE 0\r\n", "a=mid:0\r\n",
                           "sha-256 0A:B1:00:", "1 udp 2130706431 192.0.2.1 7001 typ host\r\n",
                           "1 udp 2130706175 2001:db8::1 7001 typ host\r\n"})
    EXPECT_THAT(answer, HasSubstr(line));
}

TEST(Sdp, SaysWhyItRefusesAnOffer) {
  const auto cause = [](const std::string& text) { return parse_offer(text).error().message; };
  EXPECT_THAT(cause("{}"), HasSubstr("not SDP"));
  EXPECT_THAT(cause(offer_with("AB:CD")), HasSubstr("fingerprint"));
  EXPECT_THAT(cause(any_offer() + "m=video 9 UDP/TLS/RTP/SAVPF 96\r\n"), HasSubstr("one data channel"));
  EXPECT_THAT(cause(any_offer() + "a=setup:passive\r\n"), HasSubstr("DTLS"));
  EXPECT_THAT(cause(any_offer() + "a=mid:0\ra=candidate:x\r\n"), HasSubstr("mid"));
}

class Sctp : public testing::Test, public SctpUser {
 protected:
  static constexpr std::uint32_t tag = 1000;
  /// So that the browser's numbers wrap.
  static constexpr std::uint32_t first = 0xFFFFFFFF;

  Sctp() {
    association_.receive(sctp_init(first));
    give(sctp_chunk(10, 0, big(tag, 4)));
    sent_.clear();
  }

  void transmit(ByteView packet) override { sent_.emplace_back(packet.begin() + 12, packet.end()); }
  void deliver(ByteView message) override { delivered_.emplace_back(text_of(message)); }
  void give(ByteView chunks) { association_.receive(sctp_packet(tag, chunks)); }
  static Bytes sack(std::uint32_t tsn, ByteView gaps = {}) {
    return sctp_chunk(3, 0, joined({big(tsn, 4), big(1 << 20, 4), big(gaps.size() / 4, 2), big(0, 2), gaps}));
  }

  std::vector<Bytes> sent_;
  std::vector<std::string> delivered_;
  SctpAssociation association_{*this, tag};
};

TEST_F(Sctp, ItsChecksumIsCrc32c) {
  // RFC 3720, B.4.
  EXPECT_THAT(sctp_checksum(Bytes(32)), ElementsAre(0xAA, 0x36, 0x91, 0x8A));
}

TEST_F(Sctp, DropsAPacketWithAWrongChecksumOrTag) {
  Bytes damaged = sctp_packet(tag, sctp_data(first, "four"));
  damaged.back() ^= 1;
  association_.receive(damaged);
  association_.receive(sctp_packet(tag + 1, sctp_data(first, "other")));
  give(sctp_data(first, "good"));
  EXPECT_THAT(delivered_, ElementsAre("good"));
}

TEST_F(Sctp, AcknowledgesTheNewestWhateverIsMissingAndWaitsForNothing) {
  give(sctp_data(first + 5, "late"));
  give(sctp_data(first, "early"));
  EXPECT_THAT(delivered_, ElementsAre("late", "early"));
  EXPECT_THAT(sent_, ElementsAre(sack(first + 5)));
}

TEST_F(Sctp, AnAcknowledgementRidesWithAMessageIfThatStaysShortEnough) {
  const std::string longest(max_datagram, 'x');
  give(sctp_data(first, "a"));
  association_.send(bytes_of("b"));
  give(sctp_data(first + 1, "c"));
  association_.send(bytes_of(longest));
  EXPECT_THAT(sent_,
              ElementsAre(joined({sack(first), sctp_data(tag, "b")}), sack(first + 1), sctp_data(tag + 1, longest)));
}

TEST_F(Sctp, JoinsFragmentsInAnyOrderAndForgetsAMessageThatLostOne) {
  give(sctp_data(first + 1, "lf", 1));
  give(sctp_data(first, "ha", 2));
  give(sctp_data(first + 2, "lost ", 2));
  give(sctp_data(first + 4, "middle", 1));
  give(sctp_data(first + 5, std::string(max_datagram, 'x'), 2));
  give(sctp_data(first + 6, "too long", 1));
  EXPECT_THAT(delivered_, ElementsAre("half"));
}

TEST_F(Sctp, TellsTheBrowserToGiveUpOnWhatItMissedAndResendsNothing) {
  for (int count = 0; count < 5; ++count) association_.send(bytes_of("x"));
  sent_.clear();
  give(sack(tag, joined({big(2, 2), big(3, 2)})));
  association_.acknowledge();
  give(sack(tag + 4));
  association_.acknowledge();
  EXPECT_THAT(sent_, ElementsAre(sctp_chunk(192, 0, big(tag + 3, 4))));
}

TEST_F(Sctp, EchoesAHeartbeatAndEndsOnAnAbort) {
  give(sctp_chunk(4, 0, bytes_of("beat")));
  EXPECT_THAT(sent_, ElementsAre(sctp_chunk(5, 0, bytes_of("beat"))));
  give(sctp_chunk(6, 0, {}));
  EXPECT_TRUE(association_.ended());
}

}  // namespace
}  // namespace tickhall::detail
