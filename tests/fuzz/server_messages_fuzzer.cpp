// Whatever a server sends, a client that mirrors and predicts neither crashes nor hangs.
#include <tickhall/client.hpp>

#include "fuzz/damage.hpp"
#include "game/simulation.hpp"
#include "net/batch.hpp"
#include "protocol/inputs.hpp"
#include "protocol/segments.hpp"
#include "room/room.hpp"
#include "testkit/probe_game.hpp"

namespace tickhall::detail {
namespace {

using tickhall::test::damaged;

constexpr Instant start = Instant() + std::chrono::hours(1);
constexpr std::chrono::milliseconds frame_time{16};

/// What a real room sends to one player in its first ticks.
struct Transcript final : MessageSink {
  Transcript() {
    const auto room = *Room::create(*Simulation::create(test::probe_game, {.options = {{"churn", "true"}}}), {}, *this);
    const ConnectionId player{1};
    room->admit(player, {.name = "ann"}, {.loopback = true}, start);
    welcome.catalogue.resize(1);
    const SegmentRun all{0, 0, static_cast<std::uint16_t>(segments_in(welcome.catalogue[0].size, max_payload))};
    room->handle(
        {.connection = player, .channel = Channel::bulk, .time = start, .data = encode_segment_request({&all, 1})});
    invariant(static_cast<bool>(room->step(start)), "the room steps");
    room->handle({.connection = player, .time = start, .data = encode_client_message(SeatRequest{1})});
    Bytes packet;
    for (std::uint16_t tick = 1; tick <= 12; ++tick) {
      const Instant now = start + tick * frame_time;
      encode_input_packet({.number = tick}, packet);
      room->handle({.connection = player, .channel = Channel::unreliable, .time = now, .data = packet});
      invariant(static_cast<bool>(room->step(now)), "the room steps");
    }
  }

  void send(ConnectionId /*connection*/, Channel channel, ByteView bytes) override {
    if (channel == Channel::reliable) {
      const ServerMessage message = *decode_server_message(bytes);
      if (const auto* first = std::get_if<Welcome>(&message)) {
        welcome = *first;
        return;
      }
    }
    if (channel == Channel::bulk) {
      const ByteView piece = decode_segment(bytes).value().data;
      content.insert(content.end(), piece.begin(), piece.end());
      return;
    }
    rest.emplace_back(channel, Bytes(bytes.begin(), bytes.end()));
  }
  void disconnect(ConnectionId /*connection*/, std::string_view /*cause*/) override {}

  Welcome welcome;
  Bytes content;
  std::vector<std::pair<Channel, Bytes>> rest;
};

struct ScriptedTransport final : ClientEndpoint {
  void connect() override { events.push({.kind = ConnectionEvent::Kind::connected, .data = Introduction{}}); }
  void disconnect() override {}
  void send(Channel /*channel*/, ByteView message) override { invariant(message.size() <= max_payload, "it fits"); }
  void flush() override {}
  std::optional<ConnectionEvent> poll() override { return events.pop(); }
  ConnectionStats stats() const override { return {}; }
  Instant now() const override { return time; }

  EventBatch events;
  Instant time = start;
};

void play_one_connection(FuzzedDataProvider& input, Client& client, ScriptedTransport& transport) {
  static const Transcript transcript;
  const auto deliver = [&](Channel channel, const Bytes& bytes) {
    const Bytes message = damaged(bytes, input);
    transport.time += frame_time;
    transport.events.push({.channel = channel, .time = transport.time, .data = message});
    client.update();
  };

  // With the hash mended, damaged descriptors get as far as the decoder and the mirror.
  const Bytes content = damaged(transcript.content, input);
  Welcome welcome = transcript.welcome;
  welcome.catalogue[0].hash = digest_of(content);
  deliver(Channel::reliable, encode_server_message(welcome));
  for (std::uint32_t number = 0; number < segments_in(content.size(), max_payload); ++number) {
    const ByteView left = ByteView(content).subspan(number * segment_size(max_payload));
    Bytes message;
    encode_segment({0, number, 0, left.first(std::min(left.size(), segment_size(max_payload)))}, message);
    deliver(Channel::bulk, message);
  }
  for (const auto& [channel, bytes] : transcript.rest) deliver(channel, bytes);
  deliver(Channel::reliable, encode_server_message(Ending{EndReason::restarting, "back soon"}));
}

}  // namespace
}  // namespace tickhall::detail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tickhall;
  FuzzedDataProvider input(data, size);
  auto owned = std::make_unique<detail::ScriptedTransport>();
  detail::ScriptedTransport& transport = *owned;
  Client client = *tickhall::detail::connect_over({}, std::move(owned));
  client.set_pad(*client.take_seat(), {.left_x = 127});
  for (int connection = 0; connection < 2 && client.state() != ClientState::ended; ++connection) {
    detail::play_one_connection(input, client, transport);
    detail::invariant(!client.world_json().empty(), "the world can be dumped");
    transport.time += std::chrono::seconds(1);
    client.update();
  }
  detail::invariant(size > 0 || client.joins() == 2, "an undamaged server is joined both times");
  return 0;
}
