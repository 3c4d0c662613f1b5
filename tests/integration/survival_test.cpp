// What the real server keeps through signals, crashes, a broken disk and a blocked log.
#include <csignal>

#include <gmock/gmock.h>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "base/files.hpp"
#include "integration/hosting.hpp"

namespace tickhall::test {
namespace {

using testing::HasSubstr;

nlohmann::json main_room_of(const Hosted& server) { return server.status().at("rooms").at(0); }

TEST(Survival, AnOverloadedRoomThinsItsSnapshotsTurnsNewcomersAwayAndRecovers) {
  Hosted server({"--game", "heavy", "--on-demand=false"}, {}, TICKHALL_TROUBLED_SERVER);
  const Client& ann = server.join("ann");
  const auto reports = [&](const std::string& line) {
    return server.until(
        [&] { return server.get("/metrics").body.find("tickhall_" + line + "\n") != std::string::npos; });
  };
  // With ann they are just enough to count as a crowd.
  Process bots("tickhall-bots", {server.address, "--count", "31", "--light"});
  ASSERT_TRUE(reports("room_overloaded{room=\"main\"} 1"));
  EXPECT_THAT(server.join("bob").ending().message(), HasSubstr("overloaded"));
  EXPECT_TRUE(reports("refusals_total{reason=\"overloaded\"} 1"));
  EXPECT_THAT(server.join_with({.name = "cy", .quick = true}).ending().message(), HasSubstr("no listed room"));
  EXPECT_THAT(server.get("/metrics").body, testing::Not(HasSubstr("cause=\"overload\"} 0\n")));
  EXPECT_EQ(bots.stop(), 0) << bots.errors();

  ASSERT_TRUE(reports("room_overloaded{room=\"main\"} 0"));
  EXPECT_EQ(server.join("bob").state(), ClientState::playing);
  EXPECT_EQ(ann.state(), ClientState::playing);
  EXPECT_EQ(ann.joins(), 1);
}

TEST(Survival, ARoomThatCrashesTwiceIsNamedSetAsideAndCanBeReset) {
  const ScratchFolder folder;
  const std::string config =
      folder.write("server.toml", "[rooms.main]\ngame = 'crashing'\nkeep_awake = true\n[rooms.other]\n").string();
  const Arguments arguments{"--config",    config, "--state",         folder / "state",
                            "--tick-rate", "240",  "--save-interval", "1"};
  const Finished first = run(TICKHALL_TROUBLED_SERVER, on_loopback(arguments));
  EXPECT_NE(first.status, 0);
  EXPECT_THAT(first.errors, HasSubstr("room=main tick=300 system=\"crash on cue\""));
  const Finished second = run(TICKHALL_TROUBLED_SERVER, on_loopback(arguments), {"TICKHALL_LOG_FORMAT=json"});
  EXPECT_THAT(second.errors, HasSubstr(R"("room":"main","tick":300,"system":"crash on cue"})"));

  Hosted server(arguments, {"TICKHALL_ADMIN_TOKEN=" + admin_token}, TICKHALL_TROUBLED_SERVER);
  EXPECT_TRUE(server.process.wait_for_line("room main is set aside"));
  EXPECT_EQ(main_room_of(server).at("set_aside"), true);
  EXPECT_EQ(server.join("ann").ending().reason, EndReason::game_failed);
  EXPECT_EQ(server.join("ann", "other").state(), ClientState::playing);
  EXPECT_EQ(server.get("/healthz").status, 200);

  // The kept save is all that it takes to crash again.
  const std::vector<std::filesystem::path> kept = detail::list_files(folder / "state/crashes", ".save");
  ASSERT_FALSE(kept.empty());
  std::filesystem::create_directories(folder / "elsewhere/saves");
  std::filesystem::copy_file(kept.back(), folder / "elsewhere/saves/main.save");
  const Finished again = run(TICKHALL_TROUBLED_SERVER,
                             on_loopback({"--config", config, "--state", folder / "elsewhere", "--tick-rate", "240"}));
  EXPECT_THAT(again.errors, HasSubstr("tick=300"));

  EXPECT_EQ(server.admin({"reset", "main"}).output, "room main has begun a new match\n");
  EXPECT_NE(server.process.wait(), 0) << "the game is still faulty";
}

TEST(Survival, AFailingSaveShowsEverywhereAndInTheExitStatus) {
  const ScratchFolder folder;
  Hosted server({"--state", folder.path(), "--save-interval", "1", "--keep-awake"});
  EXPECT_THAT(server.get("/metrics").body, HasSubstr("tickhall_save_age_seconds{room=\"main\"}"));
  // Unlike permissions, a file in the way stops a test that runs as root.
  ASSERT_TRUE(eventually([&] {
    std::error_code ignored;
    std::filesystem::remove_all(folder / "saves", ignored);
    return static_cast<bool>(detail::write_file(folder / "saves", {}));
  }));
  ASSERT_TRUE(server.process.wait_for_line("the world is not being saved"));
  ASSERT_TRUE(eventually([&] { return main_room_of(server).at("save_failing") == true; }));
  EXPECT_THAT(server.get("/metrics").body, testing::AllOf(HasSubstr("tickhall_save_failing{room=\"main\"} 1"),
                                                          HasSubstr("tickhall_unwritten_saves 1")));
  EXPECT_THAT(server.admin({"list"}).output, HasSubstr("not being saved"));
  EXPECT_EQ(server.process.stop(), 1);
  EXPECT_THAT(server.process.errors(), HasSubstr("last save"));
}

TEST(Survival, ABackupTakenDuringPlayRestoresTheMatch) {
  const ScratchFolder folder;
  const Arguments arguments{"--state", folder / "state"};
  std::string key;
  {
    Hosted server(arguments);
    key = server.status().at("key");
    server.join("ann");
    ASSERT_EQ(server.admin({"create", "club"}).status, 0);
    ASSERT_EQ(server.admin({"save"}).status, 0);
    ASSERT_EQ(server.command({"backup", folder / "copy", "--state", folder / "state"}).status, 0);
    EXPECT_EQ(server.command({"restore", folder / "copy", "--state", folder / "state"}).status, 1);
  }
  std::filesystem::remove_all(folder / "state");
  ASSERT_EQ(run("tickhall-server", {"restore", folder / "copy", "--state", folder / "state"}).status, 0);
  const Hosted server(arguments);
  EXPECT_EQ(server.status().at("key"), key);
  EXPECT_EQ(server.status().at("rooms").size(), 2U);
  EXPECT_EQ(main_room_of(server).at("players").at(0).at("name"), "ann");
}

#ifndef _WIN32
TEST(Survival, AStateFolderThatVanishesIsWrittenAgainAndLocked) {
  const ScratchFolder folder;
  const Arguments arguments{"--state", folder / "state"};
  std::string key;
  {
    Hosted server(arguments);
    key = server.status().at("key");
    ASSERT_EQ(server.admin({"create", "club"}).status, 0);
    ASSERT_EQ(server.admin({"ban", "192.0.2.7"}).status, 0);
    std::filesystem::rename(folder / "state", folder / "gone");
    ASSERT_TRUE(server.process.wait_for_line("has been written again"));
    EXPECT_EQ(server.command({"restore", folder / "gone", "--state", folder / "state"}).status, 1);
    EXPECT_EQ(server.process.stop(), 0);
  }
  Hosted server(arguments);
  EXPECT_EQ(server.status().at("key"), key);
  EXPECT_EQ(server.status().at("rooms").size(), 2U);
  EXPECT_EQ(server.admin({"bans"}).output, "192.0.2.7\n");
}

TEST(Survival, WhatRootRestoresBelongsToTheOwnerOfTheState) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give files away";
  const ScratchFolder folder;
  std::filesystem::create_directory(folder / "state");
  std::filesystem::create_directory(folder / "copy");
  folder.write("copy/identity.key", "key");
  ASSERT_EQ(chown((folder / "state").c_str(), 10001, 10001), 0);
  ASSERT_EQ(run("tickhall-server", {"restore", folder / "copy", "--state", folder / "state"}).status, 0);
  struct stat facts{};
  ASSERT_EQ(stat((folder / "state/identity.key").c_str(), &facts), 0);
  EXPECT_EQ(facts.st_uid, 10001U);
}

TEST(Survival, AHangUpSaves) {
  const ScratchFolder folder;
  const Arguments arguments{"--state", folder.path(), "--save-interval", "3600"};
  // The tests themselves may be running under nohup.
  std::signal(SIGHUP, SIG_DFL);
  {
    Hosted server(arguments);
    server.join("ann");
    kill(server.process.id(), SIGHUP);
    EXPECT_EQ(server.process.wait(), 0);
  }
  EXPECT_EQ(main_room_of(Hosted(arguments)).at("players").size(), 1U);
}

TEST(Survival, ALogThatNobodyReadsDoesNotBlockTheExit) {
  const ScratchFolder folder;
  ASSERT_EQ(mkfifo((folder / "log").c_str(), 0600), 0);
  const int pipe = open((folder / "log").c_str(), O_RDWR | O_NONBLOCK);
  while (write(pipe, "x", 1) == 1) {
  }
  const auto server =
      *detail::ChildProcess::start({.program = built_program("tickhall-server"),
                                    .arguments = {"--game", "balls", "--bind", "127.0.0.1", "--port", "0",
                                                  "--keep-awake", "--duration", "0.1", "--state", folder / "state"},
                                    .output = folder / "output",
                                    .errors = folder / "log"});
  ASSERT_TRUE(eventually([&] { return server->exit_status().has_value(); }));
  EXPECT_EQ(server->exit_status(), 0);
  EXPECT_TRUE(std::filesystem::exists(folder / "state/saves/main.save"));
  close(pipe);
}
#endif

#ifdef __linux__
TEST(Survival, TheServerTakesAllTheOpenFilesThatItMay) {
  rlimit ours{};
  getrlimit(RLIMIT_NOFILE, &ours);
  const rlimit low{256, ours.rlim_max};
  setrlimit(RLIMIT_NOFILE, &low);
  const Hosted server({});
  setrlimit(RLIMIT_NOFILE, &ours);
  rlimit theirs{};
  ASSERT_EQ(prlimit(server.process.id(), RLIMIT_NOFILE, nullptr, &theirs), 0);
  EXPECT_EQ(theirs.rlim_cur, theirs.rlim_max);
}
#endif

}  // namespace
}  // namespace tickhall::test
