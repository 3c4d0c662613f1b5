// Gets a room's parcels: from the cache where that has them, and else from the server, in order.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "connection/download_pace.hpp"
#include "net/endpoint.hpp"
#include "parcels/parcel_cache.hpp"
#include "protocol/segments.hpp"

namespace tickhall::detail {

class Download {
 public:
  /// `wanted` are places in the catalogue, no two with one hash. `cache` may be null.
  Download(Catalogue catalogue, std::span<const std::uint16_t> wanted, std::shared_ptr<ParcelCache> cache);

  Status receive(ByteView message, std::size_t payload, Instant arrival);
  /// Call it once a frame. It looks in the cache for a while, and asks the server for more.
  void advance(ClientEndpoint& endpoint);

  /// Those that have become whole since the last call, each checked against its hash.
  std::vector<SharedParcel> take() { return std::exchange(whole_, {}); }
  bool done() const { return unchecked_.empty() && partial_.empty(); }
  /// Of parcels that are not yet whole.
  std::uint64_t bytes_arrived() const { return bytes_arrived_; }

 private:
  using SegmentId = std::pair<std::uint16_t, std::uint32_t>;

  struct Partial {
    /// They grow with what has arrived, never with what the server announced.
    Bytes bytes;
    std::vector<bool> arrived;
    std::size_t missing = 0;
    std::uint32_t next = 0;  ///< The first that has never been asked for.
  };

  void look_in_cache(std::size_t payload);
  void give_up_on_late(Instant now);
  std::optional<SegmentId> next_to_ask(std::size_t payload);

  Catalogue catalogue_;
  std::shared_ptr<ParcelCache> cache_;
  std::deque<std::uint16_t> unchecked_;
  std::deque<std::uint16_t> unasked_;
  std::map<std::uint16_t, Partial> partial_;
  std::vector<SharedParcel> whole_;
  std::uint64_t bytes_arrived_ = 0;

  struct Asked {
    Instant time;
    /// Then an answer may be to the earlier request, and tells nothing of the delay.
    bool again = false;
  };
  DownloadPace pace_;
  std::map<SegmentId, Asked> in_flight_;
  std::deque<std::pair<Instant, SegmentId>> by_age_;
  std::set<SegmentId> lost_;
  std::optional<Instant> last_advance_;
};

}  // namespace tickhall::detail
