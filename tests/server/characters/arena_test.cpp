#include <iostream>

#include <gtest/gtest.h>

#include <tickhall/widgets.hpp>

#include "duel.hpp"
#include "game/simulation.hpp"

namespace tickhall::test {
namespace {

using namespace arena;

int health_of(Duel& duel, const TestClient& client) { return duel.match.world().get<Fighter>(client.avatar())->health; }

void fire_once(Duel& duel, Vec3 at, float left, float right) {
  aim_at(duel.ann, at);
  duel.ann.pad().triggers(left, right);
  duel.match.step(2);
  duel.ann.pad().triggers(0, 0);
  duel.match.step(70);
}

TEST(Arena, RifleAndRocketHurtAndTheFallenReturnAfterThreeSeconds) {
  Duel duel({});
  const World& world = duel.match.world();
  const Vec3 bob = drawn(world, duel.bob.avatar());
  EXPECT_NEAR(glm::distance(bob, drawn(world, duel.ann.avatar())), 20, 0.01);
  fire_once(duel, bob, 0, 1);
  EXPECT_EQ(health_of(duel, duel.bob), 88);
  fire_once(duel, bob + Vec3(0, 0.67F, 0), 0, 1);
  EXPECT_EQ(health_of(duel, duel.bob), 64);
  fire_once(duel, bob + Vec3(1.5F, -0.9F, 0), 1, 0);
  EXPECT_LT(health_of(duel, duel.bob), 30);
  EXPECT_LT(drawn(world, duel.bob.avatar()).x, bob.x - 1) << "the blast throws him";
  fire_once(duel, drawn(world, duel.bob.avatar()), 1, 0);
  ASSERT_EQ(health_of(duel, duel.bob), 0);
  EXPECT_EQ(world.singleton<Round>().red, 1);
  EXPECT_EQ(world.get<Career>(duel.ann.avatar())->kills, 1);
  EXPECT_EQ(world.get<Text>(world.query<const Text, With<Lifetime>>().first())->text.view(),
            "ann  \u203A rocket \u203A  bob");
  duel.match.step(140);
  EXPECT_EQ(health_of(duel, duel.bob), 0);
  duel.match.step(30);
  EXPECT_EQ(health_of(duel, duel.bob), full_health);
}

TEST(Arena, TheMenuPicksATeamAndACamera) {
  TestMatch match(definition);
  TestClient& ann = match.join("ann");
  const auto widget = [&](Role role) {
    return match.world().query<const Widget>().find([&](const Widget& one) { return one.role == role; });
  };
  match.step(5);
  EXPECT_FALSE(match.world().has<Character>(ann.avatar()));
  ann.send(Chose{.widget = widget(Role::side), .index = 1});
  ann.send(Chose{.widget = widget(Role::camera), .on = true});
  ann.send(Chose{.widget = widget(Role::enter)});
  match.step(15);
  EXPECT_EQ(match.world().get<Team>(ann.avatar())->id, 1);
  EXPECT_GT(ann.world().get<AimCamera>(ann.avatar())->distance, 0);
  EXPECT_EQ(match.world().count<Menu>(), 0U);
}

TEST(Arena, OverTheShoulderAShotGoesWhereTheCrosshairIs) {
  Duel duel({});
  duel.match.world().edit<Career>(duel.ann.avatar())->over_shoulder = true;
  duel.match.step(20);
  const Vec3 bob = drawn(duel.match.world(), duel.bob.avatar());
  fire_once(duel, bob, 0, 1);
  EXPECT_EQ(health_of(duel, duel.bob), 100);
  fire_once(duel, bob - Vec3(0.7F, 0, 0), 0, 1);
  EXPECT_EQ(health_of(duel, duel.bob), 88);
}

TEST(Arena, ComputerPlayersGetAboutMissOftenAndFinishARound) {
  const auto match = *detail::Simulation::create(definition, {.options = {{"cpu_players", "8"}}});
  World& world = match->world();
  EventReader<Acted> acted = world.listen<Acted>();
  std::array<int, 2> shots{};
  int upstairs = 0;
  while (!world.singleton<Round>().over) {
    match->step({});
    for (const Acted& shot : acted.read())
      shots.at(world.has<Fighter>(shot.target) ? 1 : 0) += shot.action == rifle ? 1 : 0;
    world.each<const Position, const Posture>([&](const Position& position, const Posture& posture) {
      upstairs += posture.grounded && position.y > 3.5F ? 1 : 0;
      ASSERT_TRUE(std::abs(position.x) < 25 && std::abs(position.z) < 25 && position.y > 0.85F);
    });
  }
  const Round round = world.singleton<Round>();
  std::cout << round.red << ':' << round.blue << " after " << match->tick().value / 60 << " s; " << shots[1]
            << " hits, " << shots[0] << " misses\n";
  EXPECT_GE(std::max(round.red, round.blue), 30);
  EXPECT_GE(std::min(round.red, round.blue), 10);
  EXPECT_GT(shots[0], shots[1]);
  EXPECT_GT(upstairs, 300);
  for (int tick = 0; tick < 605; ++tick) match->step({});
  EXPECT_EQ(world.singleton<Round>().red, 0);
  EXPECT_EQ(world.count<AlongAim>(), 8U);
}

TEST(Arena, SixteenPeopleWhoFightWithoutPauseEachGetUnder100Kilobits) {
  TestMatch match(definition, {.set = {{"autostart", "true"}, {"cpu_players", "0"}}});
  std::vector<TestClient*> clients;
  while (clients.size() < 16)
    clients.push_back(&match.connect("player", {.link = rough_link, .mirror = clients.empty()}));
  Rng random{1};
  const auto play = [&](int ticks) {
    for (int tick = 0; tick < ticks; ++tick, match.step()) {
      for (TestClient* client : clients) {
        const auto* place = match.world().get<Position>(client->avatar());
        if (place == nullptr) continue;
        client->aim(glm::degrees(std::atan2(place->x, place->z)) +
                        20 * std::sin(static_cast<float>(tick + client->avatar().id) / 20),
                    4 * std::sin(static_cast<float>(tick + client->avatar().id) / 13) - 1);
        // Compilers differ in the order of arguments, and so would the fights.
        if (random.chance(0.04F)) {
          const float forwards = random.between(-1.5F, 1.5F);
          client->pad().left_stick(random.between(-1.5F, 1.5F), forwards);
        }
        if (random.chance(0.03F)) {
          const float rifle_trigger = random.chance(0.6F) ? 1 : 0;
          client->pad().triggers(random.chance(0.15F) ? 1 : 0, rifle_trigger);
        }
        if (random.chance(0.015F)) client->pad().tap(random.chance(0.7F) ? Button::a : Button::b);
      }
    }
  };
  play(400);
  const auto sent = [&] { return clients[0]->bytes_from_server() + 28 * clients[0]->datagrams_from_server(); };
  const std::uint64_t before = sent();
  play(900);
  const double kilobits = static_cast<double>(sent() - before) * 8 / 15'000;
  std::cout << kilobits << " kbit/s, with IP and UDP headers\n";
  EXPECT_GT(match.world().singleton<Round>().red + match.world().singleton<Round>().blue, 1);
  EXPECT_LT(kilobits, 100);
}

}  // namespace
}  // namespace tickhall::test
