#include "hall/strain.hpp"

#include <gtest/gtest.h>

#include "hall/tick_schedule.hpp"

namespace tickhall::detail {
namespace {

using namespace std::chrono_literals;

class Strained : public testing::Test {
 protected:
  void run(Duration length, bool behind) {
    for (const Instant end = now_ + length; now_ < end; now_ += 10ms) strain_.note_tick(now_, behind);
  }

  Strain strain_;
  Instant now_{1h};
};

TEST_F(Strained, StallsChangeNothingHoweverLongItTakesToCatchUp) {
  TickSchedule schedule(60, now_);
  int late = 0;
  for (int tick = 0; tick < 5000; ++tick) {
    now_ = std::max(now_, schedule.due()) + (tick % 199 == 0 ? 400ms : 12ms);
    const TickSchedule::Outcome outcome = schedule.complete(now_);
    late += outcome.late ? 1 : 0;
    strain_.note_tick(now_, outcome.slipping);
    ASSERT_EQ(strain_.level(), 0) << tick;
  }
  EXPECT_GT(late, 1000);
  for (int tick = 0; tick < 60; ++tick) {
    now_ += tick % 2 == 0 ? 30ms : 5ms;
    strain_.note_tick(now_, schedule.complete(now_).slipping);
  }
  EXPECT_TRUE(strain_.turns_newcomers_away());
}

TEST_F(Strained, ThinsSnapshotsBeforeItTurnsNewcomersAway) {
  while (strain_.level() == 0) run(10ms, true);
  EXPECT_EQ(strain_.level(), 1);
  EXPECT_FALSE(strain_.turns_newcomers_away());
  run(250ms, true);
  EXPECT_TRUE(strain_.turns_newcomers_away());
  run(1min, true);
  EXPECT_EQ(strain_.level(), 5);
  run(17s, false);
  EXPECT_EQ(strain_.level(), 0);
}

TEST_F(Strained, TriesLessAndLessOftenALevelThatDoesNotHold) {
  int relapses = 0;
  for (const Instant end = now_ + 5min; now_ < end;) {
    const int before = strain_.level();
    run(10ms, before == 0);
    relapses += before == 0 && strain_.level() > 0 ? 1 : 0;
  }
  EXPECT_GE(relapses, 5);
  EXPECT_LE(relapses, 11);
}

}  // namespace
}  // namespace tickhall::detail
