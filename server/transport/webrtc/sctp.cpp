#include "transport/webrtc/sctp.hpp"

#include "transport/webrtc/crc32c.hpp"

namespace tickhall::detail {
namespace {

namespace chunk {
constexpr std::uint8_t data = 0;
constexpr std::uint8_t init = 1;
constexpr std::uint8_t init_ack = 2;
constexpr std::uint8_t sack = 3;
constexpr std::uint8_t heartbeat = 4;
constexpr std::uint8_t heartbeat_ack = 5;
constexpr std::uint8_t abort = 6;
constexpr std::uint8_t shutdown = 7;
constexpr std::uint8_t shutdown_ack = 8;
constexpr std::uint8_t error = 9;
constexpr std::uint8_t cookie_echo = 10;
constexpr std::uint8_t cookie_ack = 11;
constexpr std::uint8_t last_basic = 14;
constexpr std::uint8_t forward_tsn = 192;
// The top bits of an unknown type say what to do about it.
constexpr std::uint8_t skip_if_unknown = 0x80;
constexpr std::uint8_t report_if_unknown = 0x40;
}  // namespace chunk

constexpr std::uint8_t last_fragment = 1;
constexpr std::uint8_t first_fragment = 2;
constexpr std::uint8_t whole_message = first_fragment | last_fragment;
constexpr std::uint8_t unordered_flag = 4;
constexpr std::uint8_t acknowledge_at_once = 8;
constexpr std::uint32_t binary_protocol = 53;
constexpr std::uint32_t receive_window = 1 << 20;

struct SctpHeader {
  Big16 source;
  Big16 destination;
  Big32 tag;
  ByteArray<4> checksum{};
};

struct SctpChunkHeader {
  std::uint8_t type = 0;
  std::uint8_t flags = 0;
  Big16 length;
};

struct InitFields {
  Big32 tag;
  Big32 window;
  Big16 outbound_streams;
  Big16 inbound_streams;
  Big32 first_tsn;
};

/// DTLS has already proved the browser's address, so the cookie need only come back.
struct InitAckParameters {
  ByteArray<4> forward_tsn_supported{0xC0, 0x00, 0, 4};
  ByteArray<8> supported_extensions{0x80, 0x08, 0, 5, chunk::forward_tsn};
  ByteArray<4> cookie_header{0, 7, 0, 8};
  Big32 cookie;
};

struct DataFields {
  Big32 tsn;
  Big16 stream;
  Big16 sequence;
  Big32 protocol;
};

struct SackFields {
  Big32 cumulative;
  Big32 window;
  Big16 gaps;
  Big16 duplicates;
};

struct GapBlock {
  Big16 first;
  Big16 last;
};

struct UnknownChunkCause {
  ByteArray<4> header{0, 6, 0, 8};
  SctpChunkHeader chunk;
};

static_assert(SctpAssociation::overhead == sizeof(SctpHeader) + sizeof(SctpChunkHeader) + sizeof(DataFields));
constexpr std::size_t most_owed = 2 * sizeof(SctpChunkHeader) + sizeof(SackFields) + sizeof(Big32);

bool is_later_tsn(std::uint32_t tsn, std::uint32_t than) { return static_cast<std::int32_t>(tsn - than) > 0; }

}  // namespace

ByteArray<4> sctp_checksum(ByteView packet) {
  SctpHeader header = *take_front<SctpHeader>(packet);
  header.checksum = {};
  ByteArray<4> bytes = Big32::of(crc32c(wire_bytes(header), packet)).bytes;
  std::ranges::reverse(bytes);
  return bytes;
}

void SctpAssociation::receive(ByteView packet) {
  ByteView rest = packet;
  const std::optional<SctpHeader> header = take_front<SctpHeader>(rest);
  if (!header || rest.empty() || header->checksum != sctp_checksum(packet)) return;
  const bool is_init = rest[0] == chunk::init;
  if (header->tag.value() != (is_init ? 0 : our_tag_)) return;
  if (stage_ == Stage::listening) {
    our_port_ = header->destination;
    their_port_ = header->source;
  }

  while (const std::optional<SctpChunkHeader> next = take_front<SctpChunkHeader>(rest)) {
    const std::size_t length = next->length.value();
    const std::optional<ByteView> value =
        length < sizeof *next ? std::nullopt : take_padded(rest, length - sizeof *next);
    if (!value || ended()) break;
    if (is_init) return read_init(*value);
    if (!read_chunk(next->type, next->flags, *value)) break;
  }
  if (unacknowledged_ >= 2) acknowledge();
}

bool SctpAssociation::read_chunk(std::uint8_t type, std::uint8_t flags, ByteView value) {
  if (type == chunk::cookie_echo && stage_ != Stage::listening &&
      std::ranges::equal(value, Big32::of(our_tag_).bytes)) {
    stage_ = Stage::established;
    send_chunk(chunk::cookie_ack);
  }
  if (type == chunk::abort) stage_ = Stage::ended;
  if (stage_ != Stage::established) return false;

  if (type == chunk::data) {
    read_data(flags, value);
  } else if (type == chunk::sack) {
    read_sack(value);
  } else if (type == chunk::forward_tsn) {
    if (const std::optional<Big32> tsn = take_front<Big32>(value)) note_tsn(tsn->value());
  } else if (type == chunk::heartbeat) {
    if (value.size() <= max_datagram) send_chunk(chunk::heartbeat_ack, value);
    return false;  // One answer for each packet.
  } else if (type == chunk::shutdown) {
    send_chunk(chunk::shutdown_ack);
    stage_ = Stage::ended;
  } else if (type > chunk::last_basic) {
    if ((type & chunk::report_if_unknown) == 0) return (type & chunk::skip_if_unknown) != 0;
    send_chunk(chunk::error, wire_bytes(UnknownChunkCause{.chunk = {type, flags, Big16::of(sizeof(SctpChunkHeader))}}));
    return false;
  }
  return true;
}

void SctpAssociation::read_init(ByteView value) {
  const std::optional<InitFields> init = take_front<InitFields>(value);
  if (!init || init->tag.value() == 0 || stage_ > Stage::invited) return;
  stage_ = Stage::invited;
  their_tag_ = init->tag.value();
  newest_received_ = init->first_tsn.value() - 1;
  const InitFields ours{Big32::of(our_tag_), Big32::of(receive_window), init->inbound_streams, init->outbound_streams,
                        Big32::of(next_tsn_)};
  send_chunk(chunk::init_ack, wire_bytes(ours), wire_bytes(InitAckParameters{.cookie = ours.tag}));
}

void SctpAssociation::note_tsn(std::uint32_t tsn) {
  if (is_later_tsn(tsn, newest_received_)) newest_received_ = tsn;
  ++unacknowledged_;
}

void SctpAssociation::read_data(std::uint8_t flags, ByteView value) {
  const std::optional<DataFields> fields = take_front<DataFields>(value);
  if (!fields) return;
  note_tsn(fields->tsn.value());
  if ((flags & acknowledge_at_once) != 0) ++unacknowledged_;
  if (fields->stream.value() != 0 || fields->protocol.value() != binary_protocol) return;
  if (value.empty() || value.size() > max_datagram) return;
  (flags & whole_message) == whole_message ? user_.deliver(value) : reassemble(fields->tsn.value(), flags, value);
}

/// The fragments of a message have TSNs in a row. Those of one that lost a part are overwritten in time.
void SctpAssociation::reassemble(std::uint32_t tsn, std::uint8_t flags, ByteView bytes) {
  const auto place = [&](std::uint32_t number) -> Fragment& { return fragments_[number % fragments_.size()]; };
  const auto has = [&](std::uint32_t number) { return place(number).tsn == number && !place(number).bytes.empty(); };
  place(tsn) = {tsn, flags, Bytes(bytes.begin(), bytes.end())};

  std::uint32_t first = tsn;
  std::uint32_t last = tsn;
  while (has(first) && (place(first).flags & first_fragment) == 0) --first;
  while (has(last) && (place(last).flags & last_fragment) == 0) ++last;
  if (!has(first) || !has(last)) return;
  Bytes message;
  for (; first != last + 1; ++first) {
    const Bytes part = std::exchange(place(first).bytes, {});
    message.insert(message.end(), part.begin(), part.end());
  }
  if (message.size() <= max_datagram) user_.deliver(message);
}

/// What was missing before the newest that it has is a round trip overdue by the time it hears from us, and so is lost.
void SctpAssociation::read_sack(ByteView value) {
  const std::optional<SackFields> sack = take_front<SackFields>(value);
  if (!sack) return;
  std::uint32_t newest = sack->cumulative.value();
  for (int gap = 0; gap < sack->gaps.value(); ++gap) {
    const std::optional<GapBlock> block = take_front<GapBlock>(value);
    if (!block) return;
    newest = sack->cumulative.value() + block->last.value();
  }
  if (is_later_tsn(newest, forwarded_) && is_later_tsn(next_tsn_, newest)) forwarded_ = newest;
  owes_forward_ = sack->gaps.value() > 0;
}

void SctpAssociation::send(ByteView message) {
  if (stage_ != Stage::established) return;
  // No packet is longer than one with the longest message, which the connection's handshake has seen pass.
  if (message.size() + most_owed > max_datagram) acknowledge();
  begin_packet();
  add_what_is_owed();
  const DataFields fields{.tsn = Big32::of(next_tsn_++), .protocol = Big32::of(binary_protocol)};
  add_chunk(chunk::data, whole_message | unordered_flag, wire_bytes(fields), message);
  end_packet();
}

void SctpAssociation::acknowledge() {
  if (stage_ != Stage::established || (unacknowledged_ == 0 && !owes_forward_)) return;
  begin_packet();
  add_what_is_owed();
  end_packet();
}

void SctpAssociation::add_what_is_owed() {
  if (std::exchange(unacknowledged_, 0) > 0)
    add_chunk(chunk::sack, 0, wire_bytes(SackFields{Big32::of(newest_received_), Big32::of(receive_window)}));
  if (std::exchange(owes_forward_, false)) add_chunk(chunk::forward_tsn, 0, Big32::of(forwarded_).bytes);
}

void SctpAssociation::begin_packet() {
  packet_.clear();
  append(packet_, SctpHeader{our_port_, their_port_, Big32::of(their_tag_)});
}

void SctpAssociation::add_chunk(std::uint8_t type, std::uint8_t flags, ByteView head, ByteView tail) {
  const auto length = static_cast<std::uint16_t>(sizeof(SctpChunkHeader) + head.size() + tail.size());
  append(packet_, SctpChunkHeader{type, flags, Big16::of(length)});
  packet_.insert(packet_.end(), head.begin(), head.end());
  append_padded(packet_, tail);
}

void SctpAssociation::end_packet() {
  std::ranges::copy(sctp_checksum(packet_), packet_.begin() + offsetof(SctpHeader, checksum));
  user_.transmit(packet_);
}

void SctpAssociation::send_chunk(std::uint8_t type, ByteView head, ByteView tail) {
  begin_packet();
  add_chunk(type, 0, head, tail);
  end_packet();
}

}  // namespace tickhall::detail
