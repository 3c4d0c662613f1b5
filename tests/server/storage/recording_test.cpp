#include <algorithm>
#include <deque>

#include <gmock/gmock.h>

#include <tickhall/test_replay.hpp>

#include "base/files.hpp"
#include "frame/world_json.hpp"
#include "games/balls/balls.hpp"
#include "games/swarm/swarm.hpp"
#include "recording/payloads.hpp"
#include "recording/reader.hpp"
#include "storage/recorder.hpp"
#include "support/faulty_disk.hpp"
#include "support/files.hpp"
#include "support/kept_log.hpp"
#include "test_server.hpp"

namespace tickhall::detail {
namespace {

namespace fs = std::filesystem;

class Recording : public testing::Test {
 protected:
  /// Steps, and keeps what each tick looked like.
  void play(int ticks) {
    for (int left = ticks; left > 0; --left) {
      match.step();
      frames[match.tick()] = server_of(match).room().frame();
    }
  }

  std::shared_ptr<Recorder> record_with(std::uint64_t cap = 0) {
    recordings.emplace(disk, folder.path(), cap, kept.log);
    return record(match);
  }

  std::shared_ptr<Recorder> record(TestMatch& other) {
    std::shared_ptr<Recorder> recorder = Recorder::create(*recordings, {});
    server_of(other).room().add_observer(recorder);
    return recorder;
  }

  /// The disk keeps up.
  void play_slowly(int ticks) {
    for (int left = ticks; left > 0; --left) {
      match.step();
      recordings->drain();
    }
  }

  std::uint64_t folder_bytes() const {
    std::uint64_t bytes = 0;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.path())) bytes += entry.file_size();
    return bytes;
  }

  /// How many of some ticks play. None may have a wrong value.
  int playable(const Bytes& file, std::initializer_list<std::uint32_t> ticks) {
    Result<RecordingReader> reader = RecordingReader::open(folder.write("damaged", text_of(file)));
    if (!reader) {
      EXPECT_TRUE(reader.error().message.starts_with("cannot play"));
      return 0;
    }
    int count = 0;
    for (const std::uint32_t tick : ticks) {
      const Result<Frame> frame = reader->frame({tick});
      EXPECT_FALSE(frame ? first_difference(*frame, frames.at({tick})).has_value() : frame.error().message.empty());
      count += frame ? 1 : 0;
    }
    return count;
  }

  test::ScratchFolder folder;
  test::FaultyDisk disk;
  test::KeptLog kept;
  std::optional<Recordings> recordings;
  TestMatch match{swarm::definition, {.set = {{"entities", "3"}}, .tick_rate = 4}};
  std::map<Tick, Frame> frames;
};

TEST_F(Recording, AnyTickPlaysInAnyOrder) {
  TestRecorder recorder(match, folder.path());
  play(300);
  match.stop_server();
  RecordingReader reader = *RecordingReader::open(recorder.files().at(0));
  EXPECT_TRUE(reader.complete());
  EXPECT_EQ(reader.last_tick(), Tick{300});
  EXPECT_EQ(reader.header().options.at("entities"), "3");
  Rng random{1};
  for (int seek = 0; seek < 200; ++seek) {
    const Tick tick{2 + random.below(298)};
    for (const Tick near : {tick, tick + 1, tick - 1})
      ASSERT_EQ(world_json(*reader.frame(near)), world_json(frames.at(near)));
  }
  EXPECT_EQ(reader.frame(Tick{301}).error().message, "tick 301 is out of range: the recording has ticks 0 to 300");
}

TEST_F(Recording, AFileThatIsBeingWrittenPlaysAndGrows) {
  TestRecorder recorder(match, folder.path());
  play(10);
  RecordingReader reader = *RecordingReader::open(recorder.files().at(0));
  EXPECT_FALSE(reader.complete());
  play(50);
  recorder.files();
  reader.refresh();
  EXPECT_EQ(world_json(*reader.frame(Tick{60})), world_json(frames.at(Tick{60})));
  match.stop_server();
  recorder.files();
  reader.refresh();
  EXPECT_TRUE(reader.complete());
}

