// The messages of the bulk channel. A client asks for segments of parcels, and asks again for those that do not come.
#pragma once

#include <optional>
#include <vector>

#include <tickhall/bytes.hpp>

namespace tickhall::detail {

/// So many segments in a row, of the parcel at that place in the catalogue. A request is a list of these.
struct SegmentRun {
  std::uint16_t parcel = 0;
  std::uint32_t first = 0;
  std::uint16_t count = 0;
};

/// A server keeps no more than this waiting for one client, who asks for no more at a time.
inline constexpr std::size_t max_segments_asked = 4096;
/// They fit the narrowest datagram.
inline constexpr std::size_t max_runs_in_request = 60;

struct Segment {
  std::uint16_t parcel = 0;
  std::uint32_t number = 0;
  /// How long the request waited for a tick, which is no sign of a queue in the network.
  std::uint16_t held_milliseconds = 0;
  ByteView data;
};

/// Of every segment but a parcel's last, where a message has at most `payload` bytes.
constexpr std::size_t segment_size(std::size_t payload) { return payload - 8; }
constexpr std::size_t segments_in(std::size_t bytes, std::size_t payload) {
  return (bytes + segment_size(payload) - 1) / segment_size(payload);
}

Bytes encode_segment_request(std::span<const SegmentRun> runs);
void encode_segment(const Segment& segment, Bytes& out);

/// Both are safe on any bytes.
std::optional<std::vector<SegmentRun>> decode_segment_request(ByteView bytes);
std::optional<Segment> decode_segment(ByteView bytes);

}  // namespace tickhall::detail
