// Whatever connections send, and in whatever order, the room steps on and keeps its seats in order.
#include "fuzz/damage.hpp"
#include "game/simulation.hpp"
#include "net/batch.hpp"
#include "protocol/inputs.hpp"
#include "room/room.hpp"
#include "testkit/probe_game.hpp"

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
    input.ConsumeData(&change.pad, sizeof change.pad);
  }
  packet.snapshot_ack = input.ConsumeBytes<std::uint8_t>(input.ConsumeIntegralInRange<std::size_t>(0, 70));
  Bytes bytes;
  encode_input_packet(packet, bytes);
  return bytes;
}

class Exchange {
 public:
  explicit Exchange(FuzzedDataProvider& input) : input_(input) {}

  void run() {
    for (int action = 0; action < 200 && input_.remaining_bytes() > 0 && open_; ++action) act();
    step();
    if (!open_) return;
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
    switch (input_.ConsumeIntegralInRange(0, 6)) {
      case 0:
        return greet();
      case 1:
        return send(Channel::reliable,
                    encode_client_message(SeatRequest{input_.ConsumeIntegralInRange<std::uint8_t>(0, 15)}));
      case 2:
        return send(Channel::reliable, encode_client_message(Progress{input_.ConsumeIntegral<std::uint16_t>()}));
      case 3:
        return send(Channel::unreliable, some_input_packet(input_));
      case 4:
        return room_->handle({.kind = ConnectionEvent::Kind::disconnected,
                              .connection = someone,
                              .reason = input_.ConsumeBool() ? DisconnectReason::lost : DisconnectReason::closed});
      default:
        return step();
    }
  }

  void greet() {
    const Hello hello{.name = "eve", .resume_token = {input_.ConsumeIntegralInRange<std::uint8_t>(0, 3)}};
    const auto read = read_hello(damaged(encode_client_message(hello), input_));
    if (const auto* valid = std::get_if<Hello>(&read))
      room_->admit(ConnectionId{++newest_}, *valid, {.loopback = true}, now_);
    step();
  }

  void step() {
    now_ += std::chrono::milliseconds(100);
    open_ = open_ && room_->step(now_);
  }

  FuzzedDataProvider& input_;
  Outbox outbox_;
  std::unique_ptr<Room> room_ = *Room::create(*Simulation::create(test::probe_game, {.tick_rate = 10}),
                                              {.max_clients = 3, .grace = std::chrono::seconds(1)}, outbox_);
  Instant now_ = Instant() + std::chrono::hours(1);
  std::uint32_t newest_ = 2;
  bool open_ = true;  ///< The game throws when someone presses Start.
};

}  // namespace
}  // namespace tickhall::detail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  tickhall::detail::Exchange(input).run();
  return 0;
}
