#include <gmock/gmock.h>

#include <tickhall/client.hpp>
#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>

#include "support/process.hpp"
#include "watch/build.hpp"
#include "watch/project_files.hpp"

namespace tickhall::test {
namespace {

using testing::HasSubstr;

constexpr const char* scripted_project = R"cmake(cmake_minimum_required(VERSION 3.25)
project(bazaar NONE)
add_custom_target(bazaar-server COMMAND sh ${PROJECT_SOURCE_DIR}/game.cpp VERBATIM))cmake";

class Watching : public testing::Test {
 protected:
  Watching() {
    folder.write("CMakeLists.txt", scripted_project);
    folder.write("stall.level", "4");
    write_game("none");
    watch.emplace("tickhall-server",
                  Arguments{"watch", "--client=false", "--bind", "127.0.0.1", "--port", "0", "--discovery=false",
                            "--level", "stall.level"},
                  Arguments{}, folder.path());
    client.emplace(*Client::connect({.server = watch->wait_for_address(), .name = "ann"}));
    client->take_seat();
    EXPECT_TRUE(sees([&] { return score() == 0; }));
    announcements.emplace(client->world().listen<Announcement>());
    tap(Button::a);
    EXPECT_TRUE(sees([&] { return score() == 1; }));
    avatar = client->seats().front().avatar;
  }
  ~Watching() override { EXPECT_EQ(watch->stop(), 0) << watch->errors(); }

  void write_game(const std::string& bug) const {
    folder.write("game.cpp", "printf '%s\\n' '#!/bin/sh' 'BAZAAR_BUG=" + bug +
                                 " exec \"" TICKHALL_BAZAAR_SERVER
                                 "\" \"$@\"' >bazaar-server\nchmod +x bazaar-server\n");
  }

  bool sees(const std::function<bool()>& condition) {
    return eventually([&] {
      client->update();
      return client->state() == ClientState::playing && condition();
    });
  }
  bool is_shown(const std::string& words) {
    return sees([&] {
      return std::ranges::any_of(announcements->read(), [&](const Announcement& one) {
        return one.text.view().find(words) != std::string::npos;
      });
    });
  }
  int score() {
    const Player* player = client->world().get<Player>(client->seats().front().avatar);
    return player != nullptr ? player->score : -1;
  }
  void tap(Button button) {
    client->set_pad(0, {.buttons = button_bit(button)});
    client->update();
    client->set_pad(0, {});
  }
  /// The same avatar still scores.
  void expect_to_play_on() {
    ASSERT_TRUE(sees([&] { return score() >= 1; })) << watch->errors();
    const int before = score();
    tap(Button::a);
    EXPECT_TRUE(sees([&] { return score() == before + 1; }));
    EXPECT_EQ(client->seats().front().avatar, avatar);
  }

  ScratchFolder folder;
  std::optional<Process> watch;
  std::optional<Client> client;
  std::optional<EventReader<Announcement>> announcements;
  Entity avatar;
};

TEST_F(Watching, AnEditedLevelMovesWhatItSpawnsAndTheSeatStays) {
  folder.write("stall.level", "-7.5");
  EXPECT_TRUE(sees([&] {
    return static_cast<bool>(
        client->world().query<const Position>().find([](const Position& place) { return place.x == -7.5F; }));
  })) << watch->errors();
  expect_to_play_on();
}

TEST_F(Watching, AFailedBuildOrSetUpIsShownWhileTheMatchGoesOn) {
  folder.write("game.cpp", "echo \"$PWD/../game.cpp:3:1: error: expected a stall\" >&2; exit 1");
  EXPECT_TRUE(is_shown("game.cpp:3:1: error: expected a stall"));
  write_game("set-up");
  EXPECT_TRUE(is_shown("the stall has no roof"));
  EXPECT_THAT(watch->errors(), testing::AllOf(HasSubstr("expected a stall"), HasSubstr("no roof")));
  EXPECT_EQ(client->joins(), 1);
  expect_to_play_on();
}

TEST_F(Watching, AGameThatThrowsOrCrashesIsShownAndTheMatchIsKept) {
  for (const auto& [bug, words] :
       {std::pair("throw", "system \"misbehave\" threw: no change for"), std::pair("crash", "misbehave")}) {
    const int joins = client->joins();
    write_game(bug);
    ASSERT_TRUE(sees([&] { return client->joins() > joins && score() >= 1; }));
    tap(Button::y);
    EXPECT_TRUE(is_shown(words)) << watch->errors();
    expect_to_play_on();
  }
}

TEST(Watch, NeedsAProject) {
  const ScratchFolder folder;
  const Finished finished = run("tickhall-server", {"watch"}, {}, folder.path());
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.errors, HasSubstr("no CMakeLists.txt here"));
}

TEST(ProjectFiles, ReportsSettledChangesButNotBuildsRecordingsOrEditorsLitter) {
  const ScratchFolder folder;
  for (const char* inner : {"art", "out", "state", ".git"}) std::filesystem::create_directory(folder / inner);
  folder.write("out/CMakeCache.txt", "");
  folder.write("gone.cpp", "");
  detail::ProjectFiles files({folder.path()}, {folder / "state/"});
  detail::Instant now = detail::Clock::now();
  const auto names = [&] {
    std::vector<std::string> found;
    const auto changed = files.poll(now += std::chrono::hours(1));
    for (const auto& file : *changed) found.push_back(file.filename().string());
    return found;
  };
  EXPECT_THAT(names(), testing::IsEmpty());
  for (const char* name :
       {"art/hero.glb", "out/a.cpp", "state/b.json", ".git/c", "game.cpp~", ".game.cpp.swp", "d.tickhall"})
    folder.write(name, "1");
  std::filesystem::remove(folder / "gone.cpp");
  EXPECT_THAT(names(), testing::IsEmpty());
  folder.write("art/hero.glb", "still being written");
  EXPECT_THAT(names(), testing::ElementsAre("gone.cpp"));
  EXPECT_THAT(names(), testing::ElementsAre("hero.glb"));
  EXPECT_THAT(names(), testing::IsEmpty());
}

TEST(BuildOutput, GivesTheLineThatSaysTheMost) {
  EXPECT_EQ(
      detail::first_error_in(
          "FAILED: x.o\nc++ -Werror -c\n/p/game.cpp: In f:\n/p/game.cpp:3:1: error: no\n/p/game.cpp:9:1: error: two\n",
          "/p"),
      "game.cpp:3:1: error: no");
  EXPECT_EQ(detail::first_error_in("ld: undefined reference to `f()'\ncollect2: error: ld returned 1\n", "/p"),
            "ld: undefined reference to `f()'");
  EXPECT_EQ(detail::first_error_in("CMake Error at CMakeLists.txt:3 (foo):\n  Unknown command\n", "/p"),
            "CMake Error at CMakeLists.txt:3 (foo): Unknown command");
}

}  // namespace
}  // namespace tickhall::test
