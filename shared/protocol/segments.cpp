#include "protocol/segments.hpp"

#include "base/pad_bytes.hpp"

namespace tickhall::detail {

Bytes encode_segment_request(std::span<const SegmentRun> runs) {
  Bytes bytes;
  for (const auto& [parcel, first, count] : runs) append_numbers(bytes, parcel, first, count);
  return bytes;
}

void encode_segment(const Segment& segment, Bytes& out) {
  out.clear();
  append_numbers(out, segment.parcel, segment.number, segment.held_milliseconds);
  out.insert(out.end(), segment.data.begin(), segment.data.end());
}

std::optional<std::vector<SegmentRun>> decode_segment_request(ByteView bytes) {
  std::vector<SegmentRun> runs;
  while (!bytes.empty()) {
    SegmentRun& run = runs.emplace_back();
    if (!take_numbers(bytes, run.parcel, run.first, run.count) || run.count == 0) return std::nullopt;
  }
  return runs;
}

std::optional<Segment> decode_segment(ByteView bytes) {
  Segment segment;
  if (!take_numbers(bytes, segment.parcel, segment.number, segment.held_milliseconds)) return std::nullopt;
  segment.data = bytes;
  return segment;
}

}  // namespace tickhall::detail
