// Encodes one recording, a whole chunk at a time, so that the file can be played at any moment.
#pragma once

#include <span>
#include <utility>

#include "codec/stream.hpp"
#include "recording/payloads.hpp"

namespace tickhall::detail {

class RecordingWriter {
 public:
  /// `checkpoint` is the world at `tick`, with which the first run must begin. `parcels` go into the file.
  static Result<RecordingWriter> create(const RecordingHeader& header, Tick tick, ByteView checkpoint,
                                        std::span<const SharedParcel> parcels = {});

  /// `frames` are those of the run's ticks, which follow the last run's.
  Status append(TickRun run, std::span<const Frame> frames);

  /// If the game failed, `failed_tick` holds the tick in which it did.
  Status close(std::string failure = {}, TickRun failed_tick = {});

  /// The bytes that follow those taken so far. A file plays once it has its first run.
  Bytes take() { return std::exchange(bytes_, {}); }
  /// Of all bytes, taken or not.
  std::uint64_t size() const { return packer_.offset(); }

 private:
  RecordingWriter() = default;
  Status write(ChunkKind kind, Tick first, Tick last, ByteView payload) {
    return packer_.pack(kind, first, last, payload, bytes_);
  }

  Bytes bytes_;
  ChunkPacker packer_{recording_version};
  StreamEncoder encoder_;
  KeyframeIndex index_;
  int ticks_between_keyframes_ = 0;
  Tick first_;
  Tick last_;
  Tick next_keyframe_;
};

}  // namespace tickhall::detail
