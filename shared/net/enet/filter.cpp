#include "net/enet/filter.hpp"

#include <algorithm>
#include <bit>

#include <enet/enet.h>

#include "net/endpoint.hpp"
#include "net/enet/unreliable.hpp"
#include "net/packets.hpp"

namespace tickhall::detail {
namespace {

using Big16 = BigEndian<std::uint16_t>;
using Big32 = BigEndian<std::uint32_t>;

constexpr int command_flagged(int command, int flag) { return command | flag; }

constexpr int ping_command = command_flagged(ENET_PROTOCOL_COMMAND_PING, ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE);
constexpr int reliable_command =
    command_flagged(ENET_PROTOCOL_COMMAND_SEND_RELIABLE, ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE);
constexpr int fragment_command =
    command_flagged(ENET_PROTOCOL_COMMAND_SEND_FRAGMENT, ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE);
static_assert(UnreliableHead::code >= ENET_PROTOCOL_COMMAND_COUNT);
static_assert(max_enet_commands == ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS);

struct CommandHeader {
  std::uint8_t command = 0;
  Channel channel{};
  Big16 sequence;
};

struct FragmentFields {
  Big16 first_sequence;
  Big16 length;
  Big32 count;
  Big32 number;
  Big32 total_length;
  Big32 offset;
};

std::optional<std::size_t> take_message_length(ByteView& rest) {
  const std::optional<Big16> length = take_front<Big16>(rest);
  if (!length || length->value() == 0 || length->value() > max_payload) return std::nullopt;
  return length->value();
}

std::optional<std::size_t> take_fragment_length(ByteView& rest, std::size_t max_message, std::size_t payload) {
  const std::optional<FragmentFields> fragment = take_front<FragmentFields>(rest);
  if (!fragment) return std::nullopt;
  const std::uint64_t total = fragment->total_length.value();
  const std::uint64_t offset = std::uint64_t{fragment->number.value()} * payload;
  const bool tiles = total > payload && total <= max_message && offset < total &&
                     fragment->count.value() == (total + payload - 1) / payload && fragment->offset.value() == offset &&
                     fragment->length.value() == std::min<std::uint64_t>(payload, total - offset);
  return tiles ? std::optional<std::size_t>(fragment->length.value()) : std::nullopt;
}

/// Takes the command's own fields from `rest`, and gives the length of the data that follows them.
std::optional<std::size_t> take_command(const CommandHeader& header, ByteView& rest, std::size_t max_message,
                                        std::size_t payload) {
  constexpr Channel peer_channel{0xFF};
  if (header.command == ENET_PROTOCOL_COMMAND_ACKNOWLEDGE && take_front<ByteArray<4>>(rest)) return 0;
  if (header.command == ping_command && header.channel == peer_channel) return 0;
  if (header.command == reliable_command && header.channel == Channel::reliable) return take_message_length(rest);
  if (header.command == fragment_command && header.channel == Channel::reliable) {
    return take_fragment_length(rest, max_message, payload);
  }
  const bool may_be_lost = header.channel == Channel::unreliable || header.channel == Channel::bulk;
  const std::size_t length = std::bit_cast<UnreliableHead>(header).length.value();
  if (header.command == UnreliableHead::code && may_be_lost && length != 0 && length <= max_payload) return length;
  return std::nullopt;
}

}  // namespace

std::optional<EnetContents> inspect_enet_datagram(ByteView datagram, std::size_t max_message, std::size_t payload) {
  ByteView rest = datagram;
  const std::optional<Big16> flags = take_front<Big16>(rest);
  if (!flags) return std::nullopt;
  const bool timed = flags->value() == ENET_PROTOCOL_HEADER_FLAG_SENT_TIME;
  if (timed ? !take_front<Big16>(rest) : flags->value() != 0) return std::nullopt;

  EnetContents contents;
  while (!rest.empty()) {
    const ByteView from_here = rest;
    const std::optional<CommandHeader> header = take_front<CommandHeader>(rest);
    if (!header || ++contents.commands > max_enet_commands) return std::nullopt;
    const std::optional<std::size_t> length = take_command(*header, rest, max_message, payload);
    if (!length || *length > rest.size()) return std::nullopt;
    rest = rest.subspan(*length);
    contents.messages += header->command == ENET_PROTOCOL_COMMAND_ACKNOWLEDGE ? 0 : 1;
    contents.message_bytes += *length;
    if (header->command != UnreliableHead::code) {
      if (!contents.unreliable.empty()) return std::nullopt;
      contents.for_enet = datagram.first(datagram.size() - rest.size());
    } else if (contents.unreliable.empty()) {
      contents.unreliable = from_here;
    }
  }
  return contents;
}

}  // namespace tickhall::detail
