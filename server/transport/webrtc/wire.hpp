// Reading and writing the values of STUN and SCTP, which are padded to four bytes.
#pragma once

#include <algorithm>

#include "net/packets.hpp"

namespace tickhall::detail {

using Big16 = BigEndian<std::uint16_t>;
using Big32 = BigEndian<std::uint32_t>;

constexpr std::size_t padded_size(std::size_t size) { return (size + 3) / 4 * 4; }

template <WireLayout Layout>
void append(Bytes& out, const Layout& layout) {
  const ByteView bytes = wire_bytes(layout);
  out.insert(out.end(), bytes.begin(), bytes.end());
}

inline void append_padded(Bytes& out, ByteView value) {
  out.insert(out.end(), value.begin(), value.end());
  out.resize(padded_size(out.size()));
}

/// Removes `size` bytes from the front, and what there is of their padding.
inline std::optional<ByteView> take_padded(ByteView& bytes, std::size_t size) {
  if (size > bytes.size()) return std::nullopt;
  const ByteView value = bytes.first(size);
  bytes = bytes.subspan(std::min(padded_size(size), bytes.size()));
  return value;
}

}  // namespace tickhall::detail
