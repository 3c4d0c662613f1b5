#include "recording/reader.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "codec/stream.hpp"
#include "recording/payloads.hpp"
#include "schema/descriptor_codec.hpp"

namespace tickhall::detail {

class RecordingReader::State {
 public:
  State(ChunkFile opened, RecordingHeader its_header, SharedSchema its_schema)
      : header(std::move(its_header)),
        schema(std::move(its_schema)),
        file_(std::move(opened)),
        decoder_(schema, StreamDecoder::usual_limit, header.version < 3 ? StreamForm::plain : StreamForm::with_poses) {
    const Chunk start = file_.at(0).value_or(Chunk{});
    first = last = start.first;
    after_header_ = scanned_ = start.end();
    if (!read_closing_chunks(file_.size() - chunk_header_bytes)) scan();
  }

  void refresh() {
    if (!complete && file_.grew()) scan();
  }

  Result<Frame> frame(Tick tick) {
    if (tick < first || tick > last) return out_of_range(tick);
    if (const Status decoded = decode_to(tick); !decoded) {
      shown_ = {};
      return unreadable(tick, decoded.error());
    }
    return shown_;
  }

  Result<RecordedStep> step(Tick tick) {
    if (end.failed_tick.holds(tick)) return end.failed_tick.step(tick);
    if (tick < first || tick > last) return out_of_range(tick);
    if (const Status loaded = load(tick); !loaded) return unreadable(tick, loaded.error());
    return run_.step(tick);
  }

  Result<Bytes> checkpoint() {
    const std::optional<Chunk> chunk = file_.at(after_header_);
    Result<Bytes> bytes =
        chunk && chunk->kind == ChunkKind::checkpoint ? file_.payload(*chunk) : Error{"it is missing"};
    if (!bytes) return Error{"the starting checkpoint is damaged: " + bytes.error().message};
    return bytes;
  }

  const RecordingHeader header;
  const SharedSchema schema;
  Tick first;
  Tick last;
  bool complete = false;
  RecordingEnd end;

 private:
  Error out_of_range(Tick tick) const {
    return {
        fmt::format("tick {} is out of range: the recording has ticks {} to {}", tick.value, first.value, last.value)};
  }

  static Error unreadable(Tick tick, const Error& cause) {
    return {fmt::format("the recording is damaged at tick {}: {}", tick.value, cause.message)};
  }

  bool read_closing_chunks(std::uint64_t offset) {
    const std::optional<Chunk> closing = file_.at(offset);
    const std::optional<Chunk> index =
        closing && closing->kind == ChunkKind::end ? file_.at(closing->previous) : std::nullopt;
    if (!index || index->kind != ChunkKind::index || index->first != first) return false;
    const Result<Bytes> payload = file_.payload(*index);
    Result<RecordingEnd> decoded = payload ? decode_end(*payload, *index) : payload.error();
    if (!decoded) return false;
    end = *std::move(decoded);
    last = index->last;
    return complete = true;
  }

  /// Builds the index of a file that has none, from the chunks' headers.
  void scan() {
    while (const std::optional<Chunk> chunk = file_.next(scanned_)) {
      scanned_ = chunk->end();
      if (chunk->kind == ChunkKind::end) read_closing_chunks(chunk->offset);
      if (!chunk->has_ticks() || chunk->first < last) continue;
      if (chunk->kind == ChunkKind::key_ticks) end.index.add(chunk->first, chunk->offset);
      last = chunk->last;
    }
  }

  /// The last chunk that starts at or before `tick`, walking on from `offset`.
  std::optional<Chunk> find(std::uint64_t offset, Tick tick, bool keyframe) {
    std::optional<Chunk> found;
    for (auto chunk = file_.next(offset); chunk && chunk->first <= tick; chunk = file_.next(chunk->end())) {
      if (keyframe ? chunk->kind == ChunkKind::key_ticks : chunk->has_ticks()) found = chunk;
      if (chunk->has_ticks() && chunk->last >= tick) break;
    }
    return found;
  }

  Status load(Tick tick) {
    if (run_.holds(tick)) return {};
    const bool follows = !run_.entries.empty() && run_.last() + 1 == tick;
    const std::optional<Chunk> chunk = find(follows ? after_run_ : end.index.search_from(tick), tick, false);
    if (!chunk || chunk->last < tick) return Error{"its chunk is missing"};
    const Result<Bytes> payload = file_.payload(*chunk);
    Result<TickRun> run = payload ? decode_ticks(*payload, *chunk) : payload.error();
    if (!run) return run.error();
    run_ = *std::move(run);
    after_run_ = chunk->end();
    return {};
  }

  Status decode_to(Tick tick) {
    if (shown_ && shown_.tick() == tick) return {};
    Tick next = shown_ ? shown_.tick() + 1 : first;
    if (!shown_ || next != tick) {
      const std::optional<Chunk> key = find(end.index.search_from(tick), tick, true);
      if (!key) return Error{"its keyframe is missing"};
      if (!shown_ || next > tick || next < key->first) next = key->first;
    }
    for (;; ++next) {
      if (Status loaded = load(next); !loaded) return loaded;
      Result<Frame> decoded = decoder_.decode(run_.frame(next));
      if (!decoded) return decoded.error();
      if (decoded->tick() != next) return Error{"a frame is out of order"};
      shown_ = *std::move(decoded);
      if (next == tick) return {};
    }
  }

  ChunkFile file_;
  StreamDecoder decoder_;
  std::uint64_t after_header_ = 0;
  std::uint64_t scanned_ = 0;
  TickRun run_;
  std::uint64_t after_run_ = 0;
  Frame shown_;  ///< The last that the decoder gave.
};

Result<RecordingReader> RecordingReader::open(const std::filesystem::path& path) {
  Result<ChunkFile> file = ChunkFile::open(path);
  if (!file) return file.error();
  const auto refused = [&](const std::string& cause) {
    return Error{fmt::format("cannot play {}: {}", quote(path.generic_string()), cause)};
  };
  Result<RecordingHeader> header = read_match(*file, "recording");
  if (!header) return refused(header.error().message);
  if (header->descriptors.empty()) return refused("it is a save, not a recording: start a server with --state");
  Result<std::vector<Descriptor>> descriptors = decode_descriptors(header->descriptors);
  if (!descriptors) return refused(descriptors.error().message);
  auto state =
      std::make_unique<State>(*std::move(file), *std::move(header), FrameSchema::adopt(*std::move(descriptors)));
  if (state->end.index.entries.empty()) return refused("it ends before its first whole frame");
  return RecordingReader(std::move(state));
}

RecordingReader::RecordingReader(std::unique_ptr<State> state) : state_(std::move(state)) {}
RecordingReader::RecordingReader(RecordingReader&&) noexcept = default;
RecordingReader& RecordingReader::operator=(RecordingReader&&) noexcept = default;
RecordingReader::~RecordingReader() = default;

const RecordingHeader& RecordingReader::header() const { return state_->header; }
const SharedSchema& RecordingReader::schema() const { return state_->schema; }
Tick RecordingReader::first_tick() const { return state_->first; }
Tick RecordingReader::last_tick() const { return state_->last; }
bool RecordingReader::complete() const { return state_->complete; }
const std::string& RecordingReader::failure() const { return state_->end.failure; }
void RecordingReader::refresh() { state_->refresh(); }
Result<Frame> RecordingReader::frame(Tick tick) { return state_->frame(tick); }
Result<RecordedStep> RecordingReader::step(Tick tick) { return state_->step(tick); }
Result<Bytes> RecordingReader::checkpoint() { return state_->checkpoint(); }

}  // namespace tickhall::detail
