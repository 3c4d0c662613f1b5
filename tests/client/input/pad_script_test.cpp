#include "input/pad_script.hpp"

#include <SDL_scancode.h>
#include <gtest/gtest.h>

namespace tickhall::detail {
namespace {

TEST(PadScript, ReadsEachKindOfStepInOrderOfTime) {
  const auto steps = parse_pad_script("0 3 plug\n2 3 unplug\n1 3 lefty -0.5\n1 3 dpleft 1\n0.5 3 righttrigger 1\n");
  ASSERT_TRUE(steps) << steps.error().message;
  std::vector<PadStep::Kind> kinds;
  for (const PadStep& step : *steps) kinds.push_back(step.kind);
  using enum PadStep::Kind;
  EXPECT_EQ(kinds, (std::vector{plug, trigger, stick, button, unplug}));
  EXPECT_EQ((*steps)[2].pad, 3);
  EXPECT_EQ((*steps)[2].control, 1);
  EXPECT_EQ((*steps)[2].value, -0.5F);
}

TEST(PadScript, ReadsAFileAsPeopleSaveIt) {
  const auto steps =
      parse_pad_script("\xEF\xBB\xBF# warm up\r\n\r\n  0\t0\tPLUG  # first\r\n+.5\u00A00 LeftX \u22121.0");
  ASSERT_TRUE(steps) << steps.error().message;
  ASSERT_EQ(steps->size(), 2U);
  EXPECT_EQ(steps->back().seconds, 0.5);
  EXPECT_EQ(steps->back().value, -1);
}

TEST(PadScript, AnErrorNamesTheLineAndTheFix) {
  const std::pair<std::string, std::string> cases[] = {
      {"1 0 lefx 1", "did you mean \"leftx\"?"},
      {"1 0 leftx 2", "leftx must be a number from -1 to 1"},
      {"1 0 lefttrigger -1", "from 0 to 1"},
      {"1 0 leftx nan", "not \"nan\""},
      {"1 0 a 0.5", "takes 0 or 1"},
      {"1 0 a", "needs a value"},
      {"1 0 unplug 1", "takes no value"},
      {"0,5 0 a 1", "write decimals with a point"},
      {"-1 0 a 1", "the time in seconds"},
      {"1 16 plug", "from 0 to 15"},
      {"1 0.5 plug", "whole number"},
      {"1;0;a;1", "with spaces between"},
      {"1 1 a 1", "put \"1 1 plug\" before"},
      {"1 0 plug", "already plugged in"},
  };
  for (const auto& [line, expected] : cases) {
    const std::string message = parse_pad_script("0 0 plug\n" + line).error().message;
    EXPECT_TRUE(message.starts_with("line 2: ")) << line << ": " << message;
    EXPECT_NE(message.find(expected), std::string::npos) << message;
  }
}

TEST(PadScript, HasLinesForTheKeyboardAndTheMouse) {
  const std::vector<PadStep> steps = *parse_pad_script(
      "0 key Left Shift 1\n1 MOUSE move 200 -3 # far\n2 mouse right 1\n3 mouse wheel -2\n4 type hello  there");
  EXPECT_EQ(steps.at(0).control, SDL_SCANCODE_LSHIFT);
  EXPECT_EQ(std::pair(steps.at(1).value, steps.at(1).second_value), std::pair(200.0F, -3.0F));
  EXPECT_EQ(steps.at(2).control, 3);
  EXPECT_EQ(steps.at(3).kind, PadStep::Kind::wheel);
  EXPECT_EQ(steps.at(4).text, "hello  there");
  for (const auto& [line, cause] : {std::pair{"0 key spaec 1", "unknown key"},
                                    {"0 key w", "expected"},
                                    {"0 mouse at 5", "an x and a y"},
                                    {"0 mouse lef 1", "did you mean"},
                                    {"0 mouse left 2", "1 for down"},
                                    {"0 type", "needs some text"}})
    EXPECT_NE(parse_pad_script(line).error().message.find(cause), std::string::npos) << line;
}

}  // namespace
}  // namespace tickhall::detail
