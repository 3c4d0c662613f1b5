// Many rooms, saved and recorded through a disk that hangs, fills up, fails, throws and vanishes in a seeded order.
// They are stepped on the test's own thread, so one that waited for the disk would hang the test.
#include <gtest/gtest.h>

#include "games/swarm/swarm.hpp"
#include "hall/room_factory.hpp"
#include "net/batch.hpp"
#include "recording/reader.hpp"
#include "recording/save_file.hpp"
#include "support/faulty_disk.hpp"
#include "support/heap.hpp"
#include "support/process.hpp"

namespace tickhall::detail {
namespace {

namespace fs = std::filesystem;

class DiskSoak : public testing::TestWithParam<int> {
 protected:
  static constexpr std::uint64_t cap = 2'000'000;

  DiskSoak() {
    for (int index = 0; index < 24; ++index) {
      const HostedRoomSettings room{.name = "room-" + std::to_string(index),
                                    .game = "swarm",
                                    .options = {{"entities", "4"}},
                                    .seed = random.below(1000),
                                    .tick_rate = 30};
      CrashScene scene;
      rooms.push_back(*factory.open(room, RoomOrigin::config, outbox, scene));
    }
  }
  ~DiskSoak() override { disk.set({}); }

  void play(int ticks) {
    for (int left = ticks; left > 0; --left) {
      for (const auto& room : rooms) ASSERT_TRUE(room->room().step({}));
      if (left % 10 == 0) factory.tidy(Clock::now() + std::chrono::hours(1));
      if (random.chance(0.05F)) rooms[random.below(rooms.size())]->rest();
    }
    played = played + ticks;
  }

  void play_on_a_hanging_disk() {
    disk.set({.hangs_on = ""});
    play(1400);
    const std::size_t level = test::allocated_bytes();
    play(700);
    EXPECT_LT(test::allocated_bytes(), level + level / 50) << "memory levels off";
  }

  void play_through(const test::DiskFaults& faults) {
    disk.set(faults);
    for (int part = 0; part < 3; ++part) {
      play(20);
      if (!faults.hangs_on) settle();
    }
  }

  /// Lets the disk have its turn. One that vanishes at the same moment may leave files behind.
  void settle() { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }
  void vanish(std::string_view name) {
    // MinGW's remove_all never ends if a folder is being read.
    std::error_code code;
    std::vector<fs::path> paths{folder / name};
    for (fs::recursive_directory_iterator entry(paths[0], code), end; !code && entry != end; entry.increment(code))
      paths.push_back(entry->path());
    for (; !paths.empty(); paths.pop_back()) fs::remove(paths.back(), code);
  }

  void expect_every_file_to_open() {
    std::uint64_t recorded = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.path())) {
      SCOPED_TRACE(entry.path());
      if (entry.is_directory()) continue;
      if (entry.path().extension() == ".save") {
        ChunkFile file = *ChunkFile::open(entry.path());
        const Result<SaveFile> save = read_save(file);
        ASSERT_TRUE(save) << save.error().message;
        EXPECT_TRUE(save->tick == played || entry.path().stem().extension() == ".previous");
        continue;
      }
      Result<RecordingReader> reader = RecordingReader::open(entry.path());
      ASSERT_TRUE(reader) << reader.error().message;
      EXPECT_TRUE(reader->frame(reader->last_tick()));
      recorded += entry.file_size();
    }
    EXPECT_LE(recorded, cap);
  }

  Rng random{static_cast<std::uint64_t>(GetParam())};
  test::ScratchFolder folder;
  test::FaultyDisk disk{static_cast<std::uint64_t>(GetParam())};
  Settings settings{.workers = 1,
                    .record = folder / "recordings",
                    .record_cap = cap / 1'000'000,
                    .record_seconds = 20,
                    .state = folder / "state",
                    .save_seconds = 1};
  RoomFactory factory{settings, {&swarm::definition, 1}, disk, Log([](const LogEntry&) {})};
  Outbox outbox;
  std::vector<std::unique_ptr<OpenRoom>> rooms;
  Tick played;
};

TEST_P(DiskSoak, EveryRoomTicksOnMemoryLevelsOffAndEachFileOpens) {
  const std::uint32_t long_hang = random.below(10);
  for (std::uint32_t phase = 0; phase < 10; ++phase) {
    if (phase == long_hang) play_on_a_hanging_disk();
    if (random.chance(0.3F)) vanish(random.chance(0.5F) ? "state" : "recordings");
    const std::array<test::DiskFaults, 6> kinds{{{},
                                                 {.hangs_on = "room-" + std::to_string(random.below(10))},
                                                 {.sync_time = std::chrono::milliseconds(1)},
                                                 {.full = true},
                                                 {.failures = random.between(0.02F, 1)},
                                                 {.throws = random.between(0.02F, 1)}}};
    play_through(kinds[random.below(kinds.size())]);
  }

  disk.set({});
  const auto is_well = [](const auto& room) {
    const StorageStatus status = room->storage();
    return status.recording == RecordingState::on && !status.save_failing;
  };
  ASSERT_TRUE(test::eventually([&] {
    play(30);
    // These ticks come far faster than real ones, and could keep a good disk behind for ever.
    return factory.finish_writing(Clock::now() + test::patience) && std::ranges::all_of(rooms, is_well);
  }));
  factory.hurry();
  for (const auto& room : rooms) {
    EXPECT_EQ(room->room().status().tick, played);
    room->room().shut_down(EndReason::restarting);
  }
  const Status finished = factory.finish_writing(Clock::now() + test::patience);
  ASSERT_TRUE(finished) << finished.error().message;
  for (const auto& room : rooms)
    EXPECT_TRUE(fs::exists(folder / "state/saves" / (room->room().settings().name + ".save")));
  expect_every_file_to_open();
}

INSTANTIATE_TEST_SUITE_P(Seeds, DiskSoak, testing::Range(1, TICKHALL_SANITIZED ? 5 : 101));

}  // namespace
}  // namespace tickhall::detail
