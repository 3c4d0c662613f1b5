// What recording costs: bytes, seeking, memory and the tick thread's time. The workload is swarm with 1,000 sprites.
#include <ctime>

#include <malloc.h>

#include <tickhall/test_replay.hpp>

#include "bench/support/report.hpp"
#include "games/swarm/swarm.hpp"
#include "recording/reader.hpp"
#include "storage/recorder.hpp"
#include "support/files.hpp"
#include "test_server.hpp"

namespace tickhall::bench {
namespace {

using namespace detail;

constexpr double sprites = 1000;

double heap_megabytes() { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd) / 1e6; }

void measure_file(Report& report, int minutes, const std::string& kick) {
  const std::string measure = "recording: " + std::to_string(minutes) + " min of swarm, kick=" + kick;
  if (!report.wants(measure)) return;
  const test::ScratchFolder folder;
  const int ticks = minutes * 3600;
  TestMatch match(swarm::definition, {.set = {{"kick", kick}}});
  TestRecorder recorder(match, folder.path(), std::chrono::hours(2));
  match.step(ticks);
  const Frame last = server_of(match).room().frame();
  match.stop_server();
  const std::filesystem::path file = recorder.files().at(0);
  const double bytes =
      report.add(measure, "file", "B/sprite/tick", {{static_cast<double>(file_size(file)) / sprites / ticks}});

  const double heap_before = heap_megabytes();
  RecordingReader reader = *RecordingReader::open(file);
  Samples seeks;
  Rng random{1};
  for (int seek = 0; seek < 200; ++seek) {
    const Tick tick{random.below(ticks)};
    seeks.values.push_back(nanoseconds([&] { check(reader.frame(tick)->tick() == tick, "a seek arrives"); }) / 1e6);
  }
  check(!first_difference(*reader.frame(last.tick()), last), "the last frame is the server's");
  report.add(measure, "seek", "ms", seeks);
  report.add(measure, "reader's heap", "MB", {{heap_megabytes() - heap_before}});
  if (minutes < 60) return;
  report.target("file size", "B/sprite/tick", bytes, Bound::at_most, 0.8);
  report.target("slowest of 200 seeks", "ms", *std::max_element(seeks.values.begin(), seeks.values.end()),
                Bound::at_most, 50);
}

double thread_microseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e6 + static_cast<double>(now.tv_nsec) / 1e3;
}

/// Times a room's step from the start of the simulation to the end of its snapshots, and a recorder's part apart.
struct TimedRecorder : RoomObserver {
  void before_step(Room& room, TickInput& input) override {
    const double start = thread_microseconds();
    recorder->before_step(room, input);
    stepping_since = thread_microseconds();
    recording += stepping_since - start;
  }
  void after_step(Room& room, const TickInput& input) override {
    const double start = thread_microseconds();
    stepping += start - stepping_since;
    recorder->after_step(room, input);
    recording += thread_microseconds() - start;
  }

  std::shared_ptr<Recorder> recorder;
  double stepping_since = 0;
  double stepping = 0;
  double recording = 0;
};

void measure_tick_cost(Report& report) {
  const std::string measure = "recording: tick thread, 64 clients";
  if (!report.wants(measure)) return;
  const test::ScratchFolder folder;
  Disk disk;
  Recordings recordings(disk, folder.path(), 0, Log([](const LogEntry&) {}));
  TestMatch match(swarm::definition);
  for (int index = 0; index < 64; ++index)
    match.connect("bot", {.predict = false, .mirror = false}).pad().left_stick(index % 2 == 0 ? 0.2F : -0.2F, 0.1F);
  const auto timed = std::make_shared<TimedRecorder>();
  timed->recorder = Recorder::create(recordings, {});
  server_of(match).room().add_observer(timed);
  match.step(120);
  check(match.world().count<Player>() == 64, "all have joined");
  constexpr int ticks = 120;
  Samples stepping;
  Samples recording;
  for (int run = 0; run < report.runs(); ++run) {
    timed->stepping = timed->recording = 0;
    match.step(ticks);
    stepping.values.push_back(timed->stepping / ticks);
    recording.values.push_back(timed->recording / ticks);
  }
  check(!timed->recorder->status().stopped && timed->recorder->status().bytes > 0, "it has recorded");
  const double without = report.add(measure, "step and snapshots", "us/tick", stepping);
  report.target("added by recording", "%", 100 * report.add(measure, "recording", "us/tick", recording) / without,
                Bound::at_most, 10);
}

}  // namespace
}  // namespace tickhall::bench

int main(int argc, char** argv) {
  using namespace tickhall::bench;
  Report report(argc, argv);
  measure_file(report, 5, "0");
  measure_file(report, 60, "0");
  measure_file(report, 5, "0.3125");
  measure_tick_cost(report);
  return report.finish();
}
