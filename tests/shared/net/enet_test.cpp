// Each test names something that shared/net/enet/ assumes about ENet's insides, and checks it on ENet itself.
#include <algorithm>
#include <cstddef>

#include <enet/enet.h>
#include <gtest/gtest.h>

#include "net/cipher.hpp"
#include "net/endpoint.hpp"
#include "net/enet/filter.hpp"
#include "net/enet/port.hpp"

namespace tickhall::detail {
namespace {

struct BareHost final : EnetOutput {
  ~BareHost() override { enet_host_destroy(host); }

  void write(ByteView datagram) override { written.emplace_back(datagram.begin(), datagram.end()); }

  void service(std::uint32_t time, ByteView input = {}) {
    const EnetCall call(time, input, *this);
    for (ENetEvent event; enet_host_service(host, &event, 0) > 0;) {
      if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
      received.emplace_back(event.packet->data, event.packet->data + event.packet->dataLength);
      enet_packet_destroy(event.packet);
    }
  }

  ENetPacket* send(std::size_t size = 1) const {
    const Bytes message(size, 7);
    ENetPacket* packet = enet_packet_create(message.data(), size, ENET_PACKET_FLAG_RELIABLE);
    EXPECT_EQ(enet_peer_send(peer, 0, packet), 0);
    return packet;
  }

  ENetHost* host = enet_host_create(nullptr, 1, 2, 0, 0);
  ENetPeer* peer = host->peers;
  std::vector<Bytes> written;
  std::vector<Bytes> received;
};

class EnetAssumption : public testing::Test {
 protected:
  EnetAssumption() {
    const ENetAddress address{enet_port_address, enet_port_address};
    enet_host_connect(left.host, &address, 2, 0);
    left.service(time);
    for (int round = 0; round < 4; ++round) exchange();
    left.peer->mtu = right.peer->mtu = max_plaintext;
  }

  void pass(BareHost& from, BareHost& to) const {
    for (const Bytes& datagram : std::exchange(from.written, {})) to.service(time, datagram);
  }

  void exchange() {
    pass(left, right);
    pass(right, left);
  }

  /// Sends a message and takes its datagram off the wire.
  Bytes held_back() {
    left.send();
    left.service(time);
    return std::exchange(left.written, {}).at(0);
  }

  ENetOutgoingCommand& oldest_unacknowledged() const {
    return *reinterpret_cast<ENetOutgoingCommand*>(enet_list_begin(&left.peer->sentReliableCommands));
  }

