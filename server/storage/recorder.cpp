#include "storage/recorder.hpp"

#include <algorithm>

#include "base/catching.hpp"
#include "recording/recorded_parcels.hpp"
#include "recording/writer.hpp"
#include "room/room.hpp"
#include "storage/match_files.hpp"

namespace tickhall::detail {
namespace {

/// Waiting frames are weighed as their entities plus this, which bounds both their memory and their number.
constexpr std::uint64_t weight_of_a_tick = 2'000;
constexpr std::uint64_t bytes_per_weight = 4;
constexpr std::uint64_t heaviest_run = 1'000'000;
constexpr std::uint64_t heaviest_backlog = 12'000'000;
constexpr std::uint64_t heaviest_backlog_of_all_rooms = 60'000'000;
/// Each try costs a checkpoint, so after failures they come further apart.
constexpr int most_seconds_between_tries = 4;

/// What a recorder shares with its jobs, which may outlive it.
struct RecorderShare {
  /// One line when recording stops, and none for the tries that fail after it.
  void stop(const Log& log, const std::string& cause) {
    ++status.failures;
    if (!status.stopped.exchange(true))
      log.warning("recording has stopped and the match goes on", {{"room", room}, {"cause", cause}});
  }

  std::string room;
  RecorderStatus status;
  std::atomic<std::uint64_t> backlog = 0;
};

/// One file. Its methods run on the recordings' thread.
class RecordingFile {
 public:
  RecordingFile(Recordings& recordings, std::shared_ptr<RecorderShare> share, RecordingHeader header, Tick tick,
                Bytes checkpoint, std::vector<SharedParcel> parcels)
      : recordings_(recordings),
        share_(std::move(share)),
        header_(std::move(header)),
        tick_(tick),
        checkpoint_(std::move(checkpoint)),
        parcels_(std::move(parcels)) {}

  void append(TickRun run, std::span<const Frame> frames) {
    attempt([&] {
      Status status = writer_ ? Status() : begin();
      if (status) status = writer_->append(std::move(run), frames);
      return status ? write() : status;
    });
  }

  void close(std::string failure, TickRun failed_tick) {
    attempt([&] {
      const Status status = writer_->close(std::move(failure), std::move(failed_tick));
      return status ? write() : status;
    });
    end();
  }

  std::atomic<bool> broken = false;
  std::atomic<std::uint64_t> head_bytes = 0;  ///< Those before the first tick.
  std::atomic<std::uint64_t> bytes = 0;

 private:
  void attempt(const auto& action) {
    if (broken) return;
    const Status status = catching(action);
    if (status) return;
    end();
    share_->stop(recordings_.log(), status.error().message);
    broken = true;
  }

  Status begin() {
    header_.build = this_build();
    if (bytes_of_parcels(header_.catalogue) > max_parcel_bytes_in_recording) {
      if (Status kept = recordings_.keep(std::exchange(parcels_, {})); !kept) return kept;
    }
    Result<RecordingWriter> created = RecordingWriter::create(header_, tick_, std::exchange(checkpoint_, {}), parcels_);
    if (!created) return created.error();
    header_ = {.room = header_.room, .started = header_.started};
    head_bytes = writer_.emplace(*std::move(created)).size();
    return {};
  }

  Status write() {
    const Bytes chunks = writer_->take();
    if (path_.empty()) {
      const Result<std::filesystem::path> created = recordings_.create(header_, tick_, chunks);
      if (!created) return created.error();
      path_ = *created;
      share_->status.stopped = false;
      recordings_.log().info("recording to " + quote(path_.generic_string()));
    } else if (Status status = recordings_.append(path_, chunks); !status) {
      return status;
    }
    bytes += chunks.size();
    share_->status.bytes += chunks.size();
    return {};
  }

  void end() {
    if (!path_.empty()) recordings_.end(std::exchange(path_, {}));
    writer_.reset();
  }

  Recordings& recordings_;
  std::shared_ptr<RecorderShare> share_;
  RecordingHeader header_;
  Tick tick_;
  Bytes checkpoint_;
  std::vector<SharedParcel> parcels_;
  std::optional<RecordingWriter> writer_;
  std::filesystem::path path_;
};

class RoomRecorder final : public Recorder {
 public:
  RoomRecorder(Recordings& recordings, const RecorderSettings& settings)
      : recordings_(recordings), settings_(settings) {}
  ~RoomRecorder() override { finish(); }
  RoomRecorder(const RoomRecorder&) = delete;
  RoomRecorder& operator=(const RoomRecorder&) = delete;

