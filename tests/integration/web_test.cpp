// The public web port of a real server, without a browser. tests/browser/ has the page itself.
#include <gmock/gmock.h>

#include "integration/web_hosting.hpp"
#include "web/forwarding.hpp"

namespace tickhall::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Web, ServesThePagesFilesCompressedAndOnlyThoseWithAHashForGood) {
  const WebHosted server({});
  const std::string front = server.ask("GET /");
  EXPECT_THAT(front, testing::AllOf(HasSubstr("Cache-Control: no-cache"), HasSubstr("script-src 'self'"),
                                    Not(HasSubstr("unsafe-inline")), testing::EndsWith("front")));
  EXPECT_THAT(server.ask("GET /main-AB12.js", "Accept-Encoding: gzip, br\r\n"),
              testing::AllOf(HasSubstr("immutable"), HasSubstr("Content-Encoding: gzip"), testing::EndsWith("packed")));
  EXPECT_THAT(server.ask("GET /main-AB12.js", "Accept-Encoding: gzip;q=0\r\n"), testing::EndsWith("plain"));
  server.folder.write("page/final_2.tickhall", "match");
  EXPECT_THAT(server.ask("GET /final_2.tickhall"), testing::AllOf(HasSubstr("no-cache"), testing::EndsWith("match")));
}

TEST(Web, GivesNoAdminRouteMetricOrFileOutsideItsOwn) {
  const WebHosted server({});
  for (const std::string path :
       {"/admin/rooms", "/metrics", "/status", "/healthz", "/../secret.txt", "/%2e%2e/secret.txt", "/..%5Csecret.txt",
        "//secret.txt", "/.hidden.txt", "/notes.key", "/index.html%00.js"}) {
    EXPECT_THAT(server.ask("GET " + path, "Authorization: Bearer " + admin_token + "\r\n"), HasSubstr(" 404 ")) << path;
  }
  EXPECT_THAT(server.ask("POST /admin/drain"), HasSubstr(" 405 "));
}

TEST(Web, ListsMainAndTheRoomsThatSaySoWithTheirPlayers) {
  const ScratchFolder folder;
  WebHosted server({"--name", "<b>\"Zoë\"", "--config",
                    folder.write("c.toml", "[rooms.shown]\nlisted = true\npassword = 'x'\n[rooms.secret]\n")});
  server.join("ann");
  ASSERT_TRUE(server.until([&] { return server.lobby()["rooms"][0]["players"] == 1; }));
  EXPECT_EQ(server.lobby()["name"], "<b>\"Zoë\"");
  EXPECT_EQ(server.lobby()["rooms"], R"([{"name": "main", "game": "balls", "players": 1, "password": false},
                                          {"name": "shown", "game": "balls", "players": 0, "password": true}])"_json);
}

TEST(Web, TellsABrowserToSendToThePagesHostUnlessThereIsAPublicAddress) {
  const WebHosted plain({});
  const std::string port = plain.address.substr(plain.address.find(':') + 1);
  EXPECT_EQ(plain.candidates("192.0.2.7"), std::vector<std::string>{"192.0.2.7 " + port});
  EXPECT_EQ(plain.candidates("game.example"), (std::vector<std::string>{"127.0.0.1 " + port, "game.example " + port}));
  EXPECT_EQ(plain.candidates("a b"), std::vector<std::string>{"127.0.0.1 " + port});
  const WebHosted outside({"--public-address", "192.0.2.9:9"});
  EXPECT_EQ(outside.candidates("192.0.2.7"), std::vector<std::string>{"192.0.2.9 9"});
  EXPECT_THAT(outside.candidates("10.0.0.7"), testing::ElementsAre("192.0.2.9 9", testing::StartsWith("10.0.0.7 ")));
  EXPECT_THAT(plain.ask("POST /webrtc", "", "hello"), HasSubstr("it is not SDP"));
}

TEST(Web, BelievesAForwardedAddressOnlyAsFarAsTheProxiesAreTrusted) {
  using detail::IpAddress;
  using detail::IpRange;
  const std::vector<IpRange> trusted{*IpRange::parse("10.0.0.0/9"), *IpRange::parse("::1")};
  const auto visitor = [&](const char* peer, const char* forwarded) {
    return detail::visitor_behind(*IpAddress::parse(peer), forwarded, trusted).to_string();
  };
  EXPECT_EQ(visitor("10.128.0.1", "192.0.2.1"), "10.128.0.1");
  EXPECT_EQ(visitor("10.127.0.1", "192.0.2.1"), "192.0.2.1");
  EXPECT_EQ(visitor("::1", "10.0.0.9, 192.0.2.1:4711, 10.0.0.2"), "192.0.2.1");
  EXPECT_EQ(visitor("::1", "[2001:db8::1]:80"), "2001:db8::1");
  EXPECT_EQ(visitor("::1", "192.0.2.1, unknown"), "::1");
  EXPECT_EQ(visitor("::1", ""), "::1");
  EXPECT_THAT(IpRange::parse("10.0.0.0/33").error().message, HasSubstr("0 to 32"));
}

TEST(Web, SaysSoIfThePageIsMissingOrThePortIsTaken) {
  const ScratchFolder empty;
  const Finished missing = run("tickhall-server", on_loopback({"--web", "127.0.0.1:0", "--web-files", empty.path()}));
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.errors, HasSubstr("no index.html"));

  const WebHosted first({});
  const Finished taken =
      run("tickhall-server", on_loopback({"--web", first.web.to_string(), "--web-files", first.page}));
  EXPECT_EQ(taken.status, 1);
  EXPECT_THAT(taken.errors, HasSubstr("choose another with --web"));
}

TEST(WebSockets, ClosesTheOldestThatNeverSpokeToMakeRoom) {
  WebHosted server({});
  const std::string request = "GET /" + server.lobby()["socket"].get<std::string>();
  std::list<RawConnection> silent;
  for (int count = 0; count < 257; ++count)
    ASSERT_THAT(silent.emplace_back(server.web, request, upgrade_headers).read_head(), HasSubstr(" 101 "));
  EXPECT_EQ(silent.front().read_all(), "");

  // The newest still works: a hello, in a frame with a mask of zeros, gets its challenge.
  silent.back().write(std::string("\x82\xFE\x00\xA0\0\0\0\0", 8) +
                      std::string(text_of(wire_bytes(detail::HelloPacket{}))));
  EXPECT_THAT(silent.back().read_some(), testing::StartsWith("\x82\x29\x02tkh"));
}

TEST(WebSockets, OpenOnlyAtThePathThatThePageWasToldAndEndOnAnOverlongMessage) {
  WebHosted server({});
  EXPECT_THAT(RawConnection(server.web, "GET /socket", upgrade_headers).read_head(), HasSubstr(" 404 "));
  const std::string request = "GET /" + server.lobby()["socket"].get<std::string>();
  EXPECT_THAT(server.ask(request), HasSubstr("Upgrade and Connection"));

  RawConnection socket(server.web, request, upgrade_headers);
  ASSERT_THAT(socket.read_head(), HasSubstr(" 101 "));
  socket.write(std::string("\x82\xFE\x04\xB1\0\0\0\0", 8) + std::string(1201, 'x'));
  EXPECT_EQ(socket.read_all(), "");
}

}  // namespace
}  // namespace tickhall::test
