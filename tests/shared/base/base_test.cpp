#include <gtest/gtest.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/files.hpp"

namespace tickhall::detail {
namespace {

TEST(Text, CutsBetweenCharactersAndStopsAtMalformedBytes) {
  EXPECT_EQ(utf8_prefix("a\xC3\xA9z", 2), "a");
  EXPECT_EQ(utf8_prefix("a\xC3\xA9z", 3), "a\xC3\xA9");
  EXPECT_EQ(utf8_prefix("ab\xC0\x80", 9), "ab");
  EXPECT_EQ(utf8_prefix("\xED\xA0\x80", 9), "");
}

TEST(Text, ControlCharactersAreNotPrintable) {
  EXPECT_TRUE(is_printable("Zo\xC3\xAB <b>"));
  for (const char* text : {"a\n", "\x1B[2J", "\xC2\x85", "\xE2\x80\xA8", "\xFF"}) EXPECT_FALSE(is_printable(text));
}

TEST(Text, QuotedTextStaysOnOneLine) { EXPECT_EQ(quote("a\"\n\\\xFF"), R"("a\"\x0a\\\xff")"); }

TEST(Text, SavedFilesReadLikeCleanOnes) {
  EXPECT_EQ(normalise_text("\xEF\xBB\xBFx\r\ny\rz"), "x\ny\nz");
  EXPECT_EQ(normalise_text(std::string_view("\xFF\xFEx\0\xE9\0\r\0\n\0", 10)), "x\xC3\xA9\n");
}

TEST(Text, SuggestsTheNearestName) {
  const std::vector<std::string> choices{"port", "password"};
  EXPECT_EQ(suggest("prot", choices), "; did you mean \"port\"?");
  EXPECT_EQ(suggest("zzzzzzzzzzzzzzz", choices), "; the choices are port, password");
}

TEST(Files, ReplacesWholeAndRefusesWhatIsTooLarge) {
  const test::ScratchFolder folder;
  ASSERT_TRUE(replace_file(folder / "a", bytes_of("one")));
  ASSERT_TRUE(replace_file(folder / "a", bytes_of("three")));
  EXPECT_EQ(*read_text_file(folder / "a", 5), "three");
  EXPECT_TRUE(read_file(folder / "a", 4).error().message.ends_with("larger than the limit of 4 bytes"));
  EXPECT_TRUE(read_file(folder.path(), 4).error().message.ends_with("Is a directory"));
}

}  // namespace
}  // namespace tickhall::detail
