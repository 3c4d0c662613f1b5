#include "hall/strain.hpp"

#include <gtest/gtest.h>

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

TEST_F(Strained, OneStallChangesNothing) {
  for (int round = 0; round < 20; ++round) {
    run(1030ms, false);
    for (int tick = 0; tick < 25; ++tick) strain_.note_tick(now_, true);
    EXPECT_EQ(strain_.level(), 0);
  }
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