TEST_F(Recording, AFileCutOrFlippedAtAnyBytePlaysWhatIsIntact) {
  TestRecorder recorder(match, folder.path());
  play(24);
  match.stop_server();
  const Bytes whole = *read_file(recorder.files().at(0), 1 << 20);
  const std::uint64_t header_end = ChunkFile::open(recorder.files().at(0))->at(0)->end();
  const std::uint64_t checkpoint_end = ChunkFile::open(recorder.files().at(0))->at(header_end)->end();
  int before = 0;
  // Every byte of the ticks, the index and the chunks' headers; every 41st of the two long payloads at the start.
  const auto in_long_payload = [&](std::size_t at) {
    return at > chunk_header_bytes && at + 50 < checkpoint_end && (at + 50 < header_end || at > header_end + 50);
  };
  for (std::size_t at = 0; at < whole.size(); at += in_long_payload(at) ? 41 : 1) {
    SCOPED_TRACE(at);
    const int cut = playable({whole.begin(), whole.begin() + static_cast<long>(at)}, {3, 24});
    ASSERT_GE(cut, std::exchange(before, cut));
    Bytes flipped = whole;
    flipped[at] ^= 1U << at % 8;
    // The two ticks have different keyframes, so past the header one fault spoils at most one of them.
    ASSERT_GE(playable(flipped, {3, 24}), at < header_end ? 0 : 1);
  }
  EXPECT_EQ(before, 2);
}

TEST_F(Recording, TheCapRemovesTheOldestAndOnlyTheServersOwn) {
  constexpr std::uint64_t cap = 100'000;
  const fs::path foreign = folder.write("20000101-000000-main-0000000000.tickhall", std::string(2 * cap, 'x'));
  record_with(cap);
  play(4);
  recordings->drain();
  const fs::path first = list_recordings(folder.path()).at(1);
  fs::copy_file(first, folder / "0-keep.tickhall");
  for (int round = 0; round < 250; ++round) {
    match.step(8);
    recordings->drain();
  }
  std::uint64_t bytes = 0;
  for (const fs::path& file : list_recordings(folder.path()))
    bytes += file != foreign && file.filename() != "0-keep.tickhall" ? fs::file_size(file) : 0;
  EXPECT_LE(bytes, cap);
  EXPECT_GT(bytes, cap / 2);
  EXPECT_FALSE(fs::exists(first));
  EXPECT_TRUE(fs::exists(foreign) && fs::exists(folder / "0-keep.tickhall"));
}

TEST_F(Recording, TheCapHoldsAtEveryMomentForManyRooms) {
  constexpr std::uint64_t cap = 1'000'000;
  recordings.emplace(disk, folder.path(), cap, kept.log);
  std::deque<TestMatch> rooms;
  for (int room = 0; room < 30; ++room)
    record(rooms.emplace_back(swarm::definition, MatchOptions{.set = {{"entities", "100"}}, .tick_rate = 4}));
  for (int round = 0; round < 120; ++round) {
    for (TestMatch& room : rooms) room.step(2);
    recordings->drain();
    ASSERT_LE(folder_bytes(), cap);
  }
  EXPECT_THAT(kept.text(), testing::HasSubstr("removed"));
  EXPECT_EQ(kept.problems(), "");
}

