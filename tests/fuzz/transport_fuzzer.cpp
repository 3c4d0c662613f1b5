// Feeds both sides of the transport with what a hostile peer could send: bytes in clear, damaged handshakes, and
// anything at all under the connection's real keys. The input is a list of steps.
#include <fuzzer/FuzzedDataProvider.h>

#include "base/text.hpp"
#include "net/client_core.hpp"
#include "net/server_core.hpp"
#include "support/hand_shaker.hpp"

namespace tickhall::detail {
namespace {

constexpr Address peer_address{IpAddress::v4(10, 0, 0, 1), 1};

struct FuzzPort final : DatagramPort {
  Instant now() const override { return time; }
  void transmit(const Route&, ByteView datagram) override {
    invariant(datagram.size() <= max_datagram, "no datagram is too long");
    last.assign(datagram.begin(), datagram.end());
    bytes_sent += datagram.size();
  }

  Instant time = Instant() + std::chrono::hours(1);
  Bytes last;
  std::size_t bytes_sent = 0;
};

const ServerIdentity& fuzz_identity() {
  static const ServerIdentity identity;
  return identity;
}

Bytes any_bytes(FuzzedDataProvider& input, std::size_t most) {
  return input.ConsumeBytes<std::uint8_t>(input.ConsumeIntegralInRange<std::size_t>(0, most));
}

Bytes damaged(FuzzedDataProvider& input, ByteView valid) {
  Bytes bytes(valid.begin(), valid.end());
  for (int changes = input.ConsumeIntegralInRange(0, 2); changes > 0; --changes) {
    bytes[input.ConsumeIntegralInRange<std::size_t>(0, bytes.size() - 1)] ^= input.ConsumeIntegral<std::uint8_t>();
  }
  return bytes;
}

/// An ENet datagram with one well-formed command, whose numbers are small enough to meet those of other steps.
Bytes enet_datagram(FuzzedDataProvider& input) {
  const auto small = [&] { return input.ConsumeIntegralInRange<std::uint8_t>(0, 7); };
  const std::uint8_t sequence = small();
  switch (input.ConsumeIntegralInRange(0, 4)) {
    case 0:
      return {0, 0, 0x01, input.PickValueInArray<std::uint8_t>({0, 0xFF}), 0, sequence, 0, sequence, 3, 0xE8};
    case 1:
      return {0x80, 0, 0, 1, 0x85, 0xFF, 0, sequence};
    case 2:
      return {0x80, 0, 0, 1, 0x86, 0, 0, sequence, 0, 1, 7};
    case 3:
      return {0, 0, 0x0F, 1, 0, 1, sequence};
    default:
      break;
  }
  // Either half of a message of 1,153 bytes.
  if (input.ConsumeBool()) {
    return {0x80, 0, 0, 1, 0x88, 0, 0, sequence, 0,    small(), 0, 1, 0,    0, 0,
            2,    0, 0, 0, 1,    0, 0, 4,        0x81, 0,       0, 4, 0x80, 7};
  }
  Bytes first{0x80, 0, 0, 1, 0x88, 0, 0, sequence, 0, small(), 4, 0x80, 0, 0,
              0,    2, 0, 0, 0,    0, 0, 0,        4, 0x81,    0, 0,    0, 0};
  first.resize(max_plaintext);
  return first;
}

/// A well-formed datagram of those that travel in clear.
Bytes clear_datagram(FuzzedDataProvider& input, const HelloPacket& hello, ByteView last_heard) {
  const HelloEcho echo = echo_of(hello.client_key);
  switch (input.ConsumeIntegralInRange(0, 4)) {
    case 0:
      return damaged(input, wire_bytes(hello));
    case 1:
      return damaged(input, wire_bytes(ChallengePacket{.echo = echo}));
    case 2:
      return damaged(input, wire_bytes(RefusalPacket{.echo = echo}));
    case 3:
      return damaged(input, wire_bytes(ResetPacket{.echo = tag_echo_of(last_heard)}));
    default:
      return damaged(input, wire_bytes(QueryPacket{}));
  }
}

template <class Core>
void check_events(Core& core, std::size_t longest) {
  while (const std::optional<ConnectionEvent> event = core.poll()) {
    if (event->kind == ConnectionEvent::Kind::disconnected) {
      invariant(is_printable(text_of(event->data)), "a cause is printable");
    } else if (event->kind == ConnectionEvent::Kind::message) {
      invariant(!event->data.empty() && event->data.size() <= longest, "a message is within its limits");
    }
  }
}

enum class Step : std::uint8_t { command, handshake, clear, junk, sealed_junk, goodbye, wait, send };

Step next_step(FuzzedDataProvider& input) { return Step{input.ConsumeIntegralInRange<std::uint8_t>(0, 7)}; }

Bytes hostile_datagram(FuzzedDataProvider& input, Step step, test::HandShaker& peer, ByteView last_heard) {
  if (step == Step::junk) return any_bytes(input, max_datagram + 1);
  if (step == Step::clear || !peer.cipher) return clear_datagram(input, peer.hello, last_heard);
  if (step == Step::command) return peer.seal(damaged(input, enet_datagram(input)));
  return peer.seal(any_bytes(input, max_plaintext), step == Step::goodbye ? SealedKind::goodbye : SealedKind::data);
}

Duration any_wait(FuzzedDataProvider& input) {
  return std::chrono::milliseconds(input.ConsumeIntegralInRange(0, 9000));
}

Bytes any_message(FuzzedDataProvider& input) { return Bytes(input.ConsumeIntegralInRange<std::size_t>(1, 3000), 1); }

void fuzz_server(FuzzedDataProvider& input) {
  FuzzPort port;
  ServerCore server(port, fuzz_identity(), {});
  server.advertise({"name", "game"});
  static const test::HandShaker fresh;
  test::HandShaker peer = fresh;
  const auto shake = [&] {
    server.receive({peer_address}, wire_bytes(peer.hello));
    peer.hear(port.last);
  };
  shake();
  while (input.remaining_bytes() > 0) {
    const Step step = next_step(input);
    if (step == Step::handshake) {
      shake();
    } else if (step == Step::wait) {
      port.time += any_wait(input);
      server.update();
    } else if (step == Step::send) {
      server.send(ConnectionId{1}, Channel::reliable, any_message(input));
      if (input.ConsumeBool()) server.disconnect(ConnectionId{1}, "enough");
      server.flush();
    } else {
      const Bytes datagram = hostile_datagram(input, step, peer, port.last);
      const std::size_t before = port.bytes_sent;
      server.receive({peer_address}, datagram);
      invariant(peer.cipher || port.bytes_sent - before <= datagram.size(), "nothing is amplified");
    }
    check_events(server, max_message_to_server);
  }
}

void fuzz_client(FuzzedDataProvider& input) {
  FuzzPort port;
  ClientCore client(port, {"server"}, {}, ServerLimits{}.timeout);
  client.begin_attempt();
  client.greet(peer_address);
  static const test::HandShaker fresh;
  test::HandShaker peer = fresh;
  peer.hello = *parse_packet<HelloPacket>(port.last);
  const ExchangeKey& client_key = peer.hello.client_key;
  while (input.remaining_bytes() > 0) {
    const Step step = next_step(input);
    if (step == Step::handshake && !peer.cipher) {
      AcceptPacket accept{
          .echo = echo_of(client_key), .server_key = peer.exchange.public_key(), .identity = fuzz_identity().key()};
      accept.signature = fuzz_identity().sign(signed_part(accept, client_key));
      client.receive(damaged(input, wire_bytes(accept)));
      peer.cipher.emplace(*peer.exchange.as_server(client_key));
    } else if (step == Step::wait) {
      port.time += any_wait(input);
      client.update();
    } else if (step == Step::send) {
      client.send(Channel::reliable, any_message(input));
      client.flush();
    } else {
      client.receive(hostile_datagram(input, step, peer, port.last));
    }
    check_events(client, max_message_to_client);
  }
}

void fuzz_text(FuzzedDataProvider& input) {
  const Bytes answer = damaged(input, wire_bytes(answer_for({"name", "game"})));
  if (const std::optional<AnswerPacket> packet = parse_packet<AnswerPacket>(answer)) advertisement_in(*packet);
  const std::string text = input.ConsumeRemainingBytesAsString();
  if (const Result<HostAndPort> address = HostAndPort::parse(text)) {
    invariant(*HostAndPort::parse(address->to_string()) == *address, "an address reads back as it was written");
  }
  if (const Result<ServerKey> key = ServerKey::parse(text)) {
    invariant(equal_ignoring_case(key->to_string(), trim(text)), "a key is written as it was read");
  }
}

}  // namespace
}  // namespace tickhall::detail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tickhall::detail;
  FuzzedDataProvider input(data, size);
  input.PickValueInArray({fuzz_server, fuzz_client, fuzz_text})(input);
  return 0;
}
