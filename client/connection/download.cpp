#include "connection/download.hpp"

#include <algorithm>

namespace tickhall::detail {

Download::Download(Catalogue catalogue, std::span<const std::uint16_t> wanted, std::shared_ptr<ParcelCache> cache)
    : catalogue_(std::move(catalogue)), cache_(std::move(cache)), unchecked_(wanted.begin(), wanted.end()) {}

void Download::look_in_cache(std::size_t payload) {
  // About 20 ms of reading and hashing.
  constexpr std::size_t bytes_a_frame = std::size_t{16} << 20;
  // A browser's answers come in a later frame, so it is asked for many at once.
  constexpr std::size_t most_awaited = 64;
  std::size_t read = 0;
  for (std::size_t awaited = 0; awaited < std::min(unchecked_.size(), most_awaited) && read < bytes_a_frame;) {
    const std::uint16_t index = unchecked_[awaited];
    const CatalogueEntry& entry = catalogue_[index];
    std::optional<Bytes> found = cache_ ? cache_->find(entry) : Bytes();
    if (!found) {
      ++awaited;
      continue;
    }
    unchecked_.erase(unchecked_.begin() + static_cast<std::ptrdiff_t>(awaited));
    read += found->size();
    if (SharedParcel parcel = found->empty() ? nullptr : make_parcel(*std::move(found));
        parcel && parcel->hash == entry.hash) {
      whole_.push_back(std::move(parcel));
      continue;
    }
    partial_[index].missing = segments_in(entry.size, payload);
    unasked_.push_back(index);
  }
}

Status Download::receive(ByteView message, std::size_t payload, Instant arrival) {
  const std::optional<Segment> segment = decode_segment(message);
  if (!segment) return Error{"a piece of an asset is malformed"};
  const auto found = partial_.find(segment->parcel);
  if (found == partial_.end()) return {};
  Partial& partial = found->second;
  const CatalogueEntry& entry = catalogue_[segment->parcel];
  const std::size_t offset = segment->number * segment_size(payload);
  if (segment->number >= partial.next || segment->data.size() != std::min(entry.size - offset, segment_size(payload)))
    return Error{"a piece of an asset came that was not asked for"};
  if (partial.arrived[segment->number]) return {};

  const SegmentId id{segment->parcel, segment->number};
  lost_.erase(id);
  if (const auto asked = in_flight_.extract(id); asked && !asked.mapped().again)
    pace_.on_arrival(asked.mapped().time, std::chrono::milliseconds(segment->held_milliseconds), arrival);
  partial.arrived[segment->number] = true;
  partial.bytes.resize(std::max(partial.bytes.size(), offset + segment->data.size()));
  std::ranges::copy(segment->data, partial.bytes.begin() + static_cast<std::ptrdiff_t>(offset));
  bytes_arrived_ += segment->data.size();
  if (--partial.missing > 0) return {};

  bytes_arrived_ -= entry.size;
  partial.bytes.shrink_to_fit();
  const SharedParcel parcel = make_parcel(std::move(partial.bytes));
  partial_.erase(found);
  if (parcel->hash != entry.hash) return Error{"an asset does not match its hash"};
  if (cache_) cache_->keep(*parcel);
  whole_.push_back(parcel);
  return {};
}

void Download::give_up_on_late(Instant now) {
  for (; !by_age_.empty(); by_age_.pop_front()) {
    const auto& [time, id] = by_age_.front();
    const auto asked = in_flight_.find(id);
    if (asked == in_flight_.end()) continue;
    if (now - time <= pace_.patience()) return;
    in_flight_.erase(asked);
    lost_.insert(id);
    pace_.on_loss();
  }
}

std::optional<Download::SegmentId> Download::next_to_ask(std::size_t payload) {
  if (!lost_.empty()) return lost_.extract(lost_.begin()).value();
  if (unasked_.empty()) return std::nullopt;
  const std::uint16_t index = unasked_.front();
  Partial& partial = partial_.at(index);
  partial.arrived.push_back(false);
  if (partial.arrived.size() == segments_in(catalogue_[index].size, payload)) unasked_.pop_front();
  return SegmentId{index, partial.next++};
}

void Download::advance(ClientEndpoint& endpoint) {
  // Keeps a loop without pauses within the server's limit of messages.
  constexpr std::chrono::milliseconds shortest_frame{4};
  const Instant now = endpoint.now();
  if (last_advance_ && now - *last_advance_ < shortest_frame) return;
  last_advance_ = now;
  const std::size_t payload = endpoint.stats().payload;
  look_in_cache(payload);
  give_up_on_late(now);

  std::vector<SegmentRun> runs;
  std::size_t count = 0;
  for (const std::size_t allowed = pace_.allowance(in_flight_.size(), now); count < allowed; ++count) {
    const bool again = !lost_.empty();
    const std::optional<SegmentId> id = next_to_ask(payload);
    if (!id) break;
    in_flight_[*id] = {now, again};
    by_age_.emplace_back(now, *id);
    if (!runs.empty() && SegmentId(runs.back().parcel, runs.back().first + runs.back().count) == *id) {
      ++runs.back().count;
      continue;
    }
    if (runs.size() == max_runs_in_request)
      endpoint.send(Channel::bulk, encode_segment_request(std::exchange(runs, {})));
    runs.push_back({id->first, id->second, 1});
  }
  pace_.on_asked(count);
  if (!runs.empty()) endpoint.send(Channel::bulk, encode_segment_request(runs));
}

}  // namespace tickhall::detail
