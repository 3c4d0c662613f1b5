#include <gtest/gtest.h>

#include <tickhall/screens.hpp>

#include "server/games/waves/waves_match.hpp"

namespace tickhall::waves {
namespace {

/// No wave brings anyone, so only the enemies on the map are there.
const std::string no_recruits = R"("enemy": {"Recruit": null, "Npc": {"speed": 0}})";
const std::string unarmed = R"("hero": {"Weapon": null})";

WavesMatch started(const std::string& rows, const std::string& prefabs = no_recruits) {
  WavesMatch match({.level = level_text(rows, prefabs), .people = 1});
  EXPECT_TRUE(match.reaches(Screen::playing));
  return match;
}

int lost_by(const WavesMatch& match, Entity entity) { return match.world().get<Health>(entity)->lost; }

TEST(WavesRules, TheWeaponKillsTheNearestEnemyInSightWithFiveShotsInASecond) {
  WavesMatch match = started(R"("6 13   6", "        ", "7      9")");
  Entity hidden;
  Entity seen;
  match.world().each<const Position, With<Enemy>>(
      [&](Entity enemy, const Position& position) { (position.x < 0 ? hidden : seen) = enemy; });
  const Tick start = match.world().tick();
  auto hits = match.world().listen<Hit>();
  ASSERT_TRUE(match.step_until([&] { return !match.world().alive(seen); }));
  EXPECT_EQ(hits.read().size(), 5U);
  EXPECT_NEAR(match.world().tick() - start, 4 * 12 + 14, 4);
  EXPECT_EQ(lost_by(match, hidden), 0);
}

TEST(WavesRules, TheRightStickAimsAndShotsPassTheirOwnSideAndExpireAfterASecond) {
  WavesMatch match = started(R"("6  3  9                 7")");
  match.pad.right_x = 127;
  match.step(120);
  EXPECT_LE(lost_by(match, match.first<Enemy>()), 1);
  EXPECT_EQ(lost_by(match, match.first<Generator>()), 0);
  EXPECT_EQ(match.world().count<Shot>(), 5U);
  match.pad = {};
  match.world().destroy(match.first<Enemy>());
  match.step(60);
  EXPECT_EQ(match.world().count<Shot>(), 0U);
}

TEST(WavesRules, ASlowShotDoesNoDamage) {
  WavesMatch match = started(R"("36   97")", R"("hero": {"Weapon": {"speed": 2}}, "enemy": {"Npc": null})");
  auto contacts = match.world().listen<Contact>();
  match.step(120);
  EXPECT_FALSE(contacts.read().empty());
  EXPECT_EQ(lost_by(match, match.first<Enemy>()), 0);
}

TEST(WavesRules, AHeroPushesACrate) {
  WavesMatch match = started(R"("34     ", "7     9")");
  const Entity crate = match.first<Asleep>();
  const float before = match.place(crate).x;
  match.pad.left_x = 127;
  match.step(60);
  EXPECT_GT(match.place(crate).x, before + 2);
}

TEST(WavesRules, TheBlastThrowsAndHurtsEnemiesAndThenNeedsTime) {
  WavesMatch match = started(R"("36      ", "7      9")", no_recruits + "," + unarmed);
  const Entity enemy = match.first<Enemy>();
  match.step(21);
  const float before = match.place(enemy).x;
  match.tap(Button::b);
  match.tap(Button::b);
  match.step(30);
  EXPECT_EQ(lost_by(match, enemy), 2);
  EXPECT_GT(match.place(enemy).x, before + 1.5);
}

TEST(WavesRules, AWaveBringsAnEnemyEachHalfSecondForTenSecondsAndAtMostFiftyLive) {
  WavesMatch match =
      started(R"("       ", "   7   ", "       ", "3     9")", unarmed + R"(, "monster": {"Behaviour": null})");
  ASSERT_TRUE(match.step_until([&] { return match.siege().tide == Tide::attack; }));
  match.step(4 * 30);
  EXPECT_EQ(match.world().count<Enemy>(), 5U);
  ASSERT_TRUE(match.step_until([&] { return match.siege().tide != Tide::attack; }));
  EXPECT_EQ(match.world().count<Enemy>(), 20U);
  EXPECT_EQ(match.world().get<Health>(match.first<Enemy>())->most, 5);

  match.siege() = {.wave = 13};
  match.step(400);
  EXPECT_EQ(match.world().count<Enemy>(), 50U);
  int tougher = 0;
  match.world().each<const Health, With<Enemy>>([&](const Health& health) { tougher += health.most > 5 ? 1 : 0; });
  EXPECT_EQ(tougher, 30);
}

TEST(WavesRules, ACoinIsDrawnOnlyFromNearby) {
  WavesMatch match = started(R"("2 32", "7  9")");
  match.step(60);
  EXPECT_EQ(match.world().get<Hero>(match.hero())->gold, 11);
  ASSERT_EQ(match.world().count<Coin>(), 1U);
  EXPECT_EQ(match.place(match.first<Coin>()).x, -2.25F);
}

TEST(WavesRules, ATurretsPanelOpensAfterASecondAndSellsUpgradesAndRepairsForGold) {
  WavesMatch match = started(R"("83    9", "      7")");
  const Entity turret = match.first<Turret>();
  match.step(30);
  EXPECT_NEAR(match.world().get<Ring>(match.first<Ring>())->fill, 0.5, 0.05);
  match.tap(Button::a);
  EXPECT_EQ(match.world().get<Turret>(turret)->level, 1);
  match.step(32);
  EXPECT_EQ((match.world().count<Panel, Floating>()), 1U);
  match.tap(Button::a);
  match.tap(Button::a);
  EXPECT_EQ(match.world().get<Turret>(turret)->level, 2);
  EXPECT_EQ(match.world().get<Hero>(match.hero())->gold, 0);

  match.world().emit(Hit{turret, {}, 99});
  match.step();
  EXPECT_TRUE(match.world().has<Down>(turret));
  match.world().edit<Hero>(match.hero())->gold = 8;
  match.tap(Button::x);
  EXPECT_FALSE(match.world().has<Down>(turret));
  EXPECT_EQ(lost_by(match, turret), 0);
}

TEST(WavesRules, ATurretKillsByItself) {
  WavesMatch match = started(R"("3  9 8  6", "7")", no_recruits + "," + unarmed);
  EXPECT_TRUE(match.step_until([&] { return match.siege().kills == 1; }, 5));
}

TEST(WavesRules, GuardsKeepFormationRoundTheirHeroAndLeaveWithThem) {
  WavesMatch match = started(R"("7           ", "93          ", "           ,")");
  match.world().edit<Hero>(match.hero())->gold = 1000;
  match.step(70);
  for (int press = 0; press < 5; ++press) match.tap(Button::y);
  ASSERT_EQ(match.world().count<Guard>(), 3U);
  match.pad.left_x = 127;
  match.step(90);
  match.pad = {};
  match.step(120);
  Vec3 sum(0);
  match.world().each<const Position, With<Guard>>([&](const Position& guard) {
    EXPECT_NEAR(apart(guard.vec(), match.place(match.hero())), 1.25, 0.2);
    sum += guard.vec();
  });
  EXPECT_LT(apart(sum / 3.0F, match.place(match.hero())), 0.2);
  match.events.push_back({detail::OutsideEvent::Kind::leave, SeatId{1}});
  match.step(2);
  EXPECT_EQ(match.world().count<Belongs>(), 0U);
}

TEST(WavesRules, AnArcherKeepsItsDistanceAndShootsEveryFourSeconds) {
  WavesMatch match = started(R"("79     3 6     ,")", unarmed + R"(, "enemy": {"extends": "archer", "Recruit": null})");
  auto hits = match.world().listen<Hit>();
  std::vector<Tick> when;
  for (int tick = 0; tick < 660; ++tick) {
    match.step();
    if (!hits.read().empty()) when.push_back(match.world().tick());
  }
  ASSERT_EQ(when.size(), 3U);
  EXPECT_NEAR(when[2] - when[1], 4.4 * 60, 3) << "the cooldown, and the wind-up after it";
  EXPECT_GT(apart(match.place(match.first<Enemy>()), match.place(match.hero())), 4.5);
}

TEST(WavesRules, ADownedHeroReturnsToTheStartAfterAWait) {
  WavesMatch match = started(R"("3     ", "7    9")");
  const Vec3 start = match.place(match.hero());
  match.world().emit(Hit{match.hero(), {}, 99});
  match.pad = {.left_x = 127, .right_x = 127};
  match.step(350);
  EXPECT_TRUE(match.world().has<Down>(match.hero()));
  EXPECT_EQ(match.world().count<Shot>(), 0U);
  match.pad = {};
  match.step(40);
  EXPECT_FALSE(match.world().has<Down>(match.hero()));
  EXPECT_EQ(lost_by(match, match.hero()), 0);
  EXPECT_LT(glm::distance(match.place(match.hero()), start), 0.3);
}

TEST(WavesRules, ANinthPlayerWatchesUntilAPlaceComesFree) {
  WavesMatch match({.cpu_players = 3, .people = 9});
  match.step(5);
  const Entity ninth = match.simulation->avatar(SeatId{9});
  EXPECT_EQ(match.world().count<Player>(), 9U);
  EXPECT_FALSE(match.world().has<Hero>(ninth));
  match.events.push_back({detail::OutsideEvent::Kind::leave, SeatId{2}});
  match.step();
  EXPECT_TRUE(match.world().has<Hero>(ninth));
}

TEST(WavesRules, HeroesKeepTheirPlacesFromRoundToRoundWhileOthersWatch) {
  WavesMatch match({.people = 10});
  match.step(5);
  show(match.world().singleton<Screens>(), Screen::countdown);
  match.step(5);
  ASSERT_EQ(match.world().singleton<Screens>().round, 2U);
  EXPECT_EQ((match.world().count<Player, Body>()), 8U);
  for (std::uint32_t seat = 1; seat <= 8; ++seat) {
    const Hero* hero = match.world().get<Hero>(match.simulation->avatar(SeatId{seat}));
    ASSERT_NE(hero, nullptr) << seat;
    EXPECT_EQ(hero->slot, seat - 1);
  }
}

}  // namespace
}  // namespace tickhall::waves
