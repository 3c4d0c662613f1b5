#include <tickhall/test_replay.hpp>

#include "storage/recorder.hpp"
#include "storage/recording_folder.hpp"
#include "replay/replay_output.hpp"
#include "test_server.hpp"

namespace tickhall {

TestReplay::TestReplay(const GameDefinition& game, const std::filesystem::path& recording)
    : rerun_(std::make_unique<detail::Rerun>(detail::value_or_throw(detail::Rerun::open(recording, {&game, 1})))) {}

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

struct TestRecorder::State {
  detail::RecorderSettings settings;
  /// Set on the worker's thread; read it after a drain.
  std::shared_ptr<std::string> problem = std::make_shared<std::string>();
  std::shared_ptr<detail::DiskWorker> worker;
  std::shared_ptr<detail::Recorder> recorder;
};

TestRecorder::TestRecorder(TestMatch& match, std::filesystem::path folder, std::chrono::seconds file_length)
    : state_(std::make_shared<State>()) {
  state_->settings = {.folder = std::move(folder), .file_length = file_length, .wait_for_disk = true};
  state_->worker =
      std::make_shared<detail::DiskWorker>([problem = state_->problem](auto severity, const std::string& line) {
        if (severity == detail::DiskWorker::Severity::problem) *problem = line;
      });
  server_of(match).on_start([state = state_](detail::Room& room) {
    state->recorder = detail::value_or_throw(detail::Recorder::create(state->settings, state->worker));
    room.add_observer(state->recorder);
  });
}

std::vector<std::filesystem::path> TestRecorder::files() {
  if (state_->recorder) state_->recorder->flush();
  state_->worker->drain();
  if (!state_->problem->empty()) throw UsageError(*state_->problem);
  return detail::list_recordings(state_->settings.folder);
}

}  // namespace tickhall
