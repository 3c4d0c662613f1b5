// Long matches: who wins, and that nothing piles up or escapes a save.
#include <gtest/gtest.h>

#include <tickhall/physics.hpp>

#include "server/games/waves/waves_match.hpp"

namespace tickhall::waves {
namespace {

class WavesArena : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(BuiltIn, WavesArena, testing::Values("yard", "foundry", "glacier"));

TEST_P(WavesArena, TwoCpuPlayersClearTheFirstThreeWaves) {
  WavesMatch match({.arena = GetParam(), .cpu_players = 2});
  for (std::uint32_t wave = 1; wave <= 3; ++wave)
    ASSERT_TRUE(match.step_until([&] { return match.siege().cleared == wave; }, 60)) << "wave " << wave;
  EXPECT_EQ(match.world().singleton<Screens>().round, 1U);
  EXPECT_EQ(match.siege().kills, 60U);
}

TEST_P(WavesArena, APlayerWhoDoesNothingLoses) {
  WavesMatch match({.arena = GetParam(), .people = 1});
  ASSERT_TRUE(match.reaches(Screen::results, 240));
  EXPECT_LE(match.siege().wave, 5U);
}

TEST(WavesEndurance, TheFirstWaveIsClearedAtOtherTickRates) {
  for (const int rate : {20, 128}) {
    WavesMatch match({.cpu_players = 2, .tick_rate = rate});
    EXPECT_TRUE(match.step_until([&] { return match.siege().cleared == 1; }, 45)) << rate;
  }
}

TEST(WavesEndurance, SaveLoadAndStepEqualsJustStepping) {
  // A late wave and its full purses bring every kind of enemy, guards and upgrades within seconds.
  WavesMatch live({.arena = "foundry", .cpu_players = 3, .people = 1, .first_wave = 10});
  ASSERT_TRUE(live.reaches(Screen::playing));
  EXPECT_EQ(live.world().get<Hero>(live.hero())->gold, 10 + 9 * 35);
  live.pad = {.left_x = 40, .right_y = -127};
  int saves = 0;
  for (; live.world().singleton<Screens>().round == 1 && saves < 30; ++saves) {
    if (saves == 8) live.world().emit(Hit{live.first<Generator>(), {}, 999});
    WavesMatch loaded({.arena = "foundry", .cpu_players = 3, .first_wave = 10});
    ASSERT_TRUE(loaded.simulation->load(live.simulation->save()));
    loaded.pad = live.pad;
    live.events.push_back({detail::OutsideEvent::Kind::rebuild});
    for (WavesMatch* match : {&live, &loaded}) {
      match->step(150);
      if (saves > 8) match->tap(Button::a);
    }
    ASSERT_EQ(loaded.simulation->hash(), live.simulation->hash()) << "save " << saves;
  }
  EXPECT_EQ(saves, 10);
}

TEST(WavesEndurance, AHundredRoundsLeaveNoEntityOrBodyBehind) {
  const std::string rows = R"("1111111111", "17 6 4  31", "16  9 8 21", "1 6  5  31", "1111111111")";
  const std::string frail = R"("generator": {"Health": {"most": 1}}, "enemy": {"Health": {"most": 6}})";
  WavesMatch match({.level = level_text(rows, frail), .cpu_players = 1, .people = 1});
  const auto counts_in_countdown = [&] {
    match.step(90);
    return std::pair(match.world().size(), match.world().singleton<Physics>().body_count());
  };
  const auto first = counts_in_countdown();
  EXPECT_GT(first.second, 30U);
  for (std::uint32_t round = 1; round <= 100; ++round) {
    ASSERT_EQ(match.world().singleton<Screens>().round, round);
    ASSERT_TRUE(match.reaches(Screen::results));
    match.step(25);
    match.tap(Button::a);
    ASSERT_EQ(counts_in_countdown(), first) << "after round " << round;
  }
}

}  // namespace
}  // namespace tickhall::waves
