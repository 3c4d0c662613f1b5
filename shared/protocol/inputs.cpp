#include "protocol/inputs.hpp"

#include <algorithm>
#include <bit>

#include "base/pad_bytes.hpp"
#include "protocol/messages.hpp"
#include "protocol/verified.hpp"
#include "wire/protocol_generated.h"

namespace tickhall::detail {

std::uint32_t switches_of(const PadState& pad) {
  std::uint32_t analogue = (pad.left_trigger > 127 ? 1U : 0U) | (pad.right_trigger > 127 ? 2U : 0U);
  for (const std::int8_t axis : {pad.left_x, pad.left_y, pad.right_x, pad.right_y}) {
    analogue = analogue << 2 | (axis > 63 ? 1U : 0U) | (axis < -63 ? 2U : 0U);
  }
  return analogue << 16 | pad.buttons;
}

bool may_be_acting(const PadState& pad) {
  return pad.buttons != 0 || pad.left_trigger != 0 || pad.right_trigger != 0 || pad.right_x != 0 || pad.right_y != 0;
}

void encode_input_packet(const InputPacket& packet, Bytes& out) {
  thread_local flatbuffers::FlatBufferBuilder builder;
  builder.Clear();

  out.clear();
  for (const auto& [tick, sequence, slot, view_age, pad, glance] : packet.changes) {
    append_numbers(out, tick.value, sequence, slot, view_age);
    append_pad(out, pad, glance);
  }
  const auto inputs = out.empty() ? 0 : builder.CreateVector(out);
  const auto ack = packet.snapshot_ack.empty() ? 0 : builder.CreateVector(packet.snapshot_ack);
  builder.Finish(wire::CreateInputPacket(builder, packet.number, packet.view_age, inputs, ack));
  out.assign(builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize());
}

Status decode_input_packet(ByteView bytes, InputPacket& out) {
  const Verified<wire::InputPacket, max_client_message_size> packet(bytes);
  if (!packet) return Error{"an input packet is malformed"};
  out.number = packet->number();
  out.view_age = packet->view_age();
  out.changes.clear();
  out.snapshot_ack.clear();
  ByteView inputs =
      packet->inputs() != nullptr ? ByteView(packet->inputs()->data(), packet->inputs()->size()) : ByteView();
  while (!inputs.empty()) {
    if (out.changes.size() == max_inputs_per_packet) return Error{"an input packet holds too many inputs"};
    auto& [tick, sequence, slot, view_age, pad, glance] = out.changes.emplace_back();
    if (!take_numbers(inputs, tick.value, sequence, slot, view_age) || !take_pad(inputs, pad, glance))
      return Error{"an input is malformed"};
    if (slot >= max_seats_per_connection) return Error{"an input's slot is out of range"};
  }
  if (const auto* ack = packet->snapshot_ack()) out.snapshot_ack.assign(ack->data(), ack->data() + ack->size());
  return {};
}

ReceiptBytes encode_receipt(InputReceipt receipt) {
  const auto low = [](std::uint16_t value) { return static_cast<std::uint8_t>(value); };
  const auto high = [](std::uint16_t value) { return static_cast<std::uint8_t>(value >> 8); };
  const auto [sequence, packet, bare_age, stride] = receipt;
  const auto age = static_cast<std::uint16_t>(bare_age | (stride - 1) << std::bit_width(InputReceipt::no_age));
  return {low(sequence), high(sequence), low(packet), high(packet), low(age), high(age)};
}

std::optional<InputReceipt> decode_receipt(ByteView bytes) {
  if (bytes.size() != ReceiptBytes{}.size()) return std::nullopt;
  const auto number = [&](std::size_t at) { return static_cast<std::uint16_t>(bytes[at] | bytes[at + 1] << 8); };
  return InputReceipt{number(0), number(2), static_cast<std::uint16_t>(number(4) & InputReceipt::no_age),
                      static_cast<std::uint8_t>((number(4) >> std::bit_width(InputReceipt::no_age)) + 1)};
}

}  // namespace tickhall::detail
