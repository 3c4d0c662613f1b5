#include "codec/event_codec.hpp"

namespace tickhall::detail::codec {

void write_event(BitWriter& out, const Record& event) {
  out.put_natural(event.parts().front().type);
  for (std::uint32_t i = 0; i < event.lane_count; ++i) out.put_signed(event.lanes()[i]);
}

Ref<Record> EventDecoder::read(const Decoding& decoding) {
  const std::uint32_t index = decoding.in.take_natural();
  const auto type = static_cast<TypeIndex>(index);
  if (index >= decoding.schema.size() || decoding.schema[type].role != Role::event) {
    decoding.in.fail("an event is unknown");
    return {};
  }
  const std::uint32_t count = decoding.schema[type].lanes;
  lanes_.resize(count + 1);
  for (std::uint32_t i = 0; i < count; ++i) lanes_[i] = decoding.in.take_signed();
  if (!decoding.afford(count * sizeof(Lane))) return {};
  builder_.add(type, count, lanes_.data(), 1);
  return builder_.finish(decoding.pool, 0);
}

}  // namespace tickhall::detail::codec
