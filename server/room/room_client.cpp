#include "room/room_client.hpp"

#include <algorithm>
#include <utility>

#include <tickhall/chat_lines.hpp>

#include "game/simulation.hpp"
#include "players/sanctions.hpp"
#include "room/glance_limit.hpp"

namespace tickhall::detail {
namespace {

constexpr Seconds silence_before_neutral{0.3};
constexpr int seat_requests_per_second = 20;
/// A client sends at most two packets a tick by its clock, and one more for each frame in which a button changed.
constexpr int spare_packets_per_second = 240;

std::optional<Ending> protocol_ending(const Status& status) {
  return status ? std::nullopt : std::optional(Ending{EndReason::protocol_error, status.error().message});
}

}  // namespace

RoomClient::RoomClient(const RoomParts& room, ConnectionId connection, const Hello& hello, const SeatClaim& claim,
                       int budget_kilobits, std::size_t payload)
    : room_(room),
      connection_(connection),
      name_(hello.name),
      spectator_(hello.spectate),
      budget_kilobits_(budget_kilobits),
      payload_(payload),
      upload_(room.shipment, room.downloads, payload, room.tick_rate),
      pace_(room.snapshot_rate, static_cast<std::uint32_t>(connection)),
      claim_(claim),
      seat_requests_(seat_requests_per_second),
      packets_(2 * room.tick_rate + spare_packets_per_second),
      commands_(room.simulation) {
  pads_.fill(InputBuffer(room.tick_rate));
}

RoomClient::~RoomClient() {
  if (replica_) room_.replicator.remove_client(*replica_);
}

std::optional<Ending> RoomClient::receive(const ConnectionEvent& event) {
  if (event.channel == Channel::reliable) return read_reliable(event);
  if (event.channel == Channel::bulk) return protocol_ending(upload_.take_request(event.data, event.time));
  return protocol_ending(packets_.take(event.time) ? read_packet(event.data, event.time) : Status());
}

std::optional<Ending> RoomClient::read_reliable(const ConnectionEvent& event) {
  Result<ClientMessage> message = decode_client_message(event.data);
  if (!message) return protocol_ending(message.error());
  if (auto* command = std::get_if<SentCommand>(&*message)) {
    return playing() ? commands_.receive(std::move(*command))
                     : protocol_ending(Error{"a command came before a seat request"});
  }
  if (playing() && !seat_requests_.take(event.time)) return Ending{EndReason::too_many_messages};
  return protocol_ending(read_request(*message));
}

Status RoomClient::read_request(const ClientMessage& message) {
  const auto* request = std::get_if<SeatRequest>(&message);
  if (!request) return Error{"a second hello came"};
  if (spectator_ && request->slots != 0) return Error{"a spectator asked for a seat"};
  wanted_slots_ = request->slots;
  answer_due_ = true;
  if (!playing()) start_playing();
  return {};
}

Status RoomClient::read_packet(ByteView bytes, Instant arrival) {
  if (Status decoded = decode_input_packet(bytes, packet_); !decoded) return decoded;
  for (const PadChange& change : packet_.changes) {
    if (!is_newer(change.sequence, newest_.sequence)) continue;
    newest_.sequence = change.sequence;
    pads_[change.slot].push(change);
  }
  if (!newest_arrival_ || is_newer(packet_.number, newest_.packet)) {
    newest_.packet = packet_.number;
    newest_arrival_ = arrival;
    view_age_ = packet_.view_age;
  }
  if (!replica_ || packet_.snapshot_ack.empty()) return {};
  return room_.replicator.acknowledge(*replica_, packet_.snapshot_ack, arrival);
}

void RoomClient::start_playing() {
  replica_ = room_.replicator.add_client(static_cast<std::uint32_t>(budget_kilobits_), payload_);
  for (int slot = 0; slot < max_seats_per_connection; ++slot) {
    SeatId& seat = claim_.seats[static_cast<std::size_t>(slot)];
    // The game may have destroyed an avatar meanwhile. Its player then starts afresh.
    if (!room_.simulation.avatar(seat)) room_.seats.leave(std::exchange(seat, SeatId::none));
    room_.seats.resume(seat, seat_player_id(claim_.player_id, slot));
  }
}

Status RoomClient::match_seats() {
  for (int slot = 0; slot < max_seats_per_connection; ++slot) {
    SeatId& seat = claim_.seats[static_cast<std::size_t>(slot)];
    const auto bit = static_cast<std::uint8_t>(1U << slot);
    if ((wanted_slots_ & bit) == 0) {
      room_.seats.leave(std::exchange(seat, SeatId::none));
      profiled_slots_ &= static_cast<std::uint8_t>(~bit);
      continue;
    }
    if ((profiled_slots_ & bit) != 0 || (seat == SeatId::none && !room_.seats.has_free_seat())) continue;
    const std::string id = seat_player_id(claim_.player_id, slot);
    const Result<bool> ready = room_.profiles.ready_for(id);
    if (!ready) return ready.error();
    if (!*ready) continue;
    if (seat == SeatId::none) seat = room_.seats.join(seat_name(name_, slot), id);
    room_.profiles.attach(id, seat, room_.seats.events());
    profiled_slots_ |= bit;
  }
  return {};
}

void RoomClient::take_commands() {
  commands_.tick();
  while (std::optional<SentCommand> command = commands_.take()) {
    ++claim_.commands_taken;
    receipt_due_ = true;
    const SeatId seat = claim_.seats[command->slot];
    const bool silenced = command->name == Say::tickhall_name && room_.sanctions != nullptr &&
                          room_.sanctions->holds(Sanction::silenced, claim_.player_id);
    if (seat == SeatId::none || silenced) continue;
    room_.seats.events().push_back(
        {OutsideEvent::Kind::command, seat, std::move(command->name), 0, std::move(command->json)});
  }
}

Glance RoomClient::believed(const std::optional<Glance>& claim, Tick view_tick, Tick tick) const {
  const ReplicationStats stats = room_.replicator.stats(*replica_);
  const Glance whole_tick{.tick = view_tick.value, .own_moment = INT16_MAX};
  return bounded(
      claim.value_or(whole_tick), tick, room_.tick_rate,
      {stats.round_trip + 4 * stats.deviation, Seconds(pace_.stride()) / room_.snapshot_rate, stats.rationed});
}

Status RoomClient::contribute(Instant now, std::vector<SeatInput>& inputs) {
  if (!playing()) return {};
  if (Status matched = match_seats(); !matched) return matched;
  take_commands();

  const Tick tick = room_.simulation.tick() + 1;
  const bool silent = !newest_arrival_ || now - *newest_arrival_ > silence_before_neutral;
  for (std::size_t slot = 0; slot < pads_.size(); ++slot) {
    if ((wanted_slots_ >> slot & 1) == 0) continue;
    // Taken also while the slot waits for a seat, or what was pressed meanwhile would be played then.
    const PadState pad = pads_[slot].take(tick);
    if (claim_.seats[slot] == SeatId::none) continue;
    // A change that was sent well ahead still gets its tick, even if the sender has since fallen silent.
    const std::optional<std::uint8_t> changed = pads_[slot].view_age();
    const std::uint32_t view_age = std::min<std::uint32_t>(changed.value_or(view_age_), tick.value);
    SeatInput& input =
        inputs.emplace_back(SeatInput{claim_.seats[slot], silent && !changed ? PadState{} : pad, tick - view_age});
    if (room_.simulation.rewinds()) input.glance = believed(pads_[slot].glance(), input.view_tick, tick);
  }
  return {};
}

void RoomClient::update_seating() {
  Seating seating;
  std::array<Entity, max_seats_per_connection> avatars;
  std::size_t count = 0;
  for (std::size_t slot = 0; slot < avatars.size(); ++slot) {
    if (claim_.seats[slot] == SeatId::none) continue;
    const Entity avatar = room_.simulation.avatar(claim_.seats[slot]);
    seating.slots[slot] = {claim_.seats[slot], avatar};
    if (avatar) avatars[count++] = avatar;
  }
  if (!std::exchange(answer_due_, false) && seating == seating_) return;
  seating_ = seating;
  room_.replicator.set_avatars(*replica_, {avatars.data(), count});
  send_reliable(seating);
}

void RoomClient::send_reliable(const ServerMessage& message) {
  const Bytes bytes = encode_server_message(message);
  room_.replicator.charge(*replica_, bytes.size() + datagram_overhead + ip_udp_overhead);
  room_.sink.send(connection_, Channel::reliable, bytes);
}

InputReceipt RoomClient::receipt_at(Instant due) const {
  InputReceipt receipt = newest_;
  receipt.stride = static_cast<std::uint8_t>(pace_.stride());
  if (newest_arrival_) {
    const double age = Seconds(due - *newest_arrival_).count() * room_.tick_rate * InputReceipt::age_units_per_tick;
    receipt.age = static_cast<std::uint16_t>(std::clamp<double>(age + 0.5, 0, InputReceipt::no_age));
  }
  return receipt;
}

void RoomClient::update() {
  update_seating();
  if (std::exchange(receipt_due_, false)) send_reliable(CommandReceipt{claim_.commands_taken});
}

std::optional<ClientNote> RoomClient::turn_at(std::int64_t snapshot, int room_stride, Instant due) {
  pace_.set_room_stride(room_stride);
  if (!pace_.takes(snapshot)) return std::nullopt;
  pace_.note_queueing(room_.replicator.stats(*replica_).queueing, due);
  receipt_ = encode_receipt(receipt_at(due));
  return ClientNote{*replica_, receipt_};
}

}  // namespace tickhall::detail
