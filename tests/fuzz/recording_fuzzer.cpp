// Opens, seeks in and dumps a tampered recording.
#include "frame/world_json.hpp"
#include "fuzz/chunk_fuzzing.hpp"
#include "recording/reader.hpp"
#include "replay/replay_output.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tickhall;
  static const test::ChunkMutator mutator("tests/golden/recording-1.tickhall");
  static const test::ScratchFolder folder;
  FuzzedDataProvider input(data, size);
  mutator.write(input, folder / "file");
  Result<detail::RecordingReader> reader = detail::RecordingReader::open(folder / "file");
  if (!reader) return 0;
  detail::info_json(*reader, 0);
  static_cast<void>(reader->checkpoint());
  for (const Tick tick : {reader->last_tick(), reader->first_tick() + input.ConsumeIntegral<std::uint8_t>()}) {
    static_cast<void>(reader->step(tick + 1));
    const Result<detail::Frame> frame = reader->frame(tick);
    if (!frame) continue;
    detail::invariant(frame->tick() == tick, "a frame is of the tick asked for");
    detail::world_json(*frame);
  }
  return 0;
}
