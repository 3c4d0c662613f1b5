#include "storage/recorder.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "recording/writer.hpp"
#include "storage/match_files.hpp"
#include "storage/recording_folder.hpp"
#include "room/room.hpp"

namespace tickhall::detail {
namespace {

/// Waiting frames are weighed as their entities plus this, which bounds both their memory and their number.
constexpr std::uint64_t weight_of_a_tick = 2'000;
constexpr std::uint64_t heaviest_run = 1'000'000;
constexpr std::uint64_t heaviest_backlog = 12'000'000;

/// The half of a recorder that lives on the worker's thread.
class RecordingFiles {
 public:
  RecordingFiles(RecorderSettings settings, DiskWorker& worker) : settings_(std::move(settings)), worker_(worker) {}

  void start(RecordingHeader header, Tick tick, ByteView checkpoint) {
    if (status.failed) return;
    header.build = this_build();
    name_.emplace(settings_.folder, header, tick);
    prune();
    Result<RecordingWriter> created = RecordingWriter::create(name_->path(), header, tick, checkpoint);
    if (!created) return stop(created.error());
    writer_.emplace(*std::move(created));
    ++status.files;
    file_bytes = 0;
    worker_.log(DiskWorker::Severity::note, "recording to " + quote(name_->path().generic_string()));
  }

  void append(TickRun run, std::span<const Frame> frames) {
    if (writer_) account(writer_->append(std::move(run), frames));
  }

  void close(std::string failure, TickRun failed_tick) {
    if (writer_) account(writer_->close(std::move(failure), std::move(failed_tick)));
    if (writer_) prune();
    writer_.reset();
    name_.reset();
  }

  RecorderStatus status;
  std::atomic<std::uint64_t> file_bytes = 0;
  std::atomic<std::uint64_t> backlog = 0;

 private:
  void account(const Status& written) {
    if (!written) return stop(written.error());
    status.bytes += writer_->size() - file_bytes.exchange(writer_->size());
    if (status.bytes - pruned_at_ > headroom() / 2) prune();
  }

  /// Pruning leaves this much of the cap free, so that it need not run for each chunk.
  std::uint64_t headroom() const { return settings_.folder_bytes / 16; }

  void prune() {
    pruned_at_ = status.bytes;
    if (settings_.folder_bytes == 0) return;
    for (const std::filesystem::path& path : prune_recordings(settings_.folder, settings_.folder_bytes - headroom())) {
      worker_.log(DiskWorker::Severity::note,
                  fmt::format("removed {} to stay under the limit for recordings", quote(path.generic_string())));
    }
  }

  void stop(const Error& cause) {
    worker_.log(DiskWorker::Severity::problem, "recording has stopped and the match goes on: " + cause.message);
    status.failed = true;
    writer_.reset();
    name_.reset();
  }

  RecorderSettings settings_;
  DiskWorker& worker_;
  std::optional<OpenRecording> name_;
  std::optional<RecordingWriter> writer_;
  std::uint64_t pruned_at_ = 0;
};

class RoomRecorder final : public Recorder {
 public:
  RoomRecorder(RecorderSettings settings, std::shared_ptr<DiskWorker> worker)
      : settings_(std::move(settings)),
        worker_(std::move(worker)),
        files_(std::make_shared<RecordingFiles>(settings_, *worker_)) {
    // Whole files are pruned, so each must be a small part of the cap.
    if (settings_.folder_bytes != 0) settings_.file_bytes = std::min(settings_.file_bytes, settings_.folder_bytes / 4);
  }
  ~RoomRecorder() override { finish(); }

  const RecorderStatus& status() const override { return files_->status; }

  void before_step(Room& room, TickInput& input) override {
    const Simulation& simulation = room.simulation();
    if (files_->backlog > heaviest_backlog) catch_up();
    const bool too_long =
        simulation.tick() - started_ >= settings_.file_length.count() * simulation.settings().tick_rate;
    const bool too_large = files_->status.files == files_started_ && files_->file_bytes >= settings_.file_bytes;
    if (too_long || too_large || files_->status.failed) finish();
    if (recording_ || files_->status.failed || (behind_ && files_->backlog != 0)) return;
    start(room);
    input.events.push_back({OutsideEvent::Kind::rebuild});
  }

  void after_step(Room& room, const TickInput& input) override {
    if (!recording_) return;
    add(room, input);
    // Half a second, so that a crash loses less than one.
    if (std::ssize(frames_) * 2 >= room.simulation().settings().tick_rate || weight_ >= heaviest_run) flush();
  }

  void on_failure(Room& /*room*/, const TickInput& input, std::string_view cause) override {
    TickRun failed_tick{.first = last_ + 1};
    failed_tick.add(input, 0);
    finish(std::string(cause.empty() ? "unknown cause" : cause), std::move(failed_tick));
  }

  void on_shut_down(Room& /*room*/) override { finish(); }

  void flush() override {
    if (frames_.empty()) return;
    const std::size_t ticks = frames_.size();
    const std::size_t inputs = run_.inputs.size();
    files_->backlog += weight_;
    worker_->post([files = files_, run = std::exchange(run_, {}), frames = std::exchange(frames_, {}),
                   weight = std::exchange(weight_, 0)]() mutable {
      files->append(std::move(run), frames);
      files->backlog -= weight;
    });
    frames_.reserve(ticks);
    run_.entries.reserve(ticks);
    run_.inputs.reserve(inputs);
  }

 private:
  void start(Room& room) {
    Simulation& simulation = room.simulation();
    RecordingHeader header = describe_match(simulation, room.settings().name);
    header.descriptors.assign(room.descriptor_bytes().begin(), room.descriptor_bytes().end());
    header.assets.assign(room.asset_bytes().begin(), room.asset_bytes().end());
    started_ = simulation.tick();
    worker_->post([files = files_, header = std::move(header), tick = started_,
                   checkpoint = simulation.save()]() mutable { files->start(std::move(header), tick, checkpoint); });
    ++files_started_;
    recording_ = true;
    behind_ = false;
    add(room, {});
  }

  void add(Room& room, const TickInput& input) {
    last_ = room.simulation().tick();
    if (frames_.empty()) run_.first = last_;
    run_.add(input, room.simulation().hash());
    weight_ += frames_.emplace_back(room.frame()).entity_count() + weight_of_a_tick;
  }

  void catch_up() {
    if (settings_.wait_for_disk) return worker_->drain();
    if (recording_)
      worker_->log(DiskWorker::Severity::problem,
                   "the disk is too slow for the recording, which pauses until it has caught up");
    finish();
    behind_ = true;
  }

  void finish(std::string failure = {}, TickRun failed_tick = {}) {
    if (!std::exchange(recording_, false)) return;
    flush();
    worker_->post([files = files_, failure = std::move(failure), failed_tick = std::move(failed_tick)] {
      files->close(failure, failed_tick);
    });
  }

  RecorderSettings settings_;
  std::shared_ptr<DiskWorker> worker_;
  std::shared_ptr<RecordingFiles> files_;
  bool recording_ = false;
  bool behind_ = false;
  std::uint64_t files_started_ = 0;
  Tick started_;
  Tick last_;
  TickRun run_;
  std::vector<Frame> frames_;
  std::uint64_t weight_ = 0;
};

}  // namespace

Result<std::shared_ptr<Recorder>> Recorder::create(RecorderSettings settings, std::shared_ptr<DiskWorker> worker) {
  if (const Status ready = prepare_folder(settings.folder); !ready) return ready.error();
  return std::shared_ptr<Recorder>(std::make_shared<RoomRecorder>(std::move(settings), std::move(worker)));
}

}  // namespace tickhall::detail