  const RecorderStatus& status() const override { return share_->status; }

  void before_step(Room& room, TickInput& input) override {
    const Tick tick = room.simulation().tick();
    const std::int64_t second = room.simulation().settings().tick_rate;
    if (share_->room.empty()) share_->room = room.settings().name;
    if (settings_.wait_for_disk && is_behind()) recordings_.drain();

    if (file_ && file_->broken) {
      failed_tries_ = file_->bytes == 0 ? std::min(failed_tries_ + 1, most_seconds_between_tries) : 1;
      next_try_ = tick + failed_tries_ * second;
      finish();
    } else if (!paused_ && is_behind()) {
      finish();
      paused_ = true;
      share_->stop(recordings_.log(), "the disk is too slow");
    } else if (file_ && (tick - started_ >= settings_.file_length.count() * second || is_full())) {
      finish();
    }
    if (paused_ && share_->backlog == 0 && recordings_.backlog() <= heaviest_backlog_of_all_rooms / 2) paused_ = false;
    if (file_ || paused_ || tick < next_try_) return;
    start(room);
    input.events.push_back({OutsideEvent::Kind::rebuild});
  }

  void after_step(Room& room, const TickInput& input) override {
    if (!file_) return;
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

  void rest() override { recordings_.is_capped() ? finish() : flush(); }

  void flush() override {
    if (frames_.empty()) return;
    const std::size_t ticks = frames_.size();
    const std::size_t inputs = run_.inputs.size();
    const std::size_t digests = run_.digests.size();
    const std::uint64_t weight = std::exchange(weight_, 0);
    share_->backlog += weight;
    recordings_.post(weight, [file = file_, share = share_, weight, run = std::exchange(run_, {}),
                              frames = std::exchange(frames_, {})]() mutable {
      file->append(std::move(run), frames);
      share->backlog -= weight;
    });
    frames_.reserve(ticks);
    run_.entries.reserve(ticks);
    run_.inputs.reserve(inputs);
    run_.digests.reserve(digests);
  }

 private:
  bool is_behind() const {
    return share_->backlog > heaviest_backlog || recordings_.backlog() > heaviest_backlog_of_all_rooms;
  }

  /// However small its share of the cap, a file holds as much play as it spends on its start.
  bool is_full() const {
    const std::uint64_t bytes = file_->bytes;
    return bytes >= settings_.file_bytes || bytes > std::max(recordings_.share(), 2 * file_->head_bytes);
  }

  void start(Room& room) {
    Simulation& simulation = room.simulation();
    std::vector<SharedParcel> parcels;
    RecordingHeader header = describe_recording(simulation, room.settings().name, room.descriptor_bytes(),
                                                digests_.emplace(simulation.world()), parcels);
    started_ = simulation.tick();
    Bytes checkpoint = simulation.save();
    weight_ = std::min((header.assets.size() + checkpoint.size()) / bytes_per_weight, heaviest_run / 2);
    file_ = std::make_shared<RecordingFile>(recordings_, share_, std::move(header), started_, std::move(checkpoint),
                                            std::move(parcels));
    add(room, {});
  }

  void add(Room& room, const TickInput& input) {
    last_ = room.simulation().tick();
    if (frames_.empty()) run_.first = last_;
    run_.add(input, room.simulation().hash(), digests_->take());
    weight_ += frames_.emplace_back(room.frame()).entity_count() + weight_of_a_tick;
  }

  void finish(std::string failure = {}, TickRun failed_tick = {}) {
    if (!file_) return;
    flush();
    digests_.reset();
    recordings_.post(weight_of_a_tick, [file = std::exchange(file_, nullptr), failure = std::move(failure),
                                        failed_tick = std::move(failed_tick)] { file->close(failure, failed_tick); });
  }

  Recordings& recordings_;
  RecorderSettings settings_;
  std::shared_ptr<RecorderShare> share_ = std::make_shared<RecorderShare>();
  std::shared_ptr<RecordingFile> file_;  ///< None between files.
  std::optional<FieldDigests> digests_;
  bool paused_ = false;
  int failed_tries_ = 0;
  Tick next_try_;
  Tick started_;
  Tick last_;
  TickRun run_;
  std::vector<Frame> frames_;
  std::uint64_t weight_ = 0;
};

}  // namespace

std::shared_ptr<Recorder> Recorder::create(Recordings& recordings, const RecorderSettings& settings) {
  return std::make_shared<RoomRecorder>(recordings, settings);
}

}  // namespace tickhall::detail
