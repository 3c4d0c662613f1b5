// A whole game, played by two clients with nothing but their pads.
#include <gtest/gtest.h>

#include <tickhall/testkit.hpp>

#include "server/games/waves/waves_match.hpp"

namespace tickhall::waves {
namespace {

class WavesForTwo : public testing::Test {
 protected:
  static std::string walled_level() {
    return level_text(R"("1111111111111",
                         "17  1       1",
                         "1  61  3 3  1",
                         "1   1     9 1",
                         "1           1",
                         "1111111111111")",
                      R"("coin": {"Coin": {"gold": 15}}, "generator": {"Health": {"most": 10}})");
  }

  World& world() { return match.world(); }
  Vec3 place(Entity entity) { return world().get<Position>(entity)->vec(); }
  const Hero& hero(const TestClient& client) { return *world().get<Hero>(client.avatar()); }

  bool reaches(Screen screen) {
    const bool reached = match.step_until([&] { return world().singleton<Screens>().current == screen; });
    match.step(30);
    return reached;
  }

  static bool reads(TestClient& client, std::string_view words) {
    bool found = false;
    client.world().each<const Text>([&](const Text& text) { found |= text.text.view().find(words) != words.npos; });
    return found;
  }

  bool walk_until(TestClient& client, Vec3 goal, const std::function<bool()>& done) {
    const bool arrived = match.step_until([&] {
      const Vec3 way = towards(place(client.avatar()), goal);
      client.pad().left_stick(way.x, -way.z);
      return done();
    });
    client.pad().left_stick(0, 0);
    return arrived;
  }

  void get_ready() {
    ASSERT_TRUE(reaches(Screen::lobby));
    ann.pad().tap(Button::a);
    match.step(30);
    EXPECT_TRUE(reads(bob, "1 of 2"));
    bob.pad().tap(Button::a);
    ASSERT_TRUE(reaches(Screen::countdown));
  }

  void kill_the_enemy_behind_the_wall() {
    const Entity enemy = world().query<With<Enemy>>().first();
    float furthest_south = -99;
    ASSERT_TRUE(match.step_until([&] {
      if (world().alive(enemy)) furthest_south = std::max(furthest_south, place(enemy).z);
      return !world().alive(enemy);
    }));
    EXPECT_GT(furthest_south, 1.5) << "the wall's end";
  }

  void collect_and_spend_its_coin() {
    const Entity coin = world().query<With<Coin>>().first();
    ASSERT_TRUE(coin);
    ASSERT_TRUE(walk_until(ann, place(coin), [&] { return !world().alive(coin); }));
    EXPECT_EQ(hero(bob).gold, 25);
    const Entity generator = world().query<Generator>().first();
    ASSERT_TRUE(walk_until(bob, place(generator), [&] { return reads(bob, "Weapon level 2"); }));
    const int before = hero(bob).gold;
    bob.pad().tap(Button::a);
    ASSERT_TRUE(match.step_until([&] { return hero(bob).weapon_level == 2; }, 30));
    EXPECT_EQ(hero(bob).gold, before - 25);
  }

  TestMatch match{definition, {.set = {{"cpu_players", "0"}}, .level = walled_level()}};
  TestClient& ann = match.join("ann");
  TestClient& bob = match.join("bob");
};

TEST_F(WavesForTwo, PlaysFromTheTitleToTheResultsAndIntoASecondRound) {
  ASSERT_TRUE(reaches(Screen::title));
  EXPECT_TRUE(reads(ann, "WAVES"));
  ann.pad().tap(Button::a);
  ASSERT_NO_FATAL_FAILURE(get_ready());
  ASSERT_TRUE(reaches(Screen::playing));
  ASSERT_NO_FATAL_FAILURE(kill_the_enemy_behind_the_wall());
  ASSERT_NO_FATAL_FAILURE(collect_and_spend_its_coin());

  // Both run into a corner and shoot at its wall.
  for (TestClient* client : {&ann, &bob}) {
    client->pad().left_stick(-0.3F, 1);
    client->pad().right_stick(0, 1);
  }
  ASSERT_TRUE(reaches(Screen::results));
  EXPECT_EQ(share_left(*world().get<Health>(world().query<Generator>().first())), 0);
  EXPECT_TRUE(reads(ann, "THE GENERATOR FELL"));
  EXPECT_GT(bob.world().get<Player>(ann.avatar())->score, 0);

  bob.pad().tap(Button::a);
  ASSERT_NO_FATAL_FAILURE(get_ready());
  ASSERT_TRUE(reaches(Screen::playing));
  EXPECT_EQ(world().singleton<Screens>().round, 2U);
  EXPECT_EQ(share_left(*world().get<Health>(world().query<Generator>().first())), 1);
  EXPECT_EQ(hero(bob).weapon_level, 1);
  EXPECT_EQ(bob.world().get<Player>(ann.avatar())->score, 0);
  EXPECT_TRUE(reads(bob, "Wave 1 in"));
}

}  // namespace
}  // namespace tickhall::waves
