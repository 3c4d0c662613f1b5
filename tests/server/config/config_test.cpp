#include "config/config.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/files.hpp"
#include "http/admin_request.hpp"
#include "support/files.hpp"

namespace tickhall::detail {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using Options = std::map<std::string, std::string>;

class Config : public testing::Test {
 protected:
  Result<Settings> load(std::string_view toml, const Environment& environment = {},
                        const std::vector<std::string>& flags = {}) {
    SettingSources sources{{"balls", "swarm"}, folder_.write("server.toml", toml).generic_string(), environment};
    CommandSyntax syntax{.program = "server"};
    for (const Setting& setting : all_settings()) syntax.flags.push_back(setting_flag(setting, sources));
    const Result<ParsedCommand> parsed = parse_command(syntax, flags);
    return parsed ? load_settings(sources) : parsed.error();
  }

  std::string error_of(std::string_view toml, const Environment& environment = {},
                       const std::vector<std::string>& flags = {}) {
    return load(toml, environment, flags).error().message;
  }

  test::ScratchFolder folder_;
};

TEST_F(Config, StartsWithOneRoomOfTheFirstGameAndNoHttp) {
  const Settings settings = *load("");
  ASSERT_EQ(settings.rooms.size(), 1U);
  EXPECT_EQ(settings.rooms[0].name, "main");
  EXPECT_EQ(settings.rooms[0].game, "balls");
  EXPECT_EQ(settings.bind.to_string(), "0.0.0.0:7777");
  EXPECT_FALSE(settings.http);
}

TEST_F(Config, TheGoldenFileLoads) {
  const Result<Settings> loaded = load(*read_text_file(test::source_path("tests/golden/config-1.toml"), 1 << 20));
  ASSERT_TRUE(loaded) << loaded.error().message;
  const Settings& all = *loaded;
  ASSERT_EQ(all.rooms.size(), 2U);
  const HostedRoomSettings& room = all.rooms[0];
  EXPECT_EQ(std::tuple(room.game, room.level.filename(), room.password),
            std::tuple("swarm", "arena.json", "for every room"));
  EXPECT_EQ(room.options, (Options{{"entities", "5000"}, {"view", "20.5"}}));
  EXPECT_EQ(
      std::tuple(room.seed, room.tick_rate, room.snapshot_rate, room.max_clients, room.budget, room.grace_seconds),
      std::tuple(7U, 30, 15, 64, 512, 10));
  EXPECT_TRUE(room.keep_awake && !room.recorded && !room.saved && !all.discovery && all.on_demand && all.agones);
  EXPECT_EQ(std::tuple(all.rooms[1].name, all.rooms[1].game, all.rooms[1].password), std::tuple("club", "balls", ""));
  EXPECT_EQ(std::tuple(all.bind.to_string(), all.name, all.http->port, all.admin_token),
            std::tuple("[::]:7000", "Golden", 8000, "sixteen characters or more"));
  EXPECT_EQ(std::tuple(all.limits.connections_per_address, all.limits.handshakes_per_second_per_address,
                       all.limits.messages_per_second, all.limits.bytes_per_second),
            std::tuple(4, 20, 500, 100'000));
  EXPECT_EQ(std::tuple(all.max_rooms, all.workers, all.record_cap, all.record_seconds, all.save_seconds),
            std::tuple(12, 3, 200, 600, 9));
  EXPECT_EQ(std::tuple(all.room_timeout, all.duration), std::tuple(Seconds(45), Seconds(90)));
  EXPECT_EQ(std::tuple(all.record.filename(), all.state.filename(), all.report.filename()),
            std::tuple("recordings", "state", "report.json"));
  EXPECT_EQ(std::tuple(all.log_format, all.log_level), std::tuple(LogFormat::json, LogLevel::warning));
}

TEST_F(Config, AFlagBeatsAVariableWhichBeatsTheFile) {
  const Settings settings = *load("port = 1\ntick_rate = 10\nseed = 100",
                                  {{"TICKHALL_PORT", "2"}, {"TICKHALL_TICK_RATE", "20"}}, {"--port", "3"});
  EXPECT_EQ(settings.bind.port, 3);
  EXPECT_EQ(settings.rooms[0].tick_rate, 20);
  EXPECT_EQ(settings.rooms[0].seed, 100U);
}

TEST_F(Config, AnEmptyVariableIsNotSet) {
  EXPECT_EQ(load("password = 'x'", {{"TICKHALL_PASSWORD", ""}})->room.password, "x");
}

TEST_F(Config, OptionsFromAllThreeSourcesAreMerged) {
  const Settings settings =
      *load("set = { a = 1, b = 0.5, c = true }", {{"TICKHALL_SET", "b=2, d=x,"}}, {"--set", "d=y,z", "--set=e=[1,2]"});
  EXPECT_EQ(settings.rooms[0].options, (Options{{"a", "1"}, {"b", "2"}, {"c", "true"}, {"d", "y,z"}, {"e", "[1,2]"}}));
}

TEST_F(Config, SwitchesTurnOnAndOff) {
  const Settings settings = *load("", {{"TICKHALL_AGONES", "Yes"}}, {"--on-demand", "--discovery=false"});
  EXPECT_TRUE(settings.agones);
  EXPECT_TRUE(settings.on_demand);
  EXPECT_FALSE(settings.discovery);
}

TEST_F(Config, ThePageIsForEveryoneUnlessAnAddressIsGiven) {
  EXPECT_EQ(load("web = 8001")->web->to_string(), "0.0.0.0:8001");
  EXPECT_EQ(load("web = 'http://127.0.0.1/'")->web->to_string(), "127.0.0.1:8000");
  EXPECT_FALSE(load("web = 8001", {{"TICKHALL_WEB", "off"}})->web);
}

TEST_F(Config, ProxiesComeAsAListWhichAStrongerSourceReplaces) {
  const std::string two = "trusted_proxy = ['10.0.0.0/8', '::1']";
  EXPECT_EQ(load(two)->trusted_proxies.size(), 2U);
  EXPECT_EQ(load(two, {{"TICKHALL_TRUSTED_PROXY", "::1"}})->trusted_proxies.size(), 1U);
  EXPECT_EQ(load(two, {}, {"--trusted-proxy", "::1, ::2", "--trusted-proxy", "::3"})->trusted_proxies.size(), 3U);
  EXPECT_THAT(error_of("trusted_proxy = 'nginx'"), HasSubstr("\"nginx\" is not an IP address"));
}

TEST_F(Config, APasswordIsTakenAsItIs) {
  for (const std::string password : {"[a,b]", " two words ", "-x", "\"quoted\"", ""}) {
    EXPECT_EQ(load("password = 'other'", {}, {"--password", password})->room.password, password);
  }
}

TEST_F(Config, RoomsInheritExceptForAnotherGamesLevelAndOptions) {
  const Settings settings =
      *load("password = 'x'\nlevel = 'a.json'\nset.a = 1\n[rooms.Same]\nset.b = 2\n[rooms.other]\ngame = 'swarm'");
  ASSERT_EQ(settings.rooms.size(), 3U);
  EXPECT_EQ(settings.rooms[1].name, "same");
  EXPECT_EQ(settings.rooms[1].options, (Options{{"a", "1"}, {"b", "2"}}));
  EXPECT_EQ(settings.rooms[1].level, folder_ / "a.json");
  EXPECT_EQ(settings.rooms[2].password, "x");
  EXPECT_TRUE(settings.rooms[2].options.empty());
  EXPECT_TRUE(settings.rooms[2].level.empty());
}

TEST_F(Config, AFlagBeatsTheTableOfMainButNotThatOfAnotherRoom) {
  const Settings settings = *load("[rooms.a]\ntick_rate = 10\n[rooms.main]\ntick_rate = 10", {}, {"--tick-rate", "30"});
  EXPECT_EQ(settings.rooms[0].tick_rate, 30);
  EXPECT_EQ(settings.rooms[1].tick_rate, 10);
}

TEST_F(Config, ReadsAFileAsWindowsSavesIt) {
  const Settings settings = *load("\xEF\xBB\xBF\r\nMax-Clients = \"8\"\r\nGAME = 'Swarm'\r\n");
  EXPECT_EQ(settings.room.max_clients, 8);
  EXPECT_EQ(settings.room.game, "swarm");
}

TEST_F(Config, AnErrorNamesTheLineAndTheNearestChoice) {
  EXPECT_THAT(error_of("\n\nmax_client = 3"),
              EndsWith(R"(server.toml:3: unknown key "max_client"; did you mean "max_clients"?)"));
  EXPECT_THAT(error_of("[rooms.a]\ngame = 'swarn'"),
              EndsWith(R"(server.toml:2: game: unknown game "swarn"; did you mean "swarm"?)"));
  EXPECT_THAT(error_of("\nport = 70000"), EndsWith(R"(:2: port: "70000" is not a whole number from 0 to 65535)"));
  EXPECT_THAT(error_of("[rooms.a]\nport = 1"), HasSubstr(":2: port: this is set for the whole server"));
  EXPECT_THAT(error_of("port = 1\nname = oops"), HasSubstr("server.toml:2: "));
  EXPECT_THAT(error_of("[[rooms]]\nname = 'a'"), HasSubstr("[rooms.arena]"));
  EXPECT_THAT(error_of("[rooms.'../a']"), HasSubstr(":1: \"../a\" is not a room name"));
  EXPECT_THAT(error_of("[rooms.a]\n[rooms.A]"), HasSubstr("two rooms named a"));
  EXPECT_THAT(error_of("tick_rate = 1\ntick-rate = 2"), HasSubstr("tick_rate is set twice"));
  EXPECT_THAT(error_of("port = [1]"), HasSubstr(":1: port takes"));
}

TEST_F(Config, AnErrorNamesTheFlagOrTheVariable) {
  EXPECT_EQ(error_of("", {}, {"--prot=1"}), R"(unknown flag "--prot"; did you mean "--port"?)");
  EXPECT_EQ(error_of("", {}, {"--port"}), R"("--port" needs a value; see --help)");
  EXPECT_EQ(error_of("", {}, {"--set", "x"}), R"(--set: "x" is not KEY=VALUE)");
  EXPECT_THAT(error_of("", {{"TICKHALL_DURATION", "nan"}}), HasSubstr("TICKHALL_DURATION: \"nan\" is not a number"));
  EXPECT_THAT(error_of("", {}, {"--tick-rate", "20", "--snapshot-rate", "30"}), HasSubstr("above the tick rate"));
}

TEST_F(Config, AnErrorNeverRepeatsASecret) {
  EXPECT_THAT(error_of("admin_token = 'hunter2'"),
              testing::AllOf(HasSubstr("16 characters"), testing::Not(HasSubstr("hunter2"))));
  EXPECT_THAT(error_of("", {}, {"--password", "hunter2\n"}),
              testing::AllOf(HasSubstr("printable"), testing::Not(HasSubstr("hunter2"))));
}

TEST_F(Config, TheTokenCanComeFromAFile) {
  folder_.write("token", "0123456789abcdef\r\n");
  EXPECT_EQ(load("admin_token_file = 'token'")->admin_token, "0123456789abcdef");
}

TEST_F(Config, AnHttpPortAloneMeansLoopback) {
  EXPECT_EQ(load("http = 9000")->http->to_string(), "127.0.0.1:9000");
  EXPECT_EQ(load("http = 'http://[::1]:9000/'")->http->to_string(), "[::1]:9000");
  EXPECT_FALSE(load("http = 9000", {}, {"--http", "off"})->http);
}

TEST_F(Config, RefusesAKeyNestedTooDeeply) {
  std::string key = "a";
  for (int depth = 0; depth < 100'000; ++depth) key += ".a";
  EXPECT_THAT(error_of(key + " = 1"), HasSubstr("too many dots"));
}

TEST_F(Config, AnUnknownVariableEarnsAWarning) {
  EXPECT_THAT(unknown_variables({{"HOME", "/"}, {"TICKHALL_PORT", "1"}, {"TICKHALL_PASWORD", "x"}}),
              testing::ElementsAre(EndsWith("did you mean \"TICKHALL_PASSWORD\"?")));
}

TEST_F(Config, TheSampleLoadsAndTheManualHasEveryKey) {
  EXPECT_EQ(load(*read_text_file(test::source_path("deploy/server.toml"), 1 << 20))->rooms.size(), 3U);
  const std::string manual = *read_text_file(test::source_path("docs/configuration.md"), 1 << 20);
  for (const Setting& setting : all_settings())
    EXPECT_NE(manual.find("`" + setting.key() + "`"), std::string::npos) << setting.name;
}

TEST_F(Config, TheAdminApiDescribesARoomWithTheSameKeys) {
  const Settings settings = *load("");
  const AdminFields fields = *AdminFields::parse(R"({"name": "A", "game": "swarm", "tick_rate": 30, "set": {"n": 5}})");
  const HostedRoomSettings room = *AdminFields::parse(fields.to_json())->room(settings);
  EXPECT_EQ(room.name, "a");
  EXPECT_EQ(room.tick_rate, 30);
  EXPECT_EQ(room.options, (Options{{"n", "5"}}));
  EXPECT_THAT(AdminFields::parse(R"({"name": "a", "gmae": "x"})")->room(settings).error().message,
              HasSubstr("\"game\""));
  EXPECT_FALSE(AdminFields::parse("[]"));
  EXPECT_FALSE(AdminFields::parse(R"({"set": )" + std::string(20'000, '[') + std::string(20'000, ']') + "}"));
}

TEST_F(Config, NumbersInTheFileAreTakenAsWritten) {
  const Settings settings = *load(R"(
seed = 18446744073709551615  # as the log has it
name = "seed = 18446744073709551615"
set = { note = "é", version = 1.10, size = 1_000, whole = 2.0 }
password = 1.10
rooms = { a = { seed = 9223372036854775808, password = 0x1F }, b = { password = 123456789012345678901234567890 } }
)");
  EXPECT_EQ(settings.room.seed, UINT64_MAX);
  EXPECT_EQ(settings.name, "seed = 18446744073709551615");
  EXPECT_EQ(settings.room.options, (Options{{"note", "é"}, {"version", "1.10"}, {"size", "1000"}, {"whole", "2"}}));
  EXPECT_EQ(settings.rooms[1].seed, std::uint64_t{1} << 63);
  EXPECT_EQ(std::tuple(settings.room.password, settings.rooms[1].password, settings.rooms[2].password),
            std::tuple("1.10", "0x1F", "123456789012345678901234567890"));
  EXPECT_EQ(load("password = '''\na=1234567890123456789,'''")->room.password, "a=1234567890123456789,");
  EXPECT_THAT(error_of("seed = 18446744073709551616"), HasSubstr("server.toml:1: seed"));
  EXPECT_EQ(AdminFields::parse(R"({"password" : 1.10, "grace": 2.0})")->get("password"), "1.10");
}

TEST_F(Config, WhatKubernetesSetsOrAFlagBeatsIsNoError) {
  const Environment service{{"TICKHALL_PORT", "udp://10.0.0.5:7777"},
                            {"TICKHALL_PORT_7777_UDP_ADDR", "10.0.0.5"},
                            {"TICKHALL_SERVICE_HOST", "10.0.0.5"}};
  EXPECT_EQ(load("port = 9", service)->bind.port, 9);
  EXPECT_TRUE(load("", service)->warnings.empty());
  EXPECT_EQ(load("", {{"TICKHALL_TICK_RATE", "fast"}}, {"--tick-rate", "30"})->room.tick_rate, 30);
}

TEST_F(Config, TheEnvFileGivesBackWhatComposeHasSpoiledOrDropped) {
  const auto through_compose = [&](const std::string& line, const std::string& passed_on) {
    const std::string file =
        folder_.write(".env", "\xEF\xBB\xBF# Ours\r\nexport TICKHALL_WORKERS = 3 # few\r\n" + line + "\r\n").string();
    return load("", {{"TICKHALL_COMPOSE_ENV", file}, {"TICKHALL_PASSWORD", passed_on}});
  };
  EXPECT_EQ(through_compose("TICKHALL_PASSWORD=$ecret", "")->room.password, "$ecret");
  EXPECT_EQ(through_compose("TICKHALL_PASSWORD=pa$word", "pa")->room.password, "pa$word");
  EXPECT_EQ(through_compose("TICKHALL_PASSWORD=\"a #$b\\\"\" # c", "a #\"")->room.password, "a #$b\"");
  EXPECT_EQ(through_compose("TICKHALL_PASSWORD='$a b'", "$a b")->room.password, "$a b");
  EXPECT_EQ(through_compose("TICKHALL_PASSWORD=${VAULT}", "from the vault")->room.password, "from the vault");
  EXPECT_EQ(through_compose("TICKHALL_PASSWORD=plain", "from the shell")->room.password, "from the shell");
  EXPECT_EQ(through_compose("TICKHALL_PASSWORD=", "")->workers, 3);
  EXPECT_THAT(through_compose("TICKHALL_PASSWORD=${UNSET}", "").error().message, HasSubstr("come out empty"));
  EXPECT_THAT(error_of("", {{"TICKHALL_COMPOSE_ENV", folder_.path().string()}, {"TICKHALL_PASSWORD", ""}}),
              HasSubstr("come out empty"));
  const std::string dropped = folder_.write("dropped", "export\tTICKHALL_PASSWORD=a${b\t# c").string();
  EXPECT_THAT(error_of("", {{"TICKHALL_COMPOSE_ENV", dropped}}), HasSubstr("come out empty"));
  EXPECT_TRUE(load("", {{"TICKHALL_COMPOSE_ENV", (folder_ / "absent").string()}}));
}

TEST(Compose, PassesOnEverySetting) {
  const std::string compose = test::text_in(test::source_path("docker-compose.yml"));
  for (const Setting& setting : all_settings()) {
    if (setting.name == "watched") continue;
    EXPECT_THAT(compose, HasSubstr(setting.name == "port" ? "[--port, \"${TICKHALL_PORT:-7777}\"]"
                                                          : "      " + setting.variable() + ":"));
  }
  EXPECT_THAT(compose, testing::AllOf(HasSubstr("driver: json-file"), HasSubstr("pull_policy: never\n    build:")));
}

}  // namespace
}  // namespace tickhall::detail
