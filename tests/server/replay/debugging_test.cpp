#include <algorithm>

#include <gtest/gtest.h>

#include <tickhall/test_replay.hpp>

#include "games/balls/balls.hpp"
#include "replay/replay_output.hpp"
#include "support/files.hpp"

namespace tickhall::detail {
namespace {

constexpr Tick faulty_tick{100};

/// State outside the world, which is what makes a system non-deterministic.
int outside_count = 0;
bool bug_fixed = false;

void gusty_balls(Game& game) {
  balls::set_up(game);
  game.add_system(Phase::physics, "gust", [](Query<Position, With<Player>> players, const Time& time) {
    if (time.tick == faulty_tick)
      players.each([](Position& position) { position.y = static_cast<float>(++outside_count); });
  });
}

void leaky_balls(Game& game) {
  balls::set_up(game);
  game.add_system(Phase::scoring, "leak", [](Query<Velocity> movers, const Time& time) {
    if (time.tick == faulty_tick)
      movers.each([](Velocity& velocity) { velocity.z = static_cast<float>(++outside_count); });
  });
}

void failing_balls(Game& game) {
  balls::set_up(game);
  game.add_system(Phase::scoring, "fail", [](Query<const Input> pads) {
    pads.each([](const Input& input) {
      if (pressed(input, Button::y) && !bug_fixed) throw std::runtime_error("Y is broken");
    });
  });
}

class Debugging : public testing::Test {
 protected:
  void record(void (*set_up)(Game&)) {
    outside_count = 0;
    bug_fixed = false;
    game = {"balls", set_up};
    TestMatch match(game);
    TestRecorder recorder(match, folder.path());
    TestClient& ann = match.join("ann");
    avatar = ann.avatar();
    ann.pad().press(Button::right);
    match.step(120);
    ann.pad().tap(Button::y);
    try {
      match.step(20);
    } catch (const UsageError&) {
      failed_at = match.tick();
    }
    file = recorder.files().at(0);
  }

  Rerun rerun() const { return *Rerun::open(file, {&game, 1}); }

  Result<WhyAnswer> why(const WhyQuestion& question) const {
    Rerun again = rerun();
    return ask_why(again, question);
  }

  test::ScratchFolder folder;
  GameDefinition game;
  Entity avatar;
  Tick failed_at;
  std::filesystem::path file;
};

TEST_F(Debugging, VerifyNamesTheTickAndFieldAndWhyNamesTheSystem) {
  record(gusty_balls);
  const std::string id = std::to_string(avatar.id);
  EXPECT_EQ(TestReplay(game, file).difference(), "differs first at tick 100\ntick 100, entity " + id +
                                                     ", Position.y: recorded 1, re-run 2\n"
                                                     "to see who wrote it: replay why FILE --entity " +
                                                     id + " --component Position --tick 100\n");

  const WhyQuestion question{avatar, "position", faulty_tick, 1};
  const WhyAnswer answer = *why(question);
  EXPECT_EQ(answer.diverged, faulty_tick);
  const WhyAnswer::Moment& moment = *std::ranges::find(answer.moments, faulty_tick, &WhyAnswer::Moment::tick);
  ASSERT_EQ(moment.writes.size(), 3U);
  EXPECT_EQ(moment.writes[2].system, "gust");
  EXPECT_NE(moment.writes[2].after.find("\"y\": 3,"), std::string::npos);
  EXPECT_NE(moment.recorded.find("\"y\": 1,"), std::string::npos);
  EXPECT_NE(why_text(question, answer).find("input  \"ann\" (entity " + id + "): dpright 1"), std::string::npos);
  EXPECT_NE(why_text(question, answer).find("write  gust\n           y: "), std::string::npos);
}

TEST_F(Debugging, StateThatDoesNotReplicateIsCoveredToo) {
  record(leaky_balls);
  EXPECT_TRUE(TestReplay(game, file).difference().starts_with("differs first at tick 100"));
  EXPECT_EQ(why({avatar, "Velocity", faulty_tick, 0})->moments.back().writes.back().system, "leak");
}

TEST_F(Debugging, WhyFindsTheLastWriteOfAValueAtRestAndRefusesWhatIsNotThere) {
  record(balls::set_up);
  const WhyAnswer answer = *why({avatar, "Motion", Tick{110}});
  ASSERT_EQ(answer.moments.size(), 1U);
  EXPECT_EQ(answer.moments[0].writes.at(0).system, "dress_players");
  EXPECT_EQ(answer.moments[0].writes[0].before, "null");
  EXPECT_EQ(why({avatar, "Postion", Tick{9}}).error().message,
            R"(the game has no component "Postion"; did you mean "Position"?)");
  EXPECT_TRUE(why({Entity{9999}, "Position", Tick{9}}).error().message.starts_with("there is no entity 9999"));
  EXPECT_TRUE(why({avatar, "Position", Tick{9999}}).error().message.starts_with("tick 9999 is out of range"));
}

TEST_F(Debugging, AFailureIsReproducedAndThenBecomesARegressionTest) {
  record(failing_balls);
  Rerun again = rerun();
  const Verdict verdict = *verify(again);
  EXPECT_TRUE(verdict.same());
  EXPECT_EQ(verdict.failure, "Y is broken");
  EXPECT_EQ(verdict.failure_tick, failed_at);

  bug_fixed = true;
  TestReplay replay(game, file);
  replay.run_to_end();
  EXPECT_TRUE(held(*replay.world().get<Input>(avatar), Button::y));
}

}  // namespace
}  // namespace tickhall::detail