TEST_F(Recording, WhatEndedFirstGoesFirstAndTheFolderIsReadOnce) {
  const Bytes start = *read_file(test::source_path("tests/golden/recording-1.tickhall"), 1 << 20);
  const fs::path long_match = folder.write("20000101-000000-long-0000000000.tickhall", text_of(start));
  const fs::path brief_match = folder.write("20000101-000001-brief-0000000000.tickhall", text_of(start));
  fs::last_write_time(brief_match, fs::last_write_time(long_match) - std::chrono::hours(1));
  recordings.emplace(disk, folder.path(), 3 * start.size(), kept.log);
  const auto begin = [&](const std::string& room) { return *recordings->create({.room = room}, {}, start); };

  const fs::path first = begin("first");
  const fs::path second = begin("second");
  EXPECT_TRUE(fs::exists(long_match) && !fs::exists(brief_match));
  recordings->end(second);
  recordings->end(first);
  begin("third");
  begin("fourth");
  EXPECT_TRUE(fs::exists(first) && !fs::exists(second) && !fs::exists(long_match));
  EXPECT_EQ(disk.calls("list"), 1);
}

TEST_F(Recording, OneThatCannotFitTheCapRemovesNothingAndSaysSo) {
  const std::shared_ptr<Recorder> recorder = record_with(100);
  play_slowly(4);
  EXPECT_TRUE(recorder->status().stopped);
  EXPECT_THAT(kept.problems(), testing::HasSubstr("--record-cap"));
  EXPECT_EQ(disk.calls("remove") + folder_bytes(), 0U);
}

TEST_F(Recording, ANewFileStartsAfterAnyTroubleWithTheDisk) {
  const std::shared_ptr<Recorder> recorder = record_with();
  std::size_t files = 1;
  for (const test::DiskFaults& faults : {test::DiskFaults{.full = true}, {.failures = 1}, {.throws = 1}}) {
    play_slowly(20);
    disk.set(faults);
    play_slowly(40);
    EXPECT_TRUE(recorder->status().stopped);
    disk.set({});
    play_slowly(24);
    EXPECT_FALSE(recorder->status().stopped);
    EXPECT_EQ(list_recordings(folder.path()).size(), ++files);
  }
  EXPECT_THAT(kept.problems(), testing::StartsWith("recording has stopped and the match goes on main cannot write"));
  EXPECT_EQ(std::ranges::count(kept.problems(), '\n'), 3);
  for (const fs::path& file : list_recordings(folder.path()))
    EXPECT_EQ(TestReplay(swarm::definition, file).difference(), "");
}

TEST_F(Recording, OneThatVanishesIsReportedAndStartsAgain) {
  const std::shared_ptr<Recorder> recorder = record_with();
  play_slowly(8);
  fs::remove_all(folder.path());
  play_slowly(16);
  EXPECT_EQ(recorder->status().failures, 1U);
  EXPECT_THAT(kept.problems(), testing::HasSubstr("recording has stopped"));
  EXPECT_EQ(list_recordings(folder.path()).size(), 1U);
}

TEST(KeyframeIndex, StaysBoundedAndStillFindsAnEarlierKeyframe) {
  KeyframeIndex index;
  for (std::uint32_t key = 0; key < 100'000; ++key) index.add({key * 300}, key);
  EXPECT_LE(index.entries.size(), 4096U);
  EXPECT_EQ(index.search_from({77'777 * 300}), 77'760U);
}

TEST(Golden, RecordingsOfFormatsOneAndThreePlayWhole) {
  // Those of runway have rotations, events, spawns and several keyframes.
  for (const std::string name :
       {"tests/golden/recording-1", "tests/golden/recording-1-runway", "tests/golden/recording-3"}) {
    RecordingReader reader = *RecordingReader::open(test::source_path(name + ".tickhall"));
    for (Tick tick = reader.first_tick(); tick <= reader.last_tick(); ++tick)
      ASSERT_TRUE(reader.frame(tick) && reader.step(tick)) << name;
    EXPECT_EQ(world_json(*reader.frame(reader.last_tick())),
              *read_text_file(test::source_path(name + ".json"), 1 << 20));
  }
  TestReplay replay(balls::definition, test::source_path("tests/golden/recording-1.tickhall"));
  replay.run_to_end();
  EXPECT_EQ(replay.world().get<Player>(replay.world().query<const Player>().first())->score, 1);
}

}  // namespace
}  // namespace tickhall::detail
