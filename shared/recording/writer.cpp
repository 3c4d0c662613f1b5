#include "recording/writer.hpp"

namespace tickhall::detail {

Result<RecordingWriter> RecordingWriter::create(const RecordingHeader& header, Tick tick, ByteView checkpoint,
                                                std::span<const SharedParcel> parcels) {
  // A seek decodes up to this much; a keyframe costs about as much as ten ordinary frames.
  constexpr int seconds_between_keyframes = 5;
  RecordingWriter writer;
  writer.ticks_between_keyframes_ = seconds_between_keyframes * header.tick_rate;
  writer.first_ = writer.last_ = writer.next_keyframe_ = tick;
  Status written = writer.write(ChunkKind::match, tick, tick, encode_match(header));
  if (written) written = writer.write(ChunkKind::checkpoint, tick, tick, checkpoint);
  for (const SharedParcel& parcel : parcels) {
    if (written) written = writer.write(ChunkKind::parcel, {}, {}, parcel->bytes);
  }
  if (!written) return written.error();
  return writer;
}

Status RecordingWriter::append(TickRun run, std::span<const Frame> frames) {
  invariant(!frames.empty() && frames.size() == run.entries.size(), "each recorded tick has a frame");
  const bool key = run.first >= next_keyframe_;
  if (key) {
    index_.add(run.first, packer_.offset());
    next_keyframe_ = run.first + ticks_between_keyframes_;
  }
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const ByteView encoded = encoder_.encode(frames[index], key && index == 0);
    run.frames.insert(run.frames.end(), encoded.begin(), encoded.end());
    run.entries[index].frame_end = static_cast<std::uint32_t>(run.frames.size());
  }
  last_ = run.last();
  return write(key ? ChunkKind::key_ticks : ChunkKind::ticks, run.first, last_, encode_ticks(run));
}

Status RecordingWriter::close(std::string failure, TickRun failed_tick) {
  Status written =
      write(ChunkKind::index, first_, last_, encode_end({index_, std::move(failure), std::move(failed_tick)}));
  if (written) written = write(ChunkKind::end, first_, last_, {});
  return written;
}

}  // namespace tickhall::detail
