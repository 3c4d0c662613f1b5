#include <algorithm>

#include <tickhall/test_replay.hpp>

#include "faults/examiner.hpp"
#include "replay/replay_output.hpp"
#include "storage/match_files.hpp"
#include "storage/recorder.hpp"
#include "test_server.hpp"

namespace tickhall {

TestReplay::TestReplay(const GameDefinition& game, const std::filesystem::path& recording)
    : recording_(recording),
      rerun_(std::make_unique<detail::Rerun>(detail::value_or_throw(detail::Rerun::open(recording, {&game, 1})))) {}

TestReplay::~TestReplay() = default;

World& TestReplay::world() { return rerun_->simulation().world(); }
Tick TestReplay::tick() const { return rerun_->tick(); }
Tick TestReplay::last_tick() const { return rerun_->final_tick(); }

void TestReplay::run_to(Tick tick) {
  if (tick < rerun_->tick())
    throw UsageError("a TestReplay only runs forwards, and is at tick " + std::to_string(rerun_->tick().value));
  while (rerun_->tick() < tick) rerun_->simulation().step(detail::value_or_throw(rerun_->next()).input);
}

std::string TestReplay::difference() {
  const detail::Verdict verdict = detail::value_or_throw(detail::verify(*rerun_));
  return verdict.same() ? "" : detail::verdict_text(rerun_->recording(), verdict);
}

std::string TestReplay::first_fault() const {
  using detail::Fault;
  using detail::OutsideEvent;
  using detail::Rerun;
  Rerun own = detail::value_or_throw(
      Rerun::open(recording_, {&rerun_->simulation().definition(), 1}, Rerun::SetUp::as_it_is_now));
  detail::Examiner examiner(own.simulation(), std::vector<detail::Trend>());
  while (own.tick() < own.final_tick()) {
    const detail::TickInput input = detail::value_or_throw(own.next()).input;
    if (std::ranges::count(input.events, OutsideEvent::Kind::rebuild, &OutsideEvent::kind) != 0)
      examiner.add_twin(own.tick() == own.recording().first_tick() ? Fault::Kind::rerun : Fault::Kind::resume);
    if (const std::optional<Fault> fault = examiner.step(input)) return fault->headline() + " (" + fault->place() + ")";
  }
  return "";
}

struct TestRecorder::State {
  explicit State(std::filesystem::path path) : folder(std::move(path)) {}
  ~State() {
    recorder.reset();
    recordings.drain();
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  void note(const detail::LogEntry& entry) {
    if (entry.level < detail::LogLevel::warning) return;
    problem = entry.message;
    for (const detail::LogField& field : entry.fields) problem += ": " + field.value;
  }

  std::filesystem::path folder;
  std::string problem;  ///< Set on the recordings' thread; read it after a drain.
  detail::Disk disk;
  detail::Recordings recordings{disk, folder, 0, detail::Log([this](const detail::LogEntry& entry) { note(entry); })};
  std::shared_ptr<detail::Recorder> recorder;
};

TestRecorder::TestRecorder(TestMatch& match, std::filesystem::path folder, std::chrono::seconds file_length)
    : state_(std::make_shared<State>(std::move(folder))) {
  if (const Status ready = detail::prepare_folder(state_->folder); !ready) throw UsageError(ready.error().message);
  server_of(match).on_start([state = state_, file_length](detail::Room& room) {
    state->recorder = detail::Recorder::create(state->recordings, {.file_length = file_length, .wait_for_disk = true});
    room.add_observer(state->recorder);
  });
}

std::vector<std::filesystem::path> TestRecorder::files() {
  if (state_->recorder) state_->recorder->flush();
  state_->recordings.drain();
  if (!state_->problem.empty()) throw UsageError(state_->problem);
  return detail::list_recordings(state_->folder);
}

}  // namespace tickhall
