#include "room/upload.hpp"

#include <algorithm>
#include <utility>

namespace tickhall::detail {

Upload::Upload(const Shipment& shipment, DownloadRate& rate, std::size_t payload, int tick_rate)
    : shipment_(shipment), rate_(rate), payload_(payload), tick_(1.0 / tick_rate), allowance_(max_segments_asked) {
  constexpr std::int64_t most_copies = 8;
  for (const CatalogueEntry& entry : shipment.catalogue)
    allowance_ += most_copies * static_cast<std::int64_t>(segments_in(entry.size, payload));
}

void Upload::count_as_busy(bool busy) {
  if (std::exchange(busy_, busy) != busy) rate_.busy += busy ? 1 : -1;
}

Status Upload::take_request(ByteView message, Instant arrival) {
  const std::optional<std::vector<SegmentRun>> runs = decode_segment_request(message);
  if (!runs) return Error{"a request for assets is malformed"};
  for (const SegmentRun& run : *runs) {
    if (run.parcel >= shipment_.catalogue.size() ||
        std::uint64_t{run.first} + run.count > segments_in(shipment_.catalogue[run.parcel].size, payload_))
      return Error{"a request for assets is out of range"};
    // It is dropped as a network would drop it, since what waits may be what the client has given up on.
    if (segments_waiting_ + run.count > max_segments_asked) continue;
    allowance_ -= run.count;
    if (allowance_ < 0) return Error{"the assets were asked for too many times"};
    waiting_.push_back({run, arrival});
    segments_waiting_ += run.count;
  }
  count_as_busy(!waiting_.empty());
  return {};
}

void Upload::send(MessageSink& sink, ConnectionId connection, Instant now) {
  if (waiting_.empty()) return count_as_busy(false);
  // A long tick's share would leave in one burst, and hold up the snapshots of other rooms.
  constexpr Seconds longest_burst{0.05};
  constexpr double bytes_a_megabit = 125'000;
  credit_ = std::min(credit_, 0.0) +
            rate_.megabits * bytes_a_megabit * std::min(tick_, longest_burst).count() / std::max(rate_.busy.load(), 1);
  Bytes message;
  while (credit_ > 0 && !waiting_.empty()) {
    auto& [run, since] = waiting_.front();
    const ByteView rest = ByteView(shipment_.parcels[run.parcel]->bytes).subspan(run.first * segment_size(payload_));
    const Seconds held = std::clamp(Seconds(now - since), Seconds(0), tick_);
    encode_segment({run.parcel, run.first++, static_cast<std::uint16_t>(held.count() * 1000),
                    rest.first(std::min(rest.size(), segment_size(payload_)))},
                   message);
    sink.send(connection, Channel::bulk, message);
    credit_ -= static_cast<double>(message.size() + datagram_overhead + ip_udp_overhead);
    --segments_waiting_;
    if (--run.count == 0) waiting_.pop_front();
  }
}

}  // namespace tickhall::detail
