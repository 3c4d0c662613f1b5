// Which messages a client has applied, as it keeps track of them and as it tells the server.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "codec/bits.hpp"

namespace tickhall::detail::codec {

/// A message's number without the wrapping.
using Sequence = std::int64_t;

constexpr Sequence unwrap_near(std::uint32_t wrapped, Sequence near) {
  return near + static_cast<std::int32_t>(wrapped - static_cast<std::uint32_t>(near));
}

struct SequenceRange {
  Sequence first = 0;
  Sequence last = 0;
};

struct Acknowledgement {
  static constexpr std::size_t max_ranges = 32;

  std::array<SequenceRange, max_ranges> ranges;  ///< Newest first.
  std::size_t range_count = 0;
  /// A message whose baseline the client no longer had. The server then starts again without baselines.
  std::optional<Sequence> undecodable;
};

/// Empty if the bytes are malformed.
std::optional<Acknowledgement> read_acknowledgement(ByteView bytes, Sequence newest_sent);

class ReceivedMessages {
 public:
  /// 0 before the first.
  Sequence newest() const { return ranges_.empty() ? 0 : ranges_.back().last; }
  std::uint64_t count() const { return count_; }

  /// False for one that has been added, or is too old to tell.
  bool is_new(Sequence sequence) const;
  void add(Sequence sequence);
  void note_undecodable(Sequence sequence) { undecodable_ = sequence; }

  /// At most `max_bytes`, or nothing if there is nothing to tell.
  void write(BitWriter& out, std::size_t max_bytes) const;

 private:
  std::vector<SequenceRange> ranges_;  ///< Oldest first, with gaps between them.
  Sequence floor_ = 1;
  Sequence undecodable_ = 0;
  std::uint64_t count_ = 0;
};

}  // namespace tickhall::detail::codec
