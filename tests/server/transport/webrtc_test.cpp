// What a browser, or something that poses as one, can get from the WebRTC side of the UDP port.
#include <gmock/gmock.h>

#include "base/wide.hpp"
#include "support/dtls_client.hpp"
#include "transport/webrtc/crc32c.hpp"
#include "transport/webrtc/webrtc_core.hpp"

namespace tickhall::detail {
namespace {

using namespace std::chrono_literals;
using test::DtlsClient;

class WebRtc : public testing::Test, public DatagramPort {
 protected:
  static Address at(int number, int port = 5000) {
    return {IpAddress::v4(192, 0, number / 250, number % 250), static_cast<std::uint16_t>(port)};
  }

  Instant now() const override { return now_; }
  void transmit(const Route&, ByteView datagram) override { sent_.emplace_back(datagram.begin(), datagram.end()); }

  std::string answer(const std::string& offer, const Address& from = at(1)) const {
    return *signalling_->answer(offer, from.ip, {}, now_);
  }

  /// Returns the answers.
  std::vector<Bytes> give(ByteView datagram, const Address& from = at(1)) {
    EXPECT_TRUE(datagram.empty() || core_.receive({from}, datagram, pile_));
    return std::exchange(sent_, {});
  }

  /// Returns the last packet that the browser got.
  Bytes exchange(DtlsClient& browser, ByteView packet = {}, const Address& from = at(1)) {
    Bytes heard;
    for (const Bytes& datagram : give(browser.say(packet), from)) heard = browser.hear(datagram);
    return heard;
  }

  /// Returns the tag that the server's SCTP wants.
  std::uint32_t open_channel(DtlsClient& browser) {
    check_ = test::stun_check(answer(browser.offer()));
    give(check_);
    for (int flight = 0; flight < 3; ++flight) exchange(browser);
    const Bytes init_ack = exchange(browser, test::sctp_init(1));
    ByteView fields = ByteView(init_ack).subspan(16);
    const std::uint32_t tag = take_front<Big32>(fields)->value();
    exchange(browser, test::sctp_packet(tag, test::sctp_chunk(10, 0, ByteView(init_ack).last(4))));
    return tag;
  }

  void pass(Duration time) {
    now_ += time;
    core_.update();
  }

