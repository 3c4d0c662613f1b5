#include "hall/tick_schedule.hpp"

#include <gtest/gtest.h>

#include <tickhall/random.hpp>

#include "hall/tick_times.hpp"

namespace tickhall::detail {
namespace {

using namespace std::chrono_literals;

constexpr Instant schedule_origin{1000h};

TEST(TickSchedule, DoesNotDriftInAnHourOfLateWakeUps) {
  TickSchedule schedule(60, schedule_origin);
  Rng rng{1};
  int late = 0;
  for (int tick = 0; tick < 60 * 3600; ++tick)
    late += schedule.complete(schedule.due() + 1us * rng.below(16'000)).late ? 1 : 0;
  EXPECT_EQ(schedule.due(), schedule_origin + 1h);
  EXPECT_EQ(late, 0);
}

TEST(TickSchedule, ATickIsLateIfItEndsAfterTheNextIsDue) {
  TickSchedule schedule(50, schedule_origin);
  EXPECT_FALSE(schedule.complete(schedule_origin + 20ms).late);
  EXPECT_TRUE(schedule.complete(schedule_origin + 40ms + 1ns).late);
}

int ticks_back_to_back(TickSchedule& schedule, Instant now) {
  int ticks = 0;
  for (; schedule.due() <= now; ++ticks) schedule.complete(now);
  return ticks;
}

TEST(TickSchedule, MakesUpAShortStallInFull) {
  TickSchedule schedule(50, schedule_origin);
  EXPECT_EQ(schedule.complete(schedule_origin + 200ms).skipped, 0);
  EXPECT_EQ(ticks_back_to_back(schedule, schedule_origin + 200ms), 10);
}

TEST(TickSchedule, GivesUpMostOfALongStallAndKeepsItsPhase) {
  TickSchedule schedule(50, schedule_origin);
  EXPECT_EQ(schedule.complete(schedule_origin + 10s).skipped, 487);
  EXPECT_EQ(ticks_back_to_back(schedule, schedule_origin + 10s), 13);
  EXPECT_EQ(schedule.due(), schedule_origin + 10s + 20ms);
}

TEST(TickSchedule, OwesNothingAfterYearsOfSleep) {
  TickSchedule schedule(240, schedule_origin);
  const Instant woken = schedule_origin + 24h * 3650 + 1ms;
  schedule.restart(woken);
  EXPECT_EQ(schedule.due(), woken - 1ms + 4'166'666ns);
}

TEST(TickTimes, PercentilesAreWithinFivePercent) {
  TickTimes low;
  TickTimes high;
  for (int step = 1; step <= 1000; ++step) (step <= 300 ? low : high).add(10us * step);
  low.merge(high);
  EXPECT_NEAR(low.percentile(0.5).count(), 0.005, 0.00025);
  EXPECT_NEAR(low.percentile(0.99).count(), 0.0099, 0.0005);
  EXPECT_EQ(low.longest(), 10ms);
  EXPECT_EQ(low.count_within(4ms), 400U);
}

TEST(TickTimes, TakesTimesBeyondItsBuckets) {
  TickTimes times;
  EXPECT_EQ(times.percentile(0.5), 0s);
  times.add(0s);
  times.add(1h);
  EXPECT_EQ(times.count_within(1ms), 1U);
  EXPECT_EQ(times.longest(), 1h);
}

}  // namespace
}  // namespace tickhall::detail
