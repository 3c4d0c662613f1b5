#include "net/packets.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

ByteArray<64> padded_text(std::string_view text) {
  ByteArray<64> field{};
  std::ranges::copy(bytes_of(utf8_prefix(text, field.size())), field.begin());
  return field;
}

std::string unpadded_text(const ByteArray<64>& field) { return {field.begin(), std::ranges::find(field, 0)}; }

}  // namespace

HelloEcho echo_of(const ExchangeKey& client_key) {
  ByteView bytes = client_key;
  return *take_front<HelloEcho>(bytes);
}

TagEcho tag_echo_of(ByteView sealed) {
  ByteView tail = sealed.last(sizeof(TagEcho));
  return *take_front<TagEcho>(tail);
}

Bytes signed_part(const AcceptPacket& accept, const ExchangeKey& client_key) {
  const ByteView unsigned_packet = wire_bytes(accept).first(sizeof accept - sizeof accept.signature);
  Bytes message;
  for (const ByteView part : {bytes_of("tickhall accept"), ByteView(client_key), unsigned_packet}) {
    message.insert(message.end(), part.begin(), part.end());
  }
  return message;
}

AnswerPacket answer_for(const Advertisement& advertisement) {
  return {.players = BigEndian<std::uint16_t>::of(advertisement.players),
          .max_players = BigEndian<std::uint16_t>::of(advertisement.max_players),
          .needs_password = advertisement.needs_password,
          .name = padded_text(advertisement.name),
          .game = padded_text(advertisement.game)};
}

std::optional<Advertisement> advertisement_in(const AnswerPacket& answer) {
  Advertisement advertisement{unpadded_text(answer.name), unpadded_text(answer.game), answer.players.value(),
                              answer.max_players.value(), answer.needs_password != 0};
  if (answer.prefix.version != transport_version) return std::nullopt;
  if (!is_printable(advertisement.name) || !is_printable(advertisement.game)) return std::nullopt;
  return advertisement;
}

}  // namespace tickhall::detail
