// Whatever connections send, and in whatever order, the room steps on and keeps its seats in order.
#include "base/pad_bytes.hpp"
#include "fuzz/damage.hpp"
#include "game/simulation.hpp"
#include "net/batch.hpp"
#include "protocol/inputs.hpp"
#include "protocol/segments.hpp"
#include "room/profile_writer.hpp"
#include "support/party_game.hpp"

namespace tickhall::detail {
namespace {

using tickhall::test::damaged;

Bytes some_input_packet(FuzzedDataProvider& input) {
  InputPacket packet{input.ConsumeIntegral<std::uint16_t>(), input.ConsumeIntegral<std::uint8_t>()};
  packet.changes.resize(input.ConsumeIntegralInRange<std::size_t>(0, 4));
  for (PadChange& change : packet.changes) {
    change = {{input.ConsumeBool() ? input.ConsumeIntegral<std::uint32_t>() : 0},
              input.ConsumeIntegral<std::uint16_t>(),
              input.ConsumeIntegralInRange<std::uint8_t>(0, 3)};
    const Bytes pad = input.ConsumeBytes<std::uint8_t>(48);
    ByteView rest = pad;
    take_pad(rest, change.pad, change.glance);
  }
  packet.snapshot_ack = input.ConsumeBytes<std::uint8_t>(input.ConsumeIntegralInRange<std::size_t>(0, 70));
  Bytes bytes;
  encode_input_packet(packet, bytes);
  return bytes;
}

SentCommand some_command(FuzzedDataProvider& input) {
  const std::array<SentCommand, 4> known{
      {{0, "Count", R"({"number": 1, "note": "a"})"},
       {1, "Earn", R"({"coins": 1})"},
       {0, "Say", R"({"text": "darn", "to_team": true})"},
       {0, "Chose",
        R"({"index": 1, "widget": )" + std::to_string(Entity::from(input.ConsumeIntegralInRange(0, 12), 0).id) + "}"}}};
  return known.at(input.ConsumeIntegralInRange<std::size_t>(0, known.size() - 1));
}

class Exchange {
 public:
  explicit Exchange(FuzzedDataProvider& input) : input_(input) {
    room_->add_observer(std::make_shared<ProfileWriter>(profiles_, std::chrono::seconds(1)));
  }

  void run() {
    for (int action = 0; action < 200 && input_.remaining_bytes() > 0; ++action) act();
    step();
    std::size_t claimed = 0;
    for (const SeatClaim& claim : room_->claims()) {
      claimed += claim.seats.size() - static_cast<std::size_t>(std::ranges::count(claim.seats, SeatId::none));
    }
    invariant(claimed == room_->simulation().world().count<Seat>(), "each seat has exactly one claim");
  }

 private:
  void act() {
    const ConnectionId someone{newest_ - input_.ConsumeIntegralInRange<std::uint32_t>(0, 2)};
    const auto send = [&](Channel channel, const Bytes& bytes) {
      const Bytes message = damaged(bytes, input_);
      room_->handle({.connection = someone, .channel = channel, .time = now_, .data = message});
    };
    switch (input_.ConsumeIntegralInRange(0, 7)) {
      case 0:
        return greet();
      case 1:
        return send(Channel::reliable,
                    encode_client_message(SeatRequest{input_.ConsumeIntegralInRange<std::uint8_t>(0, 15)}));
      case 2:
        return send(Channel::bulk,
                    encode_segment_request(std::array{SegmentRun{0, input_.ConsumeIntegral<std::uint8_t>(), 2}}));
      case 3:
        return send(Channel::unreliable, some_input_packet(input_));
      case 4:
        return room_->handle({.kind = ConnectionEvent::Kind::disconnected,
                              .connection = someone,
                              .reason = input_.ConsumeBool() ? DisconnectReason::lost : DisconnectReason::closed});
      case 5:
        return send(Channel::reliable, encode_client_message(some_command(input_)));
      default:
        return step();
    }
  }

  void greet() {
    const Hello hello{.name = "eve", .resume_token = {input_.ConsumeIntegralInRange<std::uint8_t>(0, 3)}};
    const auto read = read_hello(damaged(encode_client_message(hello), input_));
    if (const auto* valid = std::get_if<Hello>(&read))
      room_->admit(ConnectionId{++newest_}, *valid,
                   {.loopback = true, .player_id = input_.PickValueInArray({"", "a", "b"})}, now_);
    step();
  }

  void step() {
    now_ += std::chrono::milliseconds(100);
    invariant(static_cast<bool>(room_->step(now_)), "no client can make the game fail");
  }

  FuzzedDataProvider& input_;
  Outbox outbox_;
  ProfileStore profiles_{{}, [](const std::function<void()>& job) { job(); }, Log([](const LogEntry&) {})};
  std::unique_ptr<Room> room_ =
      *Room::create(*Simulation::create(test::party_game, {.tick_rate = 10}),
                    {.max_clients = 3, .grace = std::chrono::seconds(1), .profiles = &profiles_}, outbox_);
  Instant now_ = Instant() + std::chrono::hours(1);
  std::uint32_t newest_ = 2;
};

}  // namespace
}  // namespace tickhall::detail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  tickhall::detail::Exchange(input).run();
  return 0;
}