  Instant now_{1h};
  std::vector<Bytes> sent_;
  Bytes check_;
  DatagramPile pile_;
  std::shared_ptr<const Signalling> signalling_ = std::make_shared<Signalling>(*DtlsIdentity::create(), now_);
  WebRtcCore core_{*this, signalling_};
  const Address channel_{at(1).ip, at(1).port, Carrier::webrtc};
  const Bytes sealed_ = Bytes(max_datagram, 0x80);
};

TEST_F(WebRtc, CarriesDatagramsBothWaysInTheStatedOverhead) {
  DtlsClient browser;
  const std::uint32_t tag = open_channel(browser);
  exchange(browser, test::sctp_packet(tag, test::sctp_data(1, "up")));
  ASSERT_EQ(pile_.datagrams().size(), 1U);
  EXPECT_EQ(text_of(pile_.datagrams()[0].bytes), "up");
  EXPECT_EQ(pile_.datagrams()[0].route.remote, channel_);

  core_.send(channel_, sealed_);
  EXPECT_LE(sent_.back().size(), max_datagram + 65);
  EXPECT_THAT(ByteView(browser.hear(sent_.back())).subspan(SctpAssociation::overhead),
              testing::ElementsAreArray(sealed_));
}

TEST(SctpChecksum, IsTheSameWithAnyInstructions) {
  const bool wide = use_wide_instructions;
  const std::string_view digits = "123456789";
  for (std::size_t cut = 0; cut < 2 * digits.size(); ++cut) {
    use_wide_instructions = wide && cut % 2 == 0;
    EXPECT_EQ(crc32c(bytes_of(digits.substr(0, cut / 2)), bytes_of(digits.substr(cut / 2))), 0xE3069283);
  }
  use_wide_instructions = wide;
}

TEST_F(WebRtc, LeavesOurOwnDatagramsAlone) {
  EXPECT_FALSE(core_.receive({at(1)}, wire_bytes(HelloPacket{}), pile_));
  EXPECT_FALSE(core_.receive({at(1)}, sealed_, pile_));
}

TEST_F(WebRtc, IsSilentAndKeepsNothingWithoutTheAnswersPassword) {
  EXPECT_TRUE(give(test::stun_check(answer(test::any_offer()), "a guess")).empty());
  EXPECT_TRUE(give(DtlsClient().say()).empty());
  EXPECT_TRUE(core_.idle());
}

TEST_F(WebRtc, SendsAnUnprovedAddressLessThanItSentAndGivesItNoLink) {
  for (const Address& from : {at(1), Address{*IpAddress::parse("2001:db8::1"), 9}}) {
    DtlsClient browser;
    for (const Bytes& datagram : {test::stun_check(answer(browser.offer())), browser.say()}) {
      const std::vector<Bytes> answers = give(datagram, from);
      ASSERT_EQ(answers.size(), 1U);
      EXPECT_LT(answers[0].size(), datagram.size());
    }
  }
  pass(1s);
  EXPECT_TRUE(sent_.empty());
  EXPECT_EQ(core_.links(), 0U);
}

TEST_F(WebRtc, ACookieProvesOnlyTheAddressThatItWasSentTo) {
  DtlsClient browser;
  give(test::stun_check(answer(browser.offer())), at(1));
  give(test::stun_check(answer(browser.offer())), at(2));
  exchange(browser, {}, at(1));
  exchange(browser, {}, at(2));
  EXPECT_EQ(core_.links(), 0U);
}

TEST_F(WebRtc, AnAnswerServesOnePathAndOnlyForAWhile) {
  const Bytes check = test::stun_check(answer(test::any_offer()));
  EXPECT_EQ(give(check, at(1)).size(), 1U);
  EXPECT_EQ(give(check, at(2)).size(), 0U);
  EXPECT_EQ(give(check, at(1)).size(), 1U);
  pass(Invitation::life + 1s);
  EXPECT_EQ(give(check, at(1)).size(), 0U);
  EXPECT_TRUE(core_.idle());
}

TEST_F(WebRtc, RefusesACertificateOtherThanTheOffers) {
  DtlsClient browser;
  give(test::stun_check(answer(DtlsClient().offer())));
  for (int flight = 0; flight < 3; ++flight) exchange(browser);
  EXPECT_FALSE(SSL_is_init_finished(browser.ssl()));
  pass(0s);
  EXPECT_EQ(core_.links(), 0U);
}

TEST_F(WebRtc, AFloodOfChecksDisplacesOnlyItsOwnAndFillsNoMoreThanTheTable) {
  DtlsClient browser;
  give(test::stun_check(answer(browser.offer())));
  for (int count = 0; count < 2000; ++count) give(test::stun_check(answer(test::any_offer(), at(2))), at(3, count));
  EXPECT_EQ(core_.callers(), 1 + WebRtcCore::max_callers_per_offerer);
  for (int flight = 0; flight < 3; ++flight) exchange(browser);
  EXPECT_TRUE(SSL_is_init_finished(browser.ssl()));

  for (int count = 2; count < 1200; ++count) give(test::stun_check(answer(test::any_offer(), at(count))), at(count));
  EXPECT_EQ(core_.callers(), WebRtcCore::max_callers);
}

TEST_F(WebRtc, OneAddressGetsOnlyItsShareOfHandshakes) {
  for (int port = 0; port < 60; ++port) {
    DtlsClient browser;
    give(test::stun_check(answer(browser.offer())), at(1, port));
    for (int flight = 0; flight < 2; ++flight) exchange(browser, {}, at(1, port));
  }
  EXPECT_EQ(core_.links(), 2U * WebRtcCore::handshakes_per_second_per_address);
}

TEST_F(WebRtc, ALinkEndsWhenNoConnectionUsesItAndTheBrowserIsTold) {
  DtlsClient browser;
  open_channel(browser);
  pass(Probation::patience + 1s);
  EXPECT_EQ(core_.links(), 0U);
  browser.hear(sent_.back());
  EXPECT_EQ(SSL_get_shutdown(browser.ssl()), SSL_RECEIVED_SHUTDOWN);
}

TEST_F(WebRtc, ALinkInUseLastsForAsLongAsTheBrowserConsents) {
  DtlsClient browser;
  open_channel(browser);
  const auto play = [&](int seconds, bool consenting) {
    for (int second = 0; second < seconds; ++second) {
      core_.send(channel_, sealed_);
      if (consenting) give(check_);
      pass(1s);
    }
    return core_.links();
  };
  EXPECT_EQ(play(60, true), 1U);
  EXPECT_EQ(play(29, false), 1U);
  EXPECT_EQ(play(2, false), 0U);
}

}  // namespace
}  // namespace tickhall::detail
