// The one form in which a pad travels and is recorded. Numbers are little-endian.
//
//   a byte with a bit for each part that follows, from the lowest; a part that is left out is neutral
//   buttons   u16
//   left      i8 x, i8 y
//   right     i8 x, i8 y
//   triggers  u8 left, u8 right
//   aim       i16 yaw, i16 pitch, u8 count
//   pointer   3 x f32 origin, 3 x f32 direction, u64 target
//   glance    u32 tick, i16 moment, i16 own moment, i16 refused
//   its target  u64 id, i16 moment, i16 from, i16 to
#pragma once

#include <bit>
#include <cstring>

#include <tickhall/bytes.hpp>
#include <tickhall/pad.hpp>

#include "base/glance.hpp"

namespace tickhall::detail {

static_assert(std::endian::native == std::endian::little);

template <class... Numbers>
void append_numbers(Bytes& out, const Numbers&... numbers) {
  std::size_t at = out.size();
  out.resize(at + (sizeof numbers + ...));
  ((std::memcpy(&out[at], &numbers, sizeof numbers), at += sizeof numbers), ...);
}

/// Takes them from the front of `in`. False if that is too short.
template <class... Numbers>
bool take_numbers(ByteView& in, Numbers&... numbers) {
  if (in.size() < (sizeof numbers + ...)) return false;
  ((std::memcpy(&numbers, in.data(), sizeof numbers), in = in.subspan(sizeof numbers)), ...);
  return true;
}

void append_pad(Bytes& out, const PadState& pad, const std::optional<Glance>& glance);

/// Takes one from the front of `in`, with its values brought into range. False if it is malformed.
bool take_pad(ByteView& in, PadState& pad, std::optional<Glance>& glance);

}  // namespace tickhall::detail
