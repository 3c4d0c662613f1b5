#include <gtest/gtest.h>

#include "base/files.hpp"
#include "base/parse.hpp"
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

TEST(Text, JsonStringsEscapeWhatJsonForbids) { EXPECT_EQ(json_string("\"\\\n\x01\xFF"), R"("\"\\\n\u0001\ufffd")"); }

TEST(Parse, TakesNumbersAsTypedAndOnlyInRange) {
  EXPECT_EQ(*parse_number(" +7 ", 0, 9), 7);
  EXPECT_EQ(parse_number("10", 0, 9).error().message, "\"10\" is not a whole number from 0 to 9");
  for (const char* text : {"", "+", "+-1", "1,5", "1 2", "nan", "inf", "1e999"})
    EXPECT_FALSE(parse_number<double>(text)) << text;
  EXPECT_FALSE(parse_number<std::uint64_t>("-1"));
  EXPECT_TRUE(*parse_switch(" Yes"));
  EXPECT_FALSE(parse_switch("maybe"));
}

TEST(Files, CheckingAnOutputLeavesItAsItIs) {
  const test::ScratchFolder folder;
  EXPECT_TRUE(check_writable(folder / "new.json"));
  EXPECT_TRUE(check_writable(folder.write("old.json", "kept")));
  EXPECT_FALSE(check_writable(folder.path()));
  EXPECT_FALSE(check_writable(folder / "absent/new.json"));
  EXPECT_EQ(list_files(folder.path(), ".json"), std::vector{folder / "old.json"});
  EXPECT_EQ(*read_text_file(folder / "old.json", 9), "kept");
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
