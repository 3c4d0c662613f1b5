#include "client/app/programs.hpp"

namespace tickhall::test {
namespace {

/// Where a ball comes to rest against a wall of the court, and under its middle block.
constexpr double at_wall = 9.6875;
constexpr double under_block = 4.1875;

bool is_at(const Json& player, const char* axis, double place) {
  return !player.is_null() && std::abs(player[axis].get<double>() - place) < 0.002;
}

TEST(RealClients, FourPadsOnTwoClientsMoveAndScoreAndAReplugKeepsItsSeat) {
  const LocalServer server;
  const std::string two_pads = std::string(join_with_one_pad) + "0 1 plug\n0 1 start 1\n";
  TracedClient ann({server.address, "--name", "ann"},
                   two_pads + "0 0 leftx -1\n0.3 1 unplug\n0.4 1 plug\n0.4 1 a 1\n0.4 1 leftx 1");
  TracedClient bob({server.address, "--name", "bob"}, two_pads + "0 0 lefty -1\n0 1 lefty -1");
  const auto all_at_rest = [](const Json& frame) {
    return is_at(player_in(frame, "ann"), "x", -at_wall) && is_at(player_in(frame, "ann 2"), "x", at_wall) &&
           is_at(player_in(frame, "bob"), "y", under_block) && is_at(player_in(frame, "bob 2"), "y", under_block);
  };
  ASSERT_TRUE(ann.shows(all_at_rest));
  ASSERT_TRUE(bob.shows(all_at_rest));

  ASSERT_EQ(ann.frames.back()["players"].size(), 4U);
  for (const Json& seen : ann.frames.back()["players"]) {
    const Json other = player_in(bob.frames.back(), seen["name"].get<std::string>());
    EXPECT_TRUE(is_at(other, "x", seen["x"]) && is_at(other, "y", seen["y"])) << seen << other;
    EXPECT_EQ(seen["id"], other["id"]);
    EXPECT_NE(seen["local"], other["local"]);
  }
  ASSERT_EQ(ann.process.stop(), 0) << ann.process.errors();
  const Json world = ann.dump();
  const auto has_scored = [](const Json& entity) { return entity.contains("Player") && entity["Player"]["score"] > 0; };
  EXPECT_GE(std::ranges::count_if(world["entities"], has_scored), 2);
}

struct Response {
  double seconds = 0;
  int frames = 0;
};

/// From a push of the stick to the first frame in which the ball has moved. Pushes repeat, and the first one counts
/// that finds the ball on the court.
Response response_to_a_push(const Arguments& arguments) {
  constexpr double period = 1.5;
  std::string script(join_with_one_pad);
  for (int push = 1; push < 40; ++push) {
    script += std::to_string(push * period) + " 0 leftx 1\n" + std::to_string(push * period + 0.5) + " 0 leftx 0\n";
  }
  TracedClient client(joined({"--name", "ann", "--latency", "200"}, arguments), script);
  EXPECT_TRUE(client.shows([](const Json& frame) { return !player_in(frame, "ann").is_null(); }));
  const double pushed = std::ceil(client.frames.back()["t"].get<double>() / period + 0.4) * period;
  Response response;
  double rest = 0;
  EXPECT_TRUE(client.shows([&](const Json& frame) {
    const double x = player_in(frame, "ann")["x"];
    response.seconds = frame["t"].get<double>() - pushed;
    if (response.seconds < 0) rest = x;
    response.frames += response.seconds >= 0 ? 1 : 0;
    return x > rest + 0.001;
  }));
  return response;
}

TEST(RealClients, OnASlowLinkAPushShowsWithinThreeFrames) {
  const LocalServer server;
  EXPECT_LE(response_to_a_push({server.address}).frames, 3);
}

TEST(RealClients, WithoutPredictionAPushTakesTheRoundTrip) {
  const LocalServer server;
  EXPECT_GE(response_to_a_push({server.address, "--no-predict"}).seconds, 0.2);
}

TEST(RealClients, OnABadLinkARemoteBallGlidesAtItsTrueSpeed) {
  const LocalServer server;
  TracedClient watcher({server.address, "--spectate", "--latency", "200", "--jitter", "30", "--loss", "5"}, "");
  ASSERT_TRUE(watcher.shows(any_frame));
  const TracedClient ann({server.address, "--name", "ann"}, std::string(join_with_one_pad) + "0 0 leftx -1");
  ASSERT_TRUE(watcher.shows([](const Json& frame) { return is_at(player_in(frame, "ann"), "x", -at_wall); }));

  // Against the tick shown rather than the clock, and by the median, so that a busy machine changes nothing.
  std::vector<double> speeds;
  for (std::size_t index = 1; index < watcher.frames.size(); ++index) {
    const Json& before = watcher.frames[index - 1];
    const Json& after = watcher.frames[index];
    const double ticks = after["tick"].get<double>() - before["tick"].get<double>();
    if (before["players"].empty() || ticks <= 0) continue;
    speeds.push_back((before["players"][0]["x"].get<double>() - after["players"][0]["x"].get<double>()) / ticks * 60);
  }
  std::ranges::sort(speeds);
  EXPECT_NEAR(speeds.at(speeds.size() / 2), 3.125, 0.15);
}

TEST(RealClients, TheConnectScreenJoinsARecentServerAndRemembersItsGame) {
  const LocalServer server;
  const ScratchFolder folder;
  const std::filesystem::path settings =
      folder.write("client.json", Json{{"name", "cat"}, {"recent", {{{"address", server.address}}}}}.dump());
  // The first tap connects, and the first one after that has succeeded takes a seat.
  TracedClient client({"--settings", settings, "--search", server.address},
                      "0 0 plug\n" + taps({"a"}) + taps(Arguments(500, "x"), 0.5));
  ASSERT_TRUE(client.shows([](const Json& frame) { return !player_in(frame, "cat").is_null(); }));
  ASSERT_EQ(client.process.stop(), 0);
  EXPECT_EQ(Json::parse(text_in(settings))["recent"][0]["game"], "balls");
}

TEST(RealClients, EndingWhileDisconnectedIsAFailureThatStillLeavesTheDump) {
  LocalServer server;
  TracedClient client({server.address}, "");
  ASSERT_TRUE(client.shows(any_frame));
  ASSERT_EQ(server.process.stop(), 0);
  // While reconnecting, the time shown stands still.
  double tick = 0;
  double since = 0;
  ASSERT_TRUE(client.shows([&](const Json& frame) {
    if (std::exchange(tick, frame["tick"].get<double>()) != frame["tick"]) since = frame["t"];
    return frame["t"].get<double>() - since > 0.5;
  }));
  EXPECT_EQ(client.process.stop(), 1);
  EXPECT_NE(client.process.errors().find("the server shut down"), std::string::npos) << client.process.errors();
  EXPECT_FALSE(client.dump()["entities"].empty());
}

TEST(Identity, AKilledClientIsBackInItsSeatAndNobodyElseIs) {
  const LocalServer server;
  const ScratchFolder home;
  const auto own_avatar = [](TracedClient& client) {
    Json found;
    EXPECT_TRUE(client.shows([&](const Json& frame) {
      for (const Json& player : frame["players"]) found = player["local"] == true ? player["id"] : found;
      return !found.is_null();
    }));
    return found;
  };
  const Arguments here{server.address, "--name", "ann", "--settings", home / "client.json"};
  TracedClient first(here, "0 key space 1");
  const Json avatar = own_avatar(first);
  TracedClient beside(here, join_with_one_pad);
  EXPECT_NE(own_avatar(beside), avatar);
  first.process.kill();
  first.process.wait();
  TracedClient namesake({server.address, "--name", "ann"}, join_with_one_pad);
  EXPECT_NE(own_avatar(namesake), avatar);
  TracedClient again(here, "");
  EXPECT_EQ(own_avatar(again), avatar);
  EXPECT_TRUE(beside.process.running());
}

TEST(Aim, AScriptedMouseShowsInTheTraceAndReachesTheServer) {
  Process server(TICKHALL_PARTY_SERVER, {"--bind", "127.0.0.1", "--port", "0"});
  std::string script = "0 mouse left 1\n0 mouse left 0\n";
  for (int second = 1; second < 50; ++second) script += std::to_string(second) + " mouse move 0 -100000\n";
  TracedClient client({server.wait_for_address(), "--name", "ann"}, script);
  ASSERT_TRUE(client.shows([](const Json& frame) {
    return player_in(frame, "ann").contains("pitch") && player_in(frame, "ann")["pitch"] == 89;
  }));
  const double turned = client.frames.back()["tick"];
  ASSERT_TRUE(client.shows([&](const Json& frame) { return frame["tick"] > turned + 60; }));
  ASSERT_EQ(client.process.stop(), 0);
  const Json dump = client.dump();
  EXPECT_NEAR(dump["entities"].back()["tickhall.Aim"]["pitch"].get<double>(), 89, 0.02);
}

}  // namespace
}  // namespace tickhall::test
