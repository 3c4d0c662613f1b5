// The `new` command, the examples and the completions, as a newcomer meets them.
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "support/process.hpp"

namespace tickhall::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::filesystem::path example(std::string_view name) {
  return std::filesystem::path(TICKHALL_EXAMPLE_FOLDER) / name += detail::program_suffix();
}
std::string contents(const std::filesystem::path& path) { return *detail::read_text_file(path, 1 << 20); }

TEST(New, NamesTheGameAfterItsFolder) {
  const ScratchFolder scratch;
  const std::pair<std::string, std::string> cases[] = {
      {"pong", "pong"},     {"deep/er/Space 'Race' 2!/", "space-race-2"}, {"my_game", "my_game"}, {"囲碁", "game"},
      {"tickhall", "game"}, {std::string(40, 'x'), std::string(32, 'x')}};
  for (const auto& [folder, name] : cases) {
    const Finished finished = run("tickhall-server", {"new", scratch / folder});
    ASSERT_EQ(finished.status, 0) << finished.errors;
    EXPECT_THAT(finished.output, HasSubstr("build/" + name + "-server"));
    EXPECT_THAT(contents(scratch / folder / "game.cpp"), HasSubstr("this_game{\"" + name + "\""));
    for (const auto& file : std::filesystem::recursive_directory_iterator(scratch / folder)) {
      EXPECT_THAT(file.is_directory() ? "" : contents(file), Not(HasSubstr("starter"))) << file;
    }
  }
}

TEST(New, OverwritesNothing) {
  const ScratchFolder scratch;
  const std::filesystem::path file = scratch.write("game.cpp", "mine");
  for (const std::filesystem::path& target : {scratch.path(), file}) {
    const Finished finished = run("tickhall-server", {"new", target});
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.errors, HasSubstr(target.string()));
  }
  EXPECT_EQ(contents(file), "mine");
}

TEST(New, AsksForAFolder) {
  const Finished finished = run("tickhall-server", {"new"});
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.errors, HasSubstr("one folder"));
}

TEST(Examples, TheEcsPrintsWhatItsCommentSays) {
  std::string printed = run(example("candles"), {}).output;
  std::erase(printed, '\r');
  EXPECT_EQ(printed, "tick 2: the stub went out\ntick 5: the taper went out\n3 candles, 0 burning\n");
}

TEST(Examples, TheCustomClientPrintsAGameThatItDoesNotKnow) {
  Process server(example("four-in-a-row-server"), {"--bind", "127.0.0.1", "--port", "0", "--discovery=false"});
  const Finished client = run(example("print-world"), {server.wait_for_address()});
  EXPECT_EQ(client.status, 0) << client.errors;
  EXPECT_THAT(client.output, HasSubstr("printer has 0 points, at 4 6 0"));
  EXPECT_THAT(client.output, HasSubstr("Board"));
}

#ifndef _WIN32
/// What bash offers for the last of `words`.
std::string completions(const Arguments& words) {
  Arguments arguments{"-c",
                      R"(source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
         _tickhall "$1" "${@: -1}" "${@: -2:1}"; echo -n "${COMPREPLY[*]}")",
                      source_path("deploy/completions/tickhall.bash"), built_program("tickhall-server")};
  arguments.insert(arguments.end(), words.begin(), words.end());
  return run("/bin/bash", arguments).output;
}

TEST(Completion, OffersWhatTheHelpLists) {
  EXPECT_EQ(completions({"rep"}), "replay");
  EXPECT_EQ(completions({"--tick-"}), "--tick-rate");
  EXPECT_EQ(completions({"--game", "ba"}), "balls");
  EXPECT_EQ(completions({"replay", "why", "--comp"}), "--component");
  EXPECT_EQ(completions({"admin", "un"}), "unban unsilence undrain");
  EXPECT_EQ(completions({"--port", "-"}), "");
}
#endif

}  // namespace
}  // namespace tickhall::test
