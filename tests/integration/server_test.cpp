// tickhall-server as a host meets it: flags, exit statuses, logs, signals and HTTP.
#include <algorithm>
#include <csignal>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "integration/hosting.hpp"
#include "transport/server_search.hpp"

namespace tickhall::test {
namespace {

using testing::HasSubstr;

void expect_refusal(const Arguments& arguments, int status, const std::string& words) {
  const Finished finished = run("tickhall-server", arguments);
  EXPECT_EQ(finished.status, status) << finished.errors;
  EXPECT_THAT(finished.errors, HasSubstr(words));
  EXPECT_EQ(std::ranges::count(finished.errors, '\n'), 1) << finished.errors;
  EXPECT_EQ(finished.output, "");
}

TEST(ServerProgram, EveryCommandHasHelpWithExamples) {
  for (const Arguments& arguments : {Arguments{"--help"}, Arguments{"admin", "--help"}, Arguments{"health", "-h"}}) {
    const Finished help = run("tickhall-server", arguments);
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.output, HasSubstr("Examples:"));
  }
  EXPECT_THAT(run("tickhall-server", {"--version"}).output, testing::StartsWith("tickhall-server "));
}

TEST(ServerProgram, BadInputIsOneLineAndStatusTwo) {
  const ScratchFolder folder;
  const std::string file = folder.write("server.toml", "\nprot = 1\n").string();
  expect_refusal({"--tickrate", "30"}, 2, "did you mean \"--tick-rate\"?");
  expect_refusal({"helth"}, 2, "did you mean \"health\"?");
  expect_refusal({"balls"}, 2, "--game balls");
  expect_refusal({"--game", "bals"}, 2, "did you mean \"balls\"?");
  expect_refusal({"--config", file}, 2, "server.toml:2: unknown key");
  expect_refusal({"--config", folder / "absent.toml"}, 2, "absent.toml");
  expect_refusal(on_loopback({"--game", "swarm", "--set", "entitys=5"}), 2, "entities");
  const std::string options = folder.write("options.toml", "game = 'swarm'\n[set]\nsize = 8\nkick = 99\n").string();
  expect_refusal(on_loopback({"--config", options}), 2, "options.toml:4: set: option kick must be");
  expect_refusal(on_loopback({"--level", folder / "absent.json"}), 2, "absent.json");
  expect_refusal(on_loopback({"--state", file + "/state"}), 2, file + "/state\" as " + detail::describe_user());
  expect_refusal(on_loopback({"--report", folder.path()}), 2, "is a folder");
  expect_refusal(on_loopback({"--report", folder / "absent/report.json"}), 2, "folder does not exist");
  expect_refusal({"health"}, 2, "--http");
  expect_refusal({"admin", "clse", "x"}, 2, "did you mean \"close\"?");
}

TEST(ServerProgram, WhatAnotherServerUsesIsStatusOne) {
  const ScratchFolder folder;
  Hosted first({"--state", folder.path()});
  expect_refusal(on_loopback({"--port", first.address.substr(first.address.find(':') + 1)}), 1, first.address);
  expect_refusal(on_loopback({"--http", first.http.to_string()}), 1, "in use");
  expect_refusal(on_loopback({"--state", folder.path()}), 1, "another server");
}

TEST(ServerProgram, StopsAfterItsDurationAndReports) {
  const ScratchFolder folder;
  const Finished finished =
      run("tickhall-server",
          on_loopback({"--game", "balls", "--keep-awake", "--duration", "0.5", "--report", folder / "report.json"}));
  ASSERT_EQ(finished.status, 0) << finished.errors;
  const auto report = nlohmann::json::parse(*detail::read_text_file(folder / "report.json", 1 << 20));
  EXPECT_GT(report.at("ticks"), 0);
  EXPECT_LE(report.at("ticks"), 60 * report.at("uptime_seconds").get<double>() + 1);
  EXPECT_LE(report.at("late_ticks"), report.at("ticks"));
  EXPECT_LE(report.at("tick_ms").at("p50"), report.at("tick_ms").at("max"));
  EXPECT_EQ(report.at("peak_clients"), 0);
}

TEST(ServerProgram, AnAwkwardNameStaysTextEverywhere) {
  const std::string name = "<script>\"\\";
  Hosted server({"--log-format", "json"});
  server.join(name);
  EXPECT_EQ(server.status().at("rooms").at(0).at("players").at(0).at("name"), name);
  EXPECT_THAT(server.admin({"list"}).output, HasSubstr(name));
  EXPECT_THAT(server.get("/metrics").body,
              testing::AllOf(HasSubstr("\ntickhall_clients 1\n"), testing::Not(HasSubstr("<script>"))));
  EXPECT_THAT(server.get("/").body, testing::AllOf(HasSubstr("textContent"), testing::Not(HasSubstr("innerHTML"))));
  ASSERT_EQ(server.process.stop(), 0);

  const std::string log = server.process.errors();
  int mentions = 0;
  for (const std::string_view line : detail::split(detail::trim(log), '\n')) {
    mentions += nlohmann::json::parse(line).value("name", "") == name ? 1 : 0;
  }
  EXPECT_GE(mentions, 1);
}

TEST(ServerProgram, TellsAPlayerThatTheirAddressIsAtItsLimit) {
  Hosted server({"--max-per-address", "1"});
  server.join("ann");
  EXPECT_THAT(server.join("bob").ending().message(), HasSubstr("from this address"));
}

TEST(ServerProgram, IsHealthyOnlyWhileItRuns) {
  Hosted server({});
  EXPECT_EQ(server.command({"health"}).status, 0);
  EXPECT_EQ(server.get("/readyz").status, 200);
  EXPECT_EQ(server.get("/nothing").status, 404);
  EXPECT_EQ(server.call({"POST", "/status", "{}"}).status, 405);
#ifndef _WIN32
  kill(server.process.id(), SIGSTOP);
  EXPECT_FALSE(detail::http_call(server.http, {.path = "/healthz"}, std::chrono::milliseconds(100)));
  kill(server.process.id(), SIGCONT);
#endif
  EXPECT_EQ(server.command({"health"}).status, 0);
  EXPECT_EQ(server.process.stop(), 0);
}

TEST(ServerProgram, AStuckRoomFailsTheHealthCheckAndCannotPreventAnExit) {
  const Arguments stuck{"--game", "stuck", "--keep-awake", "--tick-rate", "240"};
  Hosted checked(stuck, {}, TICKHALL_TROUBLED_SERVER);
  ASSERT_TRUE(checked.until([&] { return checked.get("/healthz").status == 503; }));
  const Finished health = checked.command({"health"});
  EXPECT_EQ(health.status, 1);
  EXPECT_THAT(health.errors, HasSubstr("room main has stalled"));

  EXPECT_EQ(checked.process.stop(), 1);
  EXPECT_THAT(checked.process.errors(), HasSubstr("stuck"));
}

TEST(ServerProgram, AGameThatThrowsLeavesTheRecordingThatReproducesIt) {
  const ScratchFolder folder;
  Hosted server({"--game", "throwing", "--keep-awake", "--record", folder.path()}, {}, TICKHALL_TROUBLED_SERVER);
  ASSERT_TRUE(server.process.wait_for_line("the dragon has no lair"));
  EXPECT_EQ(server.process.stop(), 1);
  const std::filesystem::path recording = *std::filesystem::directory_iterator(folder.path());
  const Finished verified = run(TICKHALL_TROUBLED_SERVER, {"replay", "verify", recording});
  EXPECT_THAT(verified.output + verified.errors, HasSubstr("the dragon has no lair"));
}

TEST(ServerProgram, KeepsItsIdentityKeyOnlyWithAStateFolder) {
  const ScratchFolder folder;
  const auto key = [](const Arguments& arguments) { return Hosted(arguments).status().at("key").get<std::string>(); };
  const std::string lasting = key({"--state", folder.path()});
  EXPECT_EQ(key({"--state", folder.path()}), lasting);
  EXPECT_NE(key({}), lasting);
}

TEST(ServerProgram, AnswersASearchWithItsNameAndPlayers) {
  Hosted server({"--name", "Attic", "--max-clients", "8"});
  server.join("ann");
  const auto port = detail::HostAndPort::parse(server.address)->port;
  const detail::Advertisement expected{.name = "Attic", .game = "balls", .players = 1, .max_players = 8};
  detail::ServerSearch search({{detail::IpAddress::v4(127, 0, 0, 1), port}});
  EXPECT_TRUE(server.until(
      [&] { return std::ranges::count(search.poll(), expected, &detail::FoundServer::advertisement) == 1; }));
}

}  // namespace
}  // namespace tickhall::test
