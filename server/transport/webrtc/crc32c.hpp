// The checksum of SCTP. A byte at a time it would cost a browser's datagram more than both its encryptions.
#pragma once

#include <cstdint>

#include <tickhall/bytes.hpp>

namespace tickhall::detail {

/// Of the two, one after the other.
std::uint32_t crc32c(ByteView head, ByteView rest);

}  // namespace tickhall::detail
