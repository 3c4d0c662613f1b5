#include "storage/crashes.hpp"

#include <gmock/gmock.h>

#include "support/files.hpp"
#include "support/kept_log.hpp"

namespace tickhall::detail {
namespace {

class Crashes : public testing::Test {
 protected:
  bool is_shut_after(std::initializer_list<std::pair<int, std::string>> crashes) {
    std::string notes;
    for (const auto& [hour, build] : crashes)
      notes +=
          "time=" + std::to_string(hour * 3600) + " build=" + build + " tick=9 seed=1 cause=SIGSEGV system=fall\r\n";
    std::filesystem::create_directory(folder / "crashes");
    folder.write("crashes/main.txt", notes + "time=99");
    return record.review(kept.log).has_value();
  }

  test::ScratchFolder folder;
  test::KeptLog kept;
  Disk disk;
  CrashRecord record{disk, folder.path(), {folder / "saves"}};
};

TEST_F(Crashes, ARoomIsShutAfterTwoOfThisBuildWithinADay) {
  EXPECT_FALSE(is_shut_after({{1, this_build()}}));
  EXPECT_FALSE(is_shut_after({{1, "older"}, {2, "older"}}));
  EXPECT_FALSE(is_shut_after({{1, "older"}, {2, this_build()}}));
  EXPECT_FALSE(is_shut_after({{1, this_build()}, {26, this_build()}}));
  EXPECT_TRUE(is_shut_after({{1, this_build()}, {26, this_build()}, {27, this_build()}}));
  ASSERT_TRUE(record.forgive());
  EXPECT_FALSE(record.review(kept.log));
}

TEST(Golden, NotesOfCrashesOfFormatOneAreRead) {
  const std::vector<CrashNote> notes =
      parse_crash_notes(test::text_in(test::source_path("tests/golden/crashes-1.txt")));
  ASSERT_EQ(notes.size(), 2U);
  EXPECT_EQ(
      std::tie(notes[0].time, notes[0].build, notes[0].tick.value, notes[0].seed, notes[0].cause, notes[0].system),
      std::tuple(1798520400, "0.1.0+5f0c4a1e77d2b903", 5400U, UINT64_MAX, "SIGSEGV", "open doors"));
  EXPECT_EQ(notes[1].system, "");
}

}  // namespace
}  // namespace tickhall::detail
