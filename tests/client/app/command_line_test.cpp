#include "client/app/programs.hpp"

namespace tickhall::test {
namespace {

void expect_failure(const Arguments& arguments, int status, std::string_view cause) {
  const Finished finished = run("tickhall-client", joined({"--headless"}, arguments));
  EXPECT_EQ(finished.status, status) << finished.errors;
  EXPECT_NE(finished.errors.find(cause), std::string::npos) << cause << ": " << finished.errors;
  EXPECT_EQ(std::ranges::count(finished.errors, '\n'), 1) << finished.errors;
}

TEST(ClientCommandLine, HasHelpWithExamplesAndAVersion) {
  const Finished help = run("tickhall-client", {"--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_NE(help.output.find("Examples:"), std::string::npos);
  EXPECT_TRUE(run("tickhall-client", {"--version"}).output.starts_with("tickhall-client "));
}

TEST(ClientCommandLine, BadInputIsOneLineAndStatusTwo) {
  const ScratchFolder folder;
  expect_failure({"--spectat"}, 2, "did you mean \"--spectate\"?");
  expect_failure({"--duration", "nan"}, 2, "--duration");
  expect_failure({"--loss", "101"}, 2, "from 0 to 100");
  expect_failure({}, 2, "nothing to do");
  expect_failure({"--size", "640"}, 2, "--size");
  expect_failure({"--seek", "1"}, 2, "--replay");
  expect_failure({"--replay", "match.tickhall", "--latency", "5"}, 2, "--latency");
  expect_failure({"127.0.0.1:99999"}, 2, "port");
  expect_failure({"--replay", folder.write("notes.txt", "not a recording")}, 2, "notes.txt");
  expect_failure({"--replay", folder / "notes.txt", "--dump", folder / "notes.txt"}, 2, "destroy the recording");
  expect_failure({"--pad-script", folder / "absent.pad"}, 2, "No such file");
  expect_failure({"--pad-script", folder.write("bad.pad", "0 0 plug\n1 0 jump 1")}, 2, "line 2");
  expect_failure({"--duration", "0", "--settings", folder.write("bad.json", R"({"volume": -1})")}, 2, "volume");
  expect_failure({"--screenshot", folder / "absent/end.png"}, 2, "folder does not exist");
}

TEST(ClientCommandLine, ARefusalIsOneLineAndStatusOne) {
  const LocalServer server({"--password", "sesame"});
  expect_failure({server.address}, 1, "password");
  expect_failure({server.address, "--password", "sesame", "--room", "attic"}, 1, "no such room");
  expect_failure({server.address, "--server-key", std::string(64, 'a')}, 1, "identity key");
}

TEST(ClientCommandLine, TakesThePasswordFromAVariableUnlessAFlagGivesOne) {
  const LocalServer server({"--password", "sesame"});
  const Arguments visit{server.address, "--headless", "--duration", "0"};
  EXPECT_EQ(run("tickhall-client", visit, {"TICKHALL_PASSWORD=sesame"}).status, 0);
  EXPECT_EQ(run("tickhall-client", joined(visit, {"--password", "barley"}), {"TICKHALL_PASSWORD=sesame"}).status, 1);
}

TEST(ClientCommandLine, SavesAPictureOfTheSizeAskedFor) {
  const LocalServer server;
  const ScratchFolder folder;
  const Finished finished = run("tickhall-client", {server.address, "--headless", "--duration", "0", "--inspect",
                                                    "--size", "200x150", "--screenshot", folder / "end.png"});
  ASSERT_EQ(finished.status, 0) << finished.errors;
  const Bytes png = *detail::read_file(folder / "end.png", 1 << 20);
  ASSERT_GT(png.size(), 2000U) << "a blank picture compresses to less";
  EXPECT_EQ(png[19], 200);
  EXPECT_EQ(png[23], 150);
}

TEST(ClientCommandLine, SaysSoWhenItHasNoSound) {
  const ScratchFolder folder;
  Arguments environment{"SDL_AUDIODRIVER=none-such"};
#ifndef _WIN32
  environment.emplace_back("SDL_VIDEODRIVER=offscreen");
#endif
  const Finished finished =
      run("tickhall-client", {"--duration", "0", "--size", "320x200", "--search", "127.0.0.1:9"}, environment);
  EXPECT_EQ(finished.status, 0);
  EXPECT_NE(finished.errors.find("Playing in silence: cannot play sound"), std::string::npos) << finished.errors;
}

TEST(ClientCommandLine, LooksForPadMappingsBesideItsSettings) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder / "gamecontrollerdb.txt");
  const Finished finished =
      run("tickhall-client", {"--headless", "--duration", "0", "--settings", folder / "client.json"});
  EXPECT_NE(finished.errors.find("gamecontrollerdb.txt"), std::string::npos) << finished.errors;
}

}  // namespace
}  // namespace tickhall::test