  std::uint32_t time = 1000;
  BareHost left;
  BareHost right;
};

TEST_F(EnetAssumption, ItsHeadersAreThoseOfTheLibrary) { EXPECT_EQ(enet_linked_version(), ENetVersion{ENET_VERSION}); }

TEST_F(EnetAssumption, ItUsesOurSocketAndOurClock) {
  EXPECT_EQ(left.host->socket, static_cast<ENetSocket>(enet_port_socket));
  left.service(1234);
  EXPECT_EQ(left.host->serviceTime, 1234U);
}

TEST_F(EnetAssumption, EveryHandshakeInMemoryEndsAlike) {
  for (const BareHost* side : {&left, &right}) {
    EXPECT_EQ(side->peer->state, ENET_PEER_STATE_CONNECTED);
    EXPECT_EQ(side->peer->outgoingPeerID, 0);
    EXPECT_EQ(side->peer->outgoingSessionID, 0);
    EXPECT_EQ(side->peer->incomingSessionID, 0);
  }
}

TEST_F(EnetAssumption, APeersMtuDecidesWhatIsFragmentedAndTheFilterKnowsEachCommand) {
  left.send(max_payload);
  left.service(time);
  left.send(max_payload + 1);
  left.service(time);
  ASSERT_EQ(left.written.size(), 3U);
  for (const Bytes& datagram : left.written) {
    EXPECT_LE(datagram.size(), max_plaintext);
    EXPECT_TRUE(inspect_enet_datagram(datagram, max_message_to_server));
  }
  pass(left, right);
  EXPECT_TRUE(inspect_enet_datagram(right.written.at(0), max_message_to_server)) << "an acknowledgement";
  exchange();
  left.service(time + 600);
  EXPECT_TRUE(inspect_enet_datagram(left.written.at(0), max_message_to_server)) << "a ping";
}

TEST_F(EnetAssumption, ItLetsGoOfAReliablePacketOnlyOnceAllOfItIsAcknowledged) {
  ENetPacket* packet = left.send(2 * max_payload);
  ++packet->referenceCount;
  left.service(time);
  const std::vector<Bytes> fragments = std::exchange(left.written, {});
  for (const Bytes& fragment : fragments) {
    EXPECT_GT(packet->referenceCount, 1U);
    right.service(time, fragment);
    pass(right, left);
  }
  ASSERT_EQ(packet->referenceCount, 1U);
  enet_packet_destroy(packet);
}

TEST_F(EnetAssumption, AResendIsDueAfterTheRoundTripThatWeSetAndIsCountedAndDoublesTheWait) {
  left.peer->roundTripTime = 300;
  left.peer->roundTripTimeVariance = 0;
  held_back();
  left.service(time + 299);
  EXPECT_EQ(left.peer->packetsLost, 0U);
  left.service(time + 300);
  EXPECT_EQ(left.peer->packetsLost, 1U);
  EXPECT_EQ(oldest_unacknowledged().roundTripTimeout, 600U);
}

TEST_F(EnetAssumption, TheWaitOfASentCommandCanBeShortened) {
  static_assert(offsetof(ENetOutgoingCommand, outgoingCommandList) == 0);
  left.peer->roundTripTime = 300;
  held_back();
  oldest_unacknowledged().roundTripTimeout = 50;
  left.peer->nextTimeout = time + 50;
  left.service(time + 50);
  EXPECT_EQ(left.written.size(), 1U);
}

TEST_F(EnetAssumption, WithNothingToSendItWaitsForItsPingAndThenForThatToTimeOut) {
  const auto quiet_until = [&](std::uint32_t due) {
    left.service(due - 1);
    const bool quiet = left.written.empty();
    left.service(due);
    return quiet && std::exchange(left.written, {}).size() == 1;
  };
  EXPECT_TRUE(quiet_until(left.peer->lastReceiveTime + left.peer->pingInterval));
  EXPECT_TRUE(quiet_until(left.peer->nextTimeout));
}

TEST_F(EnetAssumption, WithoutDecelerationARisingRoundTripLeavesTheThrottleOpen) {
  const auto throttle_after_a_slow_answer = [&](enet_uint32 deceleration) {
    left.peer->packetThrottleDeceleration = deceleration;
    left.peer->packetThrottleAcceleration = 0;
    left.peer->lastReceiveTime = time;
    left.peer->lastRoundTripTime = 10;
    left.peer->lastRoundTripTimeVariance = 1;
    right.service(time, held_back());
    time += 100;
    pass(right, left);
    for (int round = 0; round < 2; ++round) exchange();
    return left.peer->packetThrottle;
  };
  EXPECT_EQ(throttle_after_a_slow_answer(0), enet_uint32{ENET_PEER_PACKET_THROTTLE_SCALE});
  EXPECT_LT(throttle_after_a_slow_answer(2), enet_uint32{ENET_PEER_PACKET_THROTTLE_SCALE});
}

TEST_F(EnetAssumption, WhileLastReceiveTimeIsZeroAnAnswerSetsTheRoundTripOutright) {
  right.service(time, held_back());
  left.peer->roundTripTime = 300;
  left.peer->lastReceiveTime = 0;
  time += 40;
  pass(right, left);
  EXPECT_EQ(left.peer->roundTripTime, 40U);
  EXPECT_NE(left.peer->lastReceiveTime, 0U);
}

TEST_F(EnetAssumption, ItAsksToChangeBandwidthOnlyWhileItsFlagIsSet) {
  const auto sends_a_stranger = [&](int flag) {
    left.host->recalculateBandwidthLimits = flag;
    left.service(time += 1000);
    const bool strange =
        std::ranges::any_of(left.written, [](const Bytes& one) { return !inspect_enet_datagram(one, 1); });
    for (int round = 0; round < 2; ++round) exchange();
    return strange;
  };
  EXPECT_FALSE(sends_a_stranger(0));
  EXPECT_TRUE(sends_a_stranger(1));
}

TEST_F(EnetAssumption, ReliableMessagesBehindAGapWaitInTheirChannelUpToTheHostsLimit) {
  right.host->maximumWaitingData = 2;
  held_back();
  for (int later = 0; later < 5; ++later) right.service(time, held_back());
  EXPECT_EQ(enet_list_size(&right.peer->channels[0].incomingReliableCommands), 2U);
  EXPECT_TRUE(right.received.empty());
}

TEST_F(EnetAssumption, TheHostsPacketSizeLimitsAMessage) {
  left.host->maximumPacketSize = 4;
  ENetPacket* packet = enet_packet_create("12345", 5, ENET_PACKET_FLAG_RELIABLE);
  EXPECT_LT(enet_peer_send(left.peer, 0, packet), 0);
  enet_packet_destroy(packet);
}

}  // namespace
}  // namespace tickhall::detail
