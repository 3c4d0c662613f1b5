// The admin API and its command line, against the real server.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "integration/hosting.hpp"

namespace tickhall::test {
namespace {

using testing::HasSubstr;

/// Every route that the manual lists, with a body that would take effect.
std::vector<detail::HttpRequest> documented_routes() {
  const std::string manual = *detail::read_text_file(source_path("docs/http.md"), 1 << 20);
  std::vector<detail::HttpRequest> routes;
  for (const std::string_view code : detail::split(manual, '`')) {
    const std::vector<std::string_view> words = detail::split(code, ' ');
    if (words.size() != 2 || !words[1].starts_with("/admin/")) continue;
    const std::string path = words[1] == "/admin/rooms/ROOM" ? "/admin/rooms/main" : std::string(words[1]);
    routes.push_back(
        {std::string(words[0]), path, words[0] == "POST" && path == "/admin/rooms" ? R"({"name": "x"})" : ""});
  }
  return routes;
}

TEST(Admin, EveryRouteRefusesAMissingOrWrongToken) {
  Hosted server({});
  server.join("ann");
  std::vector<detail::HttpRequest> routes = documented_routes();
  ASSERT_EQ(routes.size(), 20U);
  for (detail::HttpRequest& request : routes) {
    for (const std::string& token : {std::string(), std::string("wrong"), admin_token.substr(1), admin_token + "0"}) {
      request.token = token;
      EXPECT_EQ(server.call(request).status, 401) << request.method << ' ' << request.path;
    }
  }
  const nlohmann::json status = server.status();
  EXPECT_EQ(status.at("rooms").size(), 1U);
  EXPECT_EQ(status.at("rooms").at(0).at("name"), "main");
  EXPECT_EQ(status.at("draining"), false);

  for (detail::HttpRequest& request : routes) {
    request.token = admin_token;
    if (request.path == "/admin/rooms/main") continue;
    EXPECT_THAT(server.call(request).body, testing::Not(testing::AnyOf(HasSubstr("token"), HasSubstr("no route"))))
        << request.path;
  }
  EXPECT_THAT(server.process.errors(), testing::Not(HasSubstr(admin_token)));
}

TEST(Admin, IsOffWithoutAToken) {
  Hosted server({}, {});
  for (const detail::HttpRequest& request : documented_routes())
    EXPECT_EQ(server.call(request).status, 403) << request.path;
  const Finished list = server.admin({"list"});
  EXPECT_EQ(list.status, 1);
  EXPECT_THAT(list.errors, HasSubstr("--admin-token"));
}

TEST(Admin, RefusesBadBodies) {
  Hosted server({});
  const auto post = [&](const std::string& path, const std::string& body) {
    return server.call({"POST", path, body, admin_token});
  };
  EXPECT_EQ(post("/admin/rooms", "{").status, 400);
  EXPECT_EQ(post("/admin/rooms", R"({"name": "../x"})").status, 400);
  EXPECT_EQ(post("/admin/rooms", R"({"name": "x", "state": "/tmp"})").status, 400);
  EXPECT_EQ(post("/admin/rooms", R"({"name": "main"})").status, 409);
  EXPECT_THAT(post("/admin/kick", R"({"playr": "ann"})").body, HasSubstr("did you mean"));
  EXPECT_EQ(post("/admin/announce", std::string(100'000, ' ')).status, 413);
}

TEST(Admin, CreatesAndClosesRoomsWhichLastOverARestart) {
  const ScratchFolder folder;
  {
    Hosted server({"--state", folder.path()});
    ASSERT_EQ(server.admin({"create", "crowd", "--game", "swarm", "--set", "entities=20"}).status, 0);
    ASSERT_EQ(server.admin({"create", "brief"}).status, 0);
    const Finished faulty = server.admin({"create", "faulty", "--set", "nothing=1"});
    EXPECT_EQ(faulty.status, 2);
    EXPECT_THAT(faulty.errors, HasSubstr("nothing"));
    const Client& client = server.join("ann", "brief");
    ASSERT_EQ(server.admin({"close", "brief"}).status, 0);
    EXPECT_EQ(server.end_of(client), EndReason::room_closed);
    EXPECT_EQ(server.admin({"close", "brief"}).status, 1);
    EXPECT_EQ(server.process.stop(), 0);
  }
  Hosted server({"--state", folder.path()});
  EXPECT_EQ(nlohmann::json::parse(server.admin({"list", "--json"}).output).at("rooms").size(), 2U);
  EXPECT_EQ(server.join("ann", "crowd").match().game, "swarm");
}

TEST(Admin, AClosedRoomOfTheConfigKeepsItsNameAndItsSave) {
  const ScratchFolder folder;
  const std::string config = folder.write("server.toml", "[rooms.club]\npassword = 'secret'\n").string();
  Hosted server({"--config", config, "--state", folder / "state", "--on-demand"});
  ASSERT_EQ(server.admin({"save"}).status, 0);
  ASSERT_EQ(server.admin({"close", "club"}).status, 0);
  EXPECT_EQ(server.join("stranger", "club").ending().reason, EndReason::no_such_room);
  ASSERT_TRUE(server.until([&] { return server.admin({"create", "club", "--set", "nothing=1"}).status == 2; }));
  ASSERT_EQ(server.process.stop(), 0);
  EXPECT_TRUE(std::filesystem::exists(folder / "state/saves/club.save"));
}

TEST(Admin, KicksOnePlayerAndRefusesToGuess) {
  Hosted server({});
  const Client& ann = server.join("ann");
  const Client& first_bob = server.join("bob");
  server.join("bob");
  EXPECT_THAT(server.admin({"kick", "bob"}).errors, HasSubstr("2 players"));
  EXPECT_EQ(server.admin({"kick", "ann", "--reason", "Be kind"}).status, 0);
  EXPECT_EQ(server.end_of(ann), EndReason::kicked);
  EXPECT_EQ(ann.ending().detail, "Be kind");
  EXPECT_EQ(server.admin({"kick", "--client", "2"}).status, 0);
  EXPECT_EQ(server.end_of(first_bob), EndReason::kicked);
  EXPECT_TRUE(server.until([&] { return server.status().at("rooms").at(0).at("players").size() == 1; }));
}

TEST(Admin, ABanLastsOverARestartUntilItIsLifted) {
  const ScratchFolder folder;
  {
    Hosted server({"--state", folder.path()});
    const Client& ann = server.join("ann");
    EXPECT_EQ(server.admin({"ban", "ann"}).output, "banned 127.0.0.1\n");
    EXPECT_EQ(server.end_of(ann), EndReason::banned);
  }
  Hosted server({"--state", folder.path()});
  EXPECT_EQ(server.join("ann").ending().reason, EndReason::banned);
  EXPECT_EQ(server.admin({"bans"}).output, "127.0.0.1\n");
  EXPECT_EQ(server.admin({"unban", "127.0.0.1"}).status, 0);
  EXPECT_EQ(server.join("ann").state(), ClientState::playing);
}

TEST(Admin, AnAnnouncementReachesThePlayers) {
  Hosted server({});
  auto announcements = server.join("ann").world().listen<Announcement>();
  EXPECT_EQ(server.admin({"announce", "Last round"}).status, 0);
  std::string heard;
  server.until([&] {
    for (const Announcement& announcement : announcements.read()) heard += std::string_view(announcement.text);
    return !heard.empty();
  });
  EXPECT_EQ(heard, "Last round");
  EXPECT_NE(server.admin({"announce", "two\nlines"}).status, 0);
}

TEST(Admin, ASaveSurvivesAKill) {
  const ScratchFolder folder;
  const Arguments arguments{"--state", folder.path(), "--save-interval", "3600"};
  {
    Hosted server(arguments);
    server.join("ann");
    EXPECT_EQ(server.admin({"save"}).output, "saved 1 room\n");
    server.process.kill();
  }
  const nlohmann::json player = Hosted(arguments).status().at("rooms").at(0).at("players").at(0);
  EXPECT_EQ(player.at("name"), "ann");
  EXPECT_EQ(player.at("present"), false);
}

TEST(Admin, FetchesRecordingsAndNothingElse) {
  const ScratchFolder folder;
  Hosted server({"--record", folder / "recordings", "--state", folder / "state"});
  server.join("ann").leave();
  nlohmann::json listed;
  ASSERT_TRUE(server.until([&] {
    listed = nlohmann::json::parse(server.admin({"recordings", "--json"}).output).at("recordings");
    return !listed.empty() &&
           server.admin({"fetch", listed[0].value("name", ""), "--output", folder / "copy"}).status == 0 &&
           server.command({"replay", "verify", folder / "copy"}).status == 0;
  }));
  EXPECT_EQ(listed.size(), 1U);
  EXPECT_EQ(server.admin({"fetch", "../state/identity.key", "--output", folder / "key"}).status, 1);
  EXPECT_FALSE(std::filesystem::exists(folder / "key"));
}

TEST(Admin, FetchingBesideTheServerSparesTheRecording) {
  const ScratchFolder folder;
  const std::filesystem::path recording = folder.write("old.tickhall", "a match");
  Hosted server({"--record", folder.path()});
  const Finished fetch =
      run("tickhall-server", {"admin", "fetch", "old.tickhall", "--http", server.http.to_string()}, {}, folder.path());
  EXPECT_EQ(fetch.status, 2);
  EXPECT_THAT(fetch.errors, HasSubstr("--output"));
  EXPECT_EQ(server.admin({"fetch", "old.tickhall", "--output", recording}).status, 0);
  EXPECT_EQ(text_in(recording), "a match");
}

TEST(Admin, ADrainedServerStopsWhenItsLastPlayerLeaves) {
  Hosted server({});
  Client& ann = server.join("ann");
  ASSERT_EQ(server.admin({"drain"}).status, 0);
  EXPECT_EQ(server.get("/readyz").status, 503);
  EXPECT_EQ(server.get("/healthz").status, 200);
  EXPECT_EQ(server.join("bob").ending().reason, EndReason::draining);
  ann.leave();
  EXPECT_EQ(server.process.wait(), 0);
}

}  // namespace
}  // namespace tickhall::test
