#include "ui/launch_file.hpp"

#include <gmock/gmock.h>

#include "support/files.hpp"

namespace tickhall::detail {
namespace {

TEST(LaunchFiles, TheGoldenOnesLoad) {
  const LaunchFile remote = *load_launch_file(test::source_path("tests/golden/launch-1.json"));
  EXPECT_EQ(remote.server, "play.example.org:7778");
  EXPECT_EQ(remote.room, "lobby");
  EXPECT_THAT(remote.server_key, testing::StartsWith("abab"));
  EXPECT_THAT(load_launch_file(test::source_path("tests/golden/launch-1-start.json"))->start,
              testing::ElementsAre("server/hill-server", "--state", "saves"));
}

TEST(LaunchFiles, ReadAsPeopleWriteThem) {
  EXPECT_THAT(parse_launch_file("\xEF\xBB\xBF{ // ours\r\n\"Start\": [\"game\", \"--seed\", 7]}\r\n")->start,
              testing::ElementsAre("game", "--seed", "7"));
}

TEST(LaunchFiles, AnErrorNamesTheCause) {
  const std::pair<const char*, const char*> cases[] = {{"{}", "either server or start"},
                                                       {R"({"server": "a", "start": ["b"]})", "either server or start"},
                                                       {R"({"sever": "a"})", "did you mean \"server\"?"},
                                                       {R"({"start": "game --seed 7"})", "list a program"},
                                                       {R"({"start": ["game\u0000"]})", "one line of text"},
                                                       {R"({"server": 7777})", "server must be"},
                                                       {R"({"version": 2, "server": "a"})", "version"},
                                                       {"{\n\"server\"", "line 2"}};
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(parse_launch_file(text).error().message, testing::HasSubstr(cause));
}

}  // namespace
}  // namespace tickhall::detail
