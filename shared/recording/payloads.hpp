// What chunks hold, to and from the tables of schemas/recording.fbs. Decoding is safe on any aligned bytes.
#pragma once

#include <span>
#include <vector>

#include "recording/chunk_file.hpp"
#include "recording/contents.hpp"

namespace tickhall::detail {

Bytes encode_match(const RecordingHeader& header);

/// Reads a file's first chunk. `what` is "recording" or "save", for the error.
Result<RecordingHeader> read_match(ChunkFile& file, std::string_view what, std::uint32_t newest = recording_version);

/// Consecutive ticks, flat so that the tick thread fills it without allocating for each one.
struct TickRun {
  struct Entry {
    std::uint64_t hash = 0;
    std::uint32_t frame_end = 0;
    std::uint32_t input_end = 0;
  };
  struct Event {
    Tick tick;
    OutsideEvent event;
  };

  Tick first;
  std::vector<Entry> entries;
  Bytes frames;
  std::vector<SeatInput> inputs;
  std::vector<Event> events;
  Bytes digests;  ///< Equally many for each tick.

  Tick last() const { return first + (static_cast<std::int64_t>(entries.size()) - 1); }
  bool holds(Tick tick) const { return tick >= first && static_cast<std::size_t>(tick - first) < entries.size(); }

  /// Adds the next tick, as yet without its frame.
  void add(const TickInput& input, std::uint64_t hash, ByteView its_digests = {});
  ByteView frame(Tick tick) const;
  RecordedStep step(Tick tick) const;
};

Bytes encode_ticks(const TickRun& run);
Result<TickRun> decode_ticks(ByteView payload, const Chunk& chunk);

/// Where keyframes are. Past 4,096 of them it keeps every second one, so its size has a bound; a reader finds the
/// rest by walking the chunks' headers.
struct KeyframeIndex {
  struct Entry {
    Tick tick;
    std::uint64_t offset = 0;
  };

  std::vector<Entry> entries;
  std::uint32_t spacing = 1;
  std::uint64_t seen = 0;

  void add(Tick tick, std::uint64_t offset);

  /// Where to start looking for the last keyframe at or before `tick`.
  std::uint64_t search_from(Tick tick) const;
};

struct RecordingEnd {
  KeyframeIndex index;
  std::string failure;
  TickRun failed_tick;
};

Bytes encode_end(const RecordingEnd& end);
Result<RecordingEnd> decode_end(ByteView payload, const Chunk& chunk);

}  // namespace tickhall::detail
