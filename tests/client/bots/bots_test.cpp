#include <algorithm>
#include <set>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "bots/crowd.hpp"
#include "net/simulated/network.hpp"
#include "support/process.hpp"

namespace tickhall::detail {
namespace {

using namespace std::chrono_literals;

class Bots : public testing::Test {
 protected:
  test::Arguments with_report(test::Arguments flags) const {
    flags.insert(flags.end(), {address, "--report", folder / "report.json"});
    return flags;
  }
  nlohmann::json report() const { return nlohmann::json::parse(*read_text_file(folder / "report.json", 4096)); }

  test::ScratchFolder folder;
  test::Process server{"tickhall-server",
                       {"--game", "swarm", "--bind", "127.0.0.1", "--port", "0", "--max-clients", "8"}};
  std::string address = server.wait_for_address();
};

}  // namespace

TEST(Pilot, SteersEveryWayAndLetsGoOfItsButtons) {
  Pilot pilot(1);
  std::set<std::pair<bool, bool>> quadrants;
  int frames_pressed = 0;
  for (int frame = 0; frame < 3600; ++frame) {
    const PadState pad = pilot.pad_at(Instant() + frame * 16ms);
    if (pad.left_x != 0 && pad.left_y != 0) quadrants.emplace(pad.left_x > 0, pad.left_y > 0);
    frames_pressed += pad.buttons != 0 ? 1 : 0;
  }
  EXPECT_EQ(quadrants.size(), 4U);
  EXPECT_GT(frames_pressed, 200);
  EXPECT_LT(frames_pressed, 1200);
}

TEST(Crowd, SpreadsRoundTripsAndReportsASilentServer) {
  SimulatedNetwork network;
  CrowdOptions options{.count = 3, .longest_latency = 200ms};
  options.client.link.latency = 20ms;
  std::vector<std::chrono::milliseconds> latencies;
  const auto connect = [&](ClientOptions client) {
    latencies.push_back(client.link.latency);
    return detail::connect_over(std::move(client), network.add_client({.outage = true}));
  };
  Crowd crowd(options, connect, network.now());
  for (const Instant end = network.now() + 11s; network.now() < end; network.advance(Crowd::step_interval)) {
    ASSERT_TRUE(crowd.step(network.now()));
  }
  EXPECT_EQ(latencies, (std::vector{20ms, 110ms, 200ms}));
  EXPECT_TRUE(crowd.all_ended());
  EXPECT_TRUE(crowd.report(network.now()).verdict().error().message.starts_with("3 of 3 bots could not join: "));
}

TEST(BotFlags, EachMistakeIsOneLineAndStatusTwo) {
  const std::vector<test::Arguments> mistakes{{},
                                              {"127.0.0.1:99999"},
                                              {"127.0.0.1:0", "--count", "0"},
                                              {"127.0.0.1:0", "--loss", "nan"},
                                              {"127.0.0.1:0", "--colour"}};
  for (const test::Arguments& arguments : mistakes) {
    const test::Finished bots = test::run("tickhall-bots", arguments);
    EXPECT_EQ(bots.status, 2) << bots.errors;
    EXPECT_EQ(std::ranges::count(bots.errors, '\n'), 1) << bots.errors;
    if (arguments.size() > 1) {
      EXPECT_NE(bots.errors.find(arguments[1]), std::string::npos) << bots.errors;
    }
  }
  EXPECT_NE(test::run("tickhall-bots", {"127.0.0.1:0", "--cuont", "2"}).errors.find("did you mean \"--count\"?"),
            std::string::npos);
  EXPECT_NE(test::run("tickhall-bots", {"--help"}).output.find("Examples"), std::string::npos);
}

TEST_F(Bots, PlayOverAPoorLinkAndReport) {
  const test::Finished bots =
      test::run("tickhall-bots",
                with_report({"--count", "8", "--threads", "3", "--duration", "0.5", "--latency", "40", "--loss", "2"}));
  EXPECT_EQ(bots.status, 0) << bots.errors;
  EXPECT_EQ(report()["connected"], 8);
  EXPECT_EQ(report()["dropped"], 0);
  EXPECT_EQ(report()["decode_errors"], 0);
  EXPECT_GT(report()["snapshots"], 8);
}

TEST_F(Bots, FailWhenTheServerIsFull) {
  const test::Finished bots = test::run("tickhall-bots", with_report({"--count", "9", "--duration", "0"}));
  EXPECT_EQ(bots.status, 1);
  EXPECT_NE(bots.errors.find("full"), std::string::npos) << bots.errors;
  EXPECT_EQ(report()["connected"], 8);
}

TEST_F(Bots, FailWhenDropped) {
  test::Process bots("tickhall-bots", with_report({"--count", "2", "--spectate", "--reconnect", "0"}));
  ASSERT_TRUE(bots.wait_for_line("2 bots joined"));
  server.stop();
  EXPECT_EQ(bots.wait(), 1);
  EXPECT_EQ(report()["dropped"], 2);
}

}  // namespace tickhall::detail
