// Plays whole matches without a window, a socket or a clock.
#include <four_in_a_row.hpp>
#include <gtest/gtest.h>

#include <tickhall/testkit.hpp>
#include <tickhall/this_game.hpp>

using namespace tickhall;
using namespace four;
using namespace std::chrono_literals;

namespace {

struct FourInARow : testing::Test {
  TestMatch match{this_game};
  TestClient& ann = match.join("ann");
  TestClient& bob = match.join("bob", {.link = {.latency = 100ms}});

  const Board& board() { return match.world().singleton<Board>(); }

  void tap(TestClient& player, Button button) {
    player.pad().tap(button);
    match.step(20);
  }

  /// Drops a disc in each of these columns, in turns.
  void play(std::initializer_list<int> columns) {
    for (const int column : columns) {
      TestClient& player = board().turn == Side::red ? ann : bob;
      const int way = column - match.world().get<Hand>(player.avatar())->column;
      for (int step = 0; step < std::abs(way); ++step) tap(player, way < 0 ? Button::left : Button::right);
      tap(player, Button::a);
    }
  }
};

TEST_F(FourInARow, BothPlayersSeeADiagonalWin) {
  play({0, 1, 1, 2, 2, 3, 2, 3, 3, 5});
  EXPECT_FALSE(board().over);
  play({3});
  match.step(60);

  EXPECT_EQ(bob.world().singleton<Board>().winner, Side::red);
  EXPECT_EQ(bob.world().get<Player>(ann.avatar())->score, 1);
  EXPECT_EQ(match.difference(ann), "");
  EXPECT_EQ(match.difference(bob), "");
}

TEST_F(FourInARow, AMoveOutOfTurnOrIntoAFullColumnIsIgnored) {
  tap(bob, Button::a);
  EXPECT_EQ(match.world().count<Disc>(), 0U);
  play({3, 3, 3, 3, 3, 3, 3});
  EXPECT_EQ(match.world().count<Disc>(), 6U);
  EXPECT_EQ(board().turn, Side::red);
}

TEST_F(FourInARow, TheLoserBeginsTheNextGame) {
  play({3, 4, 3, 4, 3, 4, 3});
  tap(ann, Button::start);
  EXPECT_EQ(match.world().count<Disc>(), 0U);
  EXPECT_EQ(board().turn, Side::yellow);
}

TEST_F(FourInARow, AThirdPlayerTakesTheSideOfOneWhoLeaves) {
  TestClient& cat = match.join("cat");
  EXPECT_FALSE(cat.avatar());
  match.remove(ann);
  ASSERT_TRUE(match.step_until([&] { return match.world().has<Hand>(cat.avatar()); }));
  EXPECT_EQ(match.world().get<Hand>(cat.avatar())->side, Side::red);
}

TEST_F(FourInARow, AGameOutlastsARestartOfTheServer) {
  play({3, 4, 3, 4, 3, 4, 3});
  match.stop_server();
  match.start_server();
  ASSERT_TRUE(match.step_until([&] { return ann.client().joins() == 2; }));
  EXPECT_EQ(match.world().count<Disc>(), 7U);
  EXPECT_EQ(match.world().get<Player>(ann.avatar())->score, 1);
}

}  // namespace
