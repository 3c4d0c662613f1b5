#include "codec/stream.hpp"

#include <algorithm>
#include <string>

#include "codec/block_codec.hpp"
#include "codec/event_codec.hpp"
#include "frame/frame_data.hpp"

namespace tickhall::detail {
namespace codec {
namespace {

/// The frames since the last keyframe, newest first. The oldest is the second baseline: at some distance it passes on
/// less rounding noise than the frame next to the first would.
class RecentFrames {
 public:
  bool empty() const { return !frames_.front(); }
  const FrameData& newest() const { return frames_.front().data(); }
  bool has(std::uint32_t block) const { return !empty() && block < newest().block_count; }
  void clear() { frames_.fill({}); }

  void push(Frame frame) {
    std::shift_right(frames_.begin(), frames_.end(), 1);
    frames_.front() = std::move(frame);
  }

  /// `tick` is later than the newest frame's. Where things are `turning`, the frame next to the first comes between.
  BlockBaselines baselines(std::uint32_t block, Tick tick, bool turning) const {
    if (!has(block)) return {};
    const FrameData& oldest = std::find_if(frames_.rbegin(), frames_.rend(), [](const Frame& frame) {
                                return static_cast<bool>(frame);
                              })->data();
    const auto ticks = [](Tick later, Tick earlier) { return static_cast<std::uint32_t>(later - earlier); };
    const auto in = [&](const FrameData& frame) { return frame.blocks()[block].get(); };
    const std::uint32_t age = ticks(tick, newest().tick);
    if (block >= oldest.block_count) return {.newer = in(newest())};
    if (!turning || !frames_[2] || block >= frames_[1].data().block_count)
      return BlockBaselines::of({age, ticks(newest().tick, oldest.tick)}, {in(newest()), in(oldest)});
    const FrameData& older = frames_[1].data();
    return BlockBaselines::of({age, ticks(newest().tick, older.tick), ticks(older.tick, oldest.tick)},
                              {in(newest()), in(older), in(oldest)});
  }

 private:
  std::array<Frame, 4> frames_;
};

}  // namespace
}  // namespace codec

struct StreamEncoder::State : codec::RecentFrames {
  codec::BitWriter out;
};

StreamEncoder::StreamEncoder() : state_(std::make_unique<State>()) {}
StreamEncoder::~StreamEncoder() = default;
StreamEncoder::StreamEncoder(StreamEncoder&& other) noexcept = default;
StreamEncoder& StreamEncoder::operator=(StreamEncoder&& other) noexcept = default;

ByteView StreamEncoder::encode(const Frame& frame, bool keyframe) {
  State& state = *state_;
  codec::BitWriter& out = state.out;
  if (keyframe || (!state.empty() && frame.tick() <= state.newest().tick)) state.clear();
  out.clear();
  out.put_flag(state.empty());
  out.put_natural(frame.tick().value - (state.empty() ? 0 : state.newest().tick.value + 1));
  out.put_natural(frame.data().block_count);
  for (std::uint32_t index = 0; index < frame.data().block_count; ++index) {
    const codec::Block& block = *frame.data().blocks()[index];
    if (state.has(index)) {
      const bool changed = state.newest().blocks()[index].get() != &block;
      out.put_flag(changed);
      if (!changed) continue;
      out.put_flag(block.turning);
    }
    write_block(out, frame.schema(), block, codec::Mask::all(), state.baselines(index, frame.tick(), block.turning),
                codec::Disclosure::everything);
  }
  out.put_natural(frame.data().event_count);
  for (const codec::Ref<codec::Record>& event : frame.data().events()) write_event(out, *event);
  state.push(frame);
  return out.bytes();
}

struct StreamDecoder::State : codec::RecentFrames {
  SharedSchema schema;
  std::size_t memory_limit = 0;
  StreamForm form = StreamForm::with_poses;
  codec::Pool pool;
  codec::BlockReader block_reader;
  codec::EventDecoder event_decoder;
  std::vector<codec::Ref<codec::Block>> blocks;
  std::vector<codec::Ref<codec::Record>> events;

  /// Fills `blocks` and `events`, and returns the tick.
  Tick read(codec::BitReader& in) {
    const codec::Decoding decoding{in, *schema, pool, memory_limit};
    if (in.take_flag()) {
      clear();
    } else if (empty()) {
      in.fail("it follows no keyframe");
    }
    const Tick tick = Tick{in.take_natural()} + (empty() ? 0 : std::int64_t{newest().tick.value} + 1);
    if (!empty() && tick <= newest().tick) in.fail("its tick is out of range");
    const std::uint32_t block_count = in.take_natural();
    if (block_count > codec::max_blocks) in.fail("it has too many entities");
    for (std::uint32_t index = 0; index < block_count && !in.failed(); ++index) {
      if (has(index) && !in.take_flag()) {
        blocks.push_back(newest().blocks()[index]);
        continue;
      }
      const bool turning = has(index) && form == StreamForm::with_poses && in.take_flag();
      blocks.push_back(block_reader.read(decoding, codec::Mask::all(), baselines(index, tick, turning)).block);
    }
    for (std::uint32_t left = in.take_natural(); left != 0 && !in.failed(); --left) {
      events.push_back(event_decoder.read(decoding));
    }
    if (in.remaining() >= 8) in.fail("it has bytes to spare");
    decoding.afford(std::span(blocks).size_bytes() + std::span(events).size_bytes());
    return tick;
  }
};

StreamDecoder::StreamDecoder(SharedSchema schema, std::size_t memory_limit, StreamForm form)
    : state_(std::make_unique<State>()) {
  state_->form = form;
  state_->schema = std::move(schema);
  state_->memory_limit = memory_limit;
}
StreamDecoder::~StreamDecoder() = default;
StreamDecoder::StreamDecoder(StreamDecoder&& other) noexcept = default;
StreamDecoder& StreamDecoder::operator=(StreamDecoder&& other) noexcept = default;

Result<Frame> StreamDecoder::decode(ByteView bytes) {
  State& state = *state_;
  codec::BitReader in(bytes);
  const Tick tick = state.read(in);
  if (in.failed()) {
    state.clear();
    state.blocks.clear();
    state.events.clear();
    return Error{std::string("a frame cannot be decoded: ") + in.cause()};
  }
  Frame frame(make_frame(state.pool, state.schema, tick, state.blocks, state.events));
  state.push(frame);
  return frame;
}

}  // namespace tickhall::detail
