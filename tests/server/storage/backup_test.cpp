#include "storage/backup.hpp"

#include <gmock/gmock.h>

#include "platform/platform.hpp"
#include "storage/saves.hpp"
#include "support/faulty_disk.hpp"
#include "support/files.hpp"
#include "support/kept_log.hpp"

namespace tickhall::detail {
namespace {

TEST(Backup, HasAWholeSaveOfEachRoomHoweverFastTheyAreWritten) {
  const test::ScratchFolder folder;
  test::FaultyDisk disk;
  test::KeptLog kept;
  Saves saves(disk, std::chrono::hours(1), kept.log);
  const SavePlace place{folder / "state/saves"};
  const std::shared_ptr<Saves::Slot> slot = saves.open(place, {}, false);
  const auto save = [&] {
    saves.submit(slot, {.checkpoint = Bytes(5000, 7)}, Saves::News::play);
    static_cast<void>(saves.settle(place));
  };
  save();
  folder.write("state/identity.key", "key");
  const std::jthread server([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) save();
  });
  for (int round = 0; round < 40; ++round) {
    const std::filesystem::path backup = folder / ("backup-" + std::to_string(round));
    const Result<std::size_t> files = back_up_state(folder / "state", backup);
    ASSERT_TRUE(files) << files.error().message;
    EXPECT_GE(*files, 2U);
    for (const std::filesystem::path& copy : list_files(backup / "saves", ".save")) {
      ChunkFile file = *ChunkFile::open(copy);
      EXPECT_TRUE(read_save(file));
    }
  }
}

TEST(Backup, RestoringKeepsWhatItReplacesAndNeitherTouchesWhatIsInItsWay) {
  const test::ScratchFolder folder;
  std::filesystem::create_directories(folder / "state/recordings");
  folder.write("state/bans.txt", "then");
  EXPECT_THAT(restore_state(folder / "state", folder / "other").error().message,
              testing::HasSubstr("no server's state"));
  folder.write("state/identity.key", "key");
  EXPECT_EQ(*back_up_state(folder / "state", folder / "backups/friday/"), 2U);
  EXPECT_THAT(back_up_state(folder / "state", folder / "backups/friday").error().message,
              testing::HasSubstr("already"));

  folder.write("state/bans.txt", "now");
  EXPECT_THAT(restore_state(folder / "backups", folder / "state").error().message,
              testing::HasSubstr("no server's state"));
  {
    FolderLock server;
    ASSERT_TRUE(server.acquire(folder / "state"));
    EXPECT_THAT(restore_state(folder / "backups/friday", folder / "state").error().message,
                testing::HasSubstr("stop it"));
  }
  const std::filesystem::path replaced = *restore_state(folder / "backups/friday", folder / "state");
  EXPECT_EQ(test::text_in(folder / "state/bans.txt"), "then");
  EXPECT_EQ(test::text_in(replaced / "bans.txt"), "now");
  EXPECT_TRUE(std::filesystem::exists(folder / "state/recordings"));
}

}  // namespace
}  // namespace tickhall::detail
