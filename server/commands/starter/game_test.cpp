#include <gtest/gtest.h>

#include <tickhall/test_replay.hpp>
#include <tickhall/testkit.hpp>
#include <tickhall/this_game.hpp>

using namespace tickhall;
using namespace std::chrono_literals;

TEST(Hill, OnlyThePlayerOnItScores) {
  TestMatch match(this_game);
  TestClient& ann = match.join("ann", {.link = {.latency = 100ms, .loss = 0.05F}});
  TestClient& bob = match.join("bob");

  ann.pad().left_stick(0.6F, 0.8F);
  match.step(50);
  ann.pad().left_stick(0, 0);

  EXPECT_TRUE(match.step_until([&] { return bob.world().get<Player>(ann.avatar())->score == 5; }));
  EXPECT_EQ(match.world().get<Player>(bob.avatar())->score, 0);
}
