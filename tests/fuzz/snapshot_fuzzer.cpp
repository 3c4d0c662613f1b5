// Plays a short match to a Replica and a Mirror, or to a StreamDecoder, with the input's edits made to it on the way.
// Or plays the input to a Replicator as acknowledgements.
#include <fuzzer/FuzzedDataProvider.h>

#include "codec/datagram.hpp"
#include "codec/stream.hpp"
#include "frame/world_json.hpp"
#include "mirror/mirror.hpp"
#include "support/replication/churn.hpp"
#include "support/replication/rig.hpp"

namespace {

using namespace tickhall;
using namespace tickhall::detail;

constexpr std::size_t memory_limit = std::size_t{32} << 20;

struct RecordedMatch {
  SharedSchema schema;
  std::vector<Bytes> datagrams;
  std::vector<Bytes> frames;
};

/// It has shared blocks, then a list alone, then both again; and events, endings and a message in parts.
RecordedMatch record_match() {
  World world = test::cargo_world();
  const Entity avatar = world.spawn(Position{}, Viewer{}, test::Secret{});
  test::Churn churn(world, 24);
  churn.share_among({avatar, world.spawn(Player{})});
  test::Rig rig(world, 1);
  RecordedMatch match{test::schema_as_received(*rig.schema())};
  rig.join({.latency = std::chrono::milliseconds(20)}, 0, {avatar}).on_sent = [&](ByteView datagram) {
    match.datagrams.emplace_back(datagram.begin(), datagram.end());
  };
  StreamEncoder encoder;
  for (int tick = 0; tick < 32; ++tick) {
    world.edit<Viewer>(avatar)->radius = tick >= 8 && tick < 24 ? 30.0F - static_cast<float>(tick) : 0;
    test::Ledger ledger;
    for (Rng rng; tick == 31 && ledger.entries.size() < 400;) ledger.entries.push_back(rng.below(~0U));
    if (tick == 31) world.spawn(ledger);
    churn.step();
    rig.step();
    const ByteView bytes = encoder.encode(rig.frame(), tick % 16 == 0);
    match.frames.emplace_back(bytes.begin(), bytes.end());
  }
  return match;
}

void edit_bytes(Bytes& bytes, FuzzedDataProvider& input) {
  const auto at = input.ConsumeIntegralInRange<std::size_t>(0, bytes.size());
  if (at < bytes.size() && input.ConsumeBool()) {
    bytes[at] ^= input.ConsumeIntegral<std::uint8_t>();
    return;
  }
  const Bytes tail = input.ConsumeBytes<std::uint8_t>(input.ConsumeIntegral<std::uint8_t>());
  bytes.resize(at);
  bytes.insert(bytes.end(), tail.begin(), tail.end());
}

/// Edits the body or the fields, and leaves the FlatBuffer round them valid.
void edit_datagram(Bytes& bytes, FuzzedDataProvider& input) {
  codec::DatagramReader reader;
  Result<codec::Datagram> datagram = reader.read(bytes);
  if (!datagram) return;
  Bytes body(datagram->body.begin(), datagram->body.end());
  edit_bytes(body, input);
  datagram->body = body;
  if (input.ConsumeBool()) datagram->tick = datagram->tick + input.ConsumeIntegral<std::int8_t>();
  if (input.ConsumeBool()) datagram->sequence += input.ConsumeIntegral<std::int8_t>();
  codec::DatagramWriter writer;
  const ByteView written = writer.write(*datagram);
  bytes.assign(written.begin(), written.end());
}

std::vector<Bytes> edited(std::vector<Bytes> messages, FuzzedDataProvider& input,
                          void (*edit)(Bytes&, FuzzedDataProvider&)) {
  const auto any = [&]() -> Bytes& {
    return messages[input.ConsumeIntegralInRange<std::size_t>(0, messages.size() - 1)];
  };
  for (int edits = input.ConsumeIntegralInRange(0, 8); edits != 0; --edits) {
    const int kind = input.ConsumeIntegralInRange(0, 7);
    Bytes& message = any();
    if (kind == 0) {
      message.swap(any());
    } else {
      (kind == 1 ? edit_bytes : edit)(message, input);
    }
  }
  return messages;
}

void fuzz_client(const RecordedMatch& match, FuzzedDataProvider& input) {
  World world = test::cargo_world();
  Replica replica(match.schema, memory_limit);
  Mirror mirror(replica, world);
  replica.on_event([](const EventView& event) { event.value.json(); });
  replica.on_departure([](Entity, bool) {});
  const double delay = input.ConsumeIntegral<std::int8_t>() / 8.0;
  if (input.ConsumeBool()) {
    StreamDecoder decoder(match.schema, memory_limit);
    for (const Bytes& bytes : edited(match.frames, input, edit_bytes)) {
      if (const Result<Frame> frame = decoder.decode(bytes)) replica.apply(*frame);
      mirror.show(replica.tick().value - delay);
    }
  } else {
    // A real client stops at the first error. Going on must be safe all the same.
    for (const Bytes& bytes : edited(match.datagrams, input, edit_datagram)) {
      static_cast<void>(replica.receive(bytes));
      invariant(replica.acknowledgement().size() <= max_acknowledgement_bytes,
                "an acknowledgement is within its limit");
      mirror.show(replica.tick().value - delay);
    }
  }
  world_json(replica);
}

void fuzz_server(FuzzedDataProvider& input) {
  World world = test::cargo_world();
  const Entity avatar = world.spawn(Position{}, Viewer{input.ConsumeBool() ? 15.0F : 0}, test::Secret{});
  test::Churn churn(world, 12);
  test::Rig rig(world, 1);
  const test::RigClient& peer = rig.join({.outage = true}, input.ConsumeBool() ? 16 : 0, {avatar});
  for (std::uint8_t tick = 0; tick < 32 && input.remaining_bytes() != 0; ++tick) {
    churn.step();
    rig.step();
    Bytes acknowledgement{input.ConsumeIntegralInRange<std::uint8_t>(0, tick + 1), 0, 0, 0};
    edit_bytes(acknowledgement, input);
    static_cast<void>(rig.replicator().acknowledge(peer.id, acknowledgement, rig.now()));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const RecordedMatch match = record_match();
  FuzzedDataProvider input(data, size);
  if (input.ConsumeIntegralInRange(0, 3) == 0) {
    fuzz_server(input);
  } else {
    fuzz_client(match, input);
  }
  return 0;
}
