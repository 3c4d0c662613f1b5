#include "protocol/messages.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "protocol/verified.hpp"
#include "wire/protocol_generated.h"

namespace tickhall::detail {
namespace {

using flatbuffers::FlatBufferBuilder;

constexpr std::size_t max_game_name_size = 64;
constexpr std::size_t max_named_actions = 32;

std::string_view view_of(const flatbuffers::String* text) {
  return text ? std::string_view(text->c_str(), text->size()) : std::string_view();
}

template <class Array = Digest>
std::optional<Array> read_array(const flatbuffers::Vector<std::uint8_t>* bytes) {
  Array value{};
  if (!bytes || bytes->size() != value.size()) return std::nullopt;
  std::copy_n(bytes->data(), value.size(), value.begin());
  return value;
}

auto write_bytes(FlatBufferBuilder& builder, ByteView bytes) {
  return builder.CreateVector(bytes.data(), bytes.size());
}

/// As much of `text` as fits, with a question mark for each character that is not printable.
std::string printable_part(std::string_view text, std::size_t max_size) {
  std::string result;
  while (!text.empty()) {
    const std::string_view character = first_sequence(text);
    if (result.size() + character.size() > max_size) break;
    result += is_printable(character) ? character : "?";
    text.remove_prefix(character.size());
  }
  return result;
}

auto write_body(FlatBufferBuilder& builder, const Hello& hello) {
  const auto room = builder.CreateString(hello.room);
  const auto name = builder.CreateString(hello.name);
  const auto password = builder.CreateString(hello.password);
  const auto token = write_bytes(builder, hello.resume_token);
  const auto key = hello.proof ? write_bytes(builder, hello.proof->key) : 0;
  const auto proof = hello.proof ? write_bytes(builder, hello.proof->signature) : 0;
  const auto ticket = builder.CreateString(hello.ticket);
  return wire::CreateHello(builder, hello.version, room, name, password, hello.spectate, token, key, proof, ticket,
                           hello.quick);
}

auto write_body(FlatBufferBuilder& builder, const SentCommand& command) {
  const auto name = builder.CreateString(command.name);
  return wire::CreateCommand(builder, command.slot, name, builder.CreateString(command.json));
}

auto write_body(FlatBufferBuilder& builder, const CommandReceipt& receipt) {
  return wire::CreateCommandReceipt(builder, receipt.taken);
}

auto write_body(FlatBufferBuilder& builder, const SeatRequest& request) {
  return wire::CreateSeatRequest(builder, request.slots);
}

auto write_body(FlatBufferBuilder& builder, const Welcome& welcome) {
  const auto game = builder.CreateString(printable_part(welcome.game, max_game_name_size));
  const auto catalogue = write_bytes(builder, encode_catalogue(welcome.catalogue));
  const auto room = builder.CreateString(welcome.room);
  std::vector<flatbuffers::Offset<wire::NamedAction>> actions;
  actions.reserve(welcome.actions.size());
  for (const auto& [control, name, key] : welcome.actions)
    actions.push_back(wire::CreateNamedActionDirect(builder, control.c_str(), name.c_str(), key.c_str()));
  return wire::CreateWelcome(builder, protocol_version, welcome.epoch, game, welcome.tick_rate, welcome.snapshot_rate,
                             welcome.grace_seconds, room, welcome.held_slots, welcome.commands_taken,
                             builder.CreateVector(actions), welcome.uses_mouse, catalogue);
}

auto write_body(FlatBufferBuilder& builder, const Seating& seating) {
  std::vector<flatbuffers::Offset<wire::SeatGrant>> grants;
  for (std::size_t slot = 0; slot < seating.slots.size(); ++slot) {
    const auto& [seat, avatar] = seating.slots[slot];
    if (seat == SeatId::none) continue;
    grants.push_back(
        wire::CreateSeatGrant(builder, avatar.id, static_cast<std::uint32_t>(seat), static_cast<std::uint8_t>(slot)));
  }
  return wire::CreateSeating(builder, builder.CreateVector(grants));
}

auto write_body(FlatBufferBuilder& builder, const Ending& ending) {
  const auto detail = builder.CreateString(printable_part(ending.detail, max_goodbye_detail_size));
  return wire::CreateGoodbye(builder, static_cast<std::uint8_t>(ending.reason), detail);
}

template <class Body>
void finish_client_message(FlatBufferBuilder& builder, flatbuffers::Offset<Body> body) {
  builder.Finish(wire::CreateClientMessage(builder, wire::ClientBodyTraits<Body>::enum_value, body.Union()));
}

template <class Body>
void finish_server_message(FlatBufferBuilder& builder, flatbuffers::Offset<Body> body) {
  builder.Finish(wire::CreateServerMessage(builder, wire::ServerBodyTraits<Body>::enum_value, body.Union()));
}

Bytes finished_bytes(const FlatBufferBuilder& builder) {
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

Result<ClientMessage> read_body(const wire::Hello& body) {
  Hello hello{.version = body.version()};
  if (hello.version != protocol_version) return ClientMessage(hello);
  hello.room = view_of(body.room());
  hello.name = view_of(body.name());
  hello.password = view_of(body.password());
  hello.spectate = body.spectate();
  if (hello.room.size() > max_room_name_size || !is_printable(hello.room)) return Error{"the room name is not valid"};
  if (hello.password.size() > max_password_size) return Error{"the password is too long"};
  const auto token = read_array(body.resume_token());
  if (!token) return Error{"the resume token is not 32 bytes"};
  hello.resume_token = *token;
  hello.ticket = view_of(body.ticket());
  hello.quick = body.quick();
  if (body.player_key() != nullptr) {
    const std::optional<Digest> key = read_array(body.player_key());
    const std::optional<Signature> signature = read_array<Signature>(body.proof());
    if (!key || !signature) return Error{"the player's key or its proof has the wrong size"};
    hello.proof = {*key, *signature};
  }
  return ClientMessage(std::move(hello));
}

Result<ServerMessage> read_body(const wire::Welcome& body) {
  if (body.version() != protocol_version) return Error{"the welcome is of another protocol version"};
  if (body.tick_rate() > max_ticks_per_second || body.snapshot_rate() < 1 || body.snapshot_rate() > body.tick_rate()) {
    return Error{"the tick rate or the snapshot rate is out of range"};
  }
  const auto* listed = body.catalogue();
  Result<Catalogue> catalogue =
      decode_catalogue(listed != nullptr ? ByteView(listed->data(), listed->size()) : ByteView());
  if (!catalogue) return catalogue.error();
  if (catalogue->empty() || catalogue->front().role != ParcelRole::descriptors ||
      catalogue->front().size > max_descriptors_size)
    return Error{"the game's descriptors are missing or too large"};
  if (body.held_slots() >> max_seats_per_connection != 0) return Error{"a seat's slot is out of range"};
  Welcome welcome{.epoch = body.epoch(),
                  .game = printable_part(view_of(body.game()), max_game_name_size),
                  .tick_rate = body.tick_rate(),
                  .snapshot_rate = body.snapshot_rate(),
                  .grace_seconds = body.grace_seconds(),
                  .catalogue = *std::move(catalogue),
                  .room = printable_part(view_of(body.room()), max_room_name_size),
                  .held_slots = body.held_slots(),
                  .commands_taken = body.commands_taken(),
                  .uses_mouse = body.uses_mouse()};
  const auto word = [](const flatbuffers::String* text) { return printable_part(view_of(text), max_action_name_size); };
  for (std::size_t index = 0; index < std::min(flatbuffers::VectorLength(body.actions()), max_named_actions); ++index) {
    const wire::NamedAction& action = *body.actions()->Get(index);
    welcome.actions.push_back({word(action.control()), word(action.name()), word(action.key())});
  }
  return ServerMessage(std::move(welcome));
}

Result<ServerMessage> read_body(const wire::Seating& body) {
  Seating seating;
  if (!body.seats()) return ServerMessage(seating);
  for (const wire::SeatGrant* grant : *body.seats()) {
    if (grant->slot() >= max_seats_per_connection) return Error{"a seat's slot is out of range"};
    seating.slots[grant->slot()] = {SeatId{grant->seat()}, Entity{grant->avatar()}};
  }
  return ServerMessage(seating);
}

Result<ServerMessage> read_body(const wire::Goodbye& body) {
  const bool known = body.reason() <= static_cast<std::uint8_t>(EndReason::bad_ticket);
  return ServerMessage(Ending{known ? EndReason{body.reason()} : EndReason::unknown,
                              printable_part(view_of(body.detail()), max_goodbye_detail_size)});
}

}  // namespace

Status check_player_name(std::string_view name) {
  if (name.size() > max_name_size) return Error{"a name has at most " + std::to_string(max_name_size) + " bytes"};
  if (!is_printable(name)) return Error{"a name must be UTF-8 without control characters"};
  if (trim(name).empty()) return Error{"a name cannot be blank"};
  return {};
}

std::string seat_name(std::string_view player, int slot) {
  const std::string suffix = slot == 0 ? "" : " " + std::to_string(slot + 1);
  return std::string(utf8_prefix(trim(player), max_name_size - suffix.size())) + suffix;
}

Bytes encode_client_message(const ClientMessage& message) {
  FlatBufferBuilder builder;
  std::visit([&](const auto& body) { finish_client_message(builder, write_body(builder, body)); }, message);
  return finished_bytes(builder);
}

Bytes encode_server_message(const ServerMessage& message) {
  FlatBufferBuilder builder;
  std::visit([&](const auto& body) { finish_server_message(builder, write_body(builder, body)); }, message);
  return finished_bytes(builder);
}

Result<ClientMessage> decode_client_message(ByteView bytes) {
  const Verified<wire::ClientMessage, max_client_message_size> message(bytes);
  if (!message) return Error{"a message is malformed"};
  if (const auto* body = message->body_as_Hello()) return read_body(*body);
  if (const auto* body = message->body_as_SeatRequest()) {
    if (body->slots() >> max_seats_per_connection != 0) return Error{"a seat's slot is out of range"};
    return ClientMessage(SeatRequest{body->slots()});
  }
  if (const auto* body = message->body_as_Command()) {
    if (body->slot() >= max_seats_per_connection) return Error{"a command's slot is out of range"};
    if (view_of(body->json()).size() > max_command_size) return Error{"a command is too long"};
    return ClientMessage(
        SentCommand{body->slot(), std::string(view_of(body->name())), std::string(view_of(body->json()))});
  }
  return Error{"a message is of an unknown kind"};
}

Result<ServerMessage> decode_server_message(ByteView bytes) {
  // A welcome can be too large for a Verified.
  const Bytes aligned(bytes.begin(), bytes.end());
  flatbuffers::Verifier verifier(aligned.data(), aligned.size());
  if (!verifier.VerifyBuffer<wire::ServerMessage>(nullptr)) return Error{"a message is malformed"};
  const auto* message = flatbuffers::GetRoot<wire::ServerMessage>(aligned.data());
  if (const auto* body = message->body_as_Welcome()) return read_body(*body);
  if (const auto* body = message->body_as_Seating()) return read_body(*body);
  if (const auto* body = message->body_as_Goodbye()) return read_body(*body);
  if (const auto* body = message->body_as_CommandReceipt()) return ServerMessage(CommandReceipt{body->taken()});
  return Error{"a message is of an unknown kind"};
}

std::variant<Hello, Ending> read_hello(ByteView bytes) {
  auto message = decode_client_message(bytes);
  if (!message) return Ending{EndReason::protocol_error, message.error().message};
  auto* hello = std::get_if<Hello>(&*message);
  if (!hello) return Ending{EndReason::protocol_error, "the first message must be a hello"};
  if (hello->version != protocol_version) {
    return Ending{EndReason::wrong_version, "it has version " + std::to_string(protocol_version) +
                                                " and the client has " + std::to_string(hello->version)};
  }
  if (const Status name = check_player_name(hello->name); !name) {
    return Ending{EndReason::bad_name, name.error().message};
  }
  return std::move(*hello);
}

}  // namespace tickhall::detail
