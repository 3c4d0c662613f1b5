#include "games/runway/runway.hpp"

#include <algorithm>
#include <iostream>

#include <gtest/gtest.h>

#include <tickhall/testkit.hpp>

#include "game/simulation.hpp"
#include "games/runway/parts.hpp"

namespace tickhall::runway {
namespace {

using detail::OutsideEvent;
using detail::Simulation;

Screen screen_of(const World& world) { return world.singleton<Screens>().current; }
float distance_of(const World& world, Entity ship) { return -world.get<Position>(ship)->z; }
int score_of(const World& world, Entity ship) { return world.get<Player>(ship)->score; }

bool shows(const World& world, std::string_view words) {
  bool found = false;
  world.each<const Text>([&](const Text& text) { found |= text.text.view().find(words) != std::string_view::npos; });
  return found;
}

std::vector<Deck> decks_of(const World& world) {
  std::vector<Deck> decks;
  world.each<const Deck>([&](const Deck& deck) { decks.push_back(deck); });
  std::ranges::sort(decks, {}, &Deck::near);
  return decks;
}

/// A race that has just started, with `people` on pads.
class Heat {
 public:
  Heat(std::uint32_t people, int rivals, std::uint64_t seed = 1)
      : match(*Simulation::create(
            definition, {.options = {{"autostart", "true"}, {"cpu_players", std::to_string(rivals)}}, .seed = seed})) {
    for (std::uint32_t seat = 1; seat <= people; ++seat)
      match->step({.events = {{OutsideEvent::Kind::join, SeatId{seat}, "ann"}}});
    until(Screen::playing);
  }

  World& world() const { return match->world(); }
  Entity ship() const { return match->avatar(SeatId{1}); }
  float height() const { return world().get<Position>(ship())->y; }
  void step(int ticks, PadState pad = {}) const {
    while (ticks-- > 0) match->step({.inputs = {{SeatId{1}, pad}}});
  }
  void until(Screen screen) const {
    for (int tick = 0; screen_of(world()) != screen && tick < 20'000; ++tick) step(1);
  }
  void run_to(float distance) const {
    while (distance_of(world(), ship()) < distance) step(1);
  }

  std::unique_ptr<Simulation> match;
};

constexpr PadState jump_pad{.buttons = button_bit(Button::a)};

TEST(Runway, TwoClientsPlayFromTheTitleIntoASecondRound) {
  TestMatch match(definition, {.set = {{"cpu_players", "0"}}});
  TestClient& ann = match.join("ann");
  TestClient& bob = match.join("bob");
  const World& world = match.world();
  const auto reach = [&](Screen screen) { return match.step_until([&] { return screen_of(world) == screen; }, 600); };
  const auto get_ready = [&] {
    match.step(30);
    ann.pad().tap(Button::a);
    bob.pad().tap(Button::a);
  };
  match.step(30);
  EXPECT_TRUE(shows(bob.world(), "RUNWAY"));
  ann.pad().tap(Button::a);
  ASSERT_TRUE(reach(Screen::lobby));
  get_ready();
  ASSERT_TRUE(reach(Screen::playing));

  ASSERT_TRUE(match.step_until([&] { return distance_of(world, ann.avatar()) > 36; }));
  EXPECT_EQ(score_of(world, ann.avatar()), 0) << "no points on the ground";
  TestClient& late = match.connect("cat");
  ann.pad().press(Button::a);
  ASSERT_TRUE(match.step_until([&] { return world.has<Out>(bob.avatar()); }, 90)) << "bob did not jump";
  ASSERT_TRUE(match.step_until([&] { return distance_of(world, ann.avatar()) > 72; }, 90));
  ASSERT_TRUE(world.has<Ship>(ann.avatar()));
  EXPECT_GT(score_of(world, ann.avatar()), 120);
  EXPECT_FALSE(world.has<Ship>(late.avatar()));
  EXPECT_TRUE(shows(bob.world(), "Out at"));
  float tilt = 0;
  ann.world().each<const Rotation, With<Shape>>(
      [&](const Rotation& slab) { tilt = std::max(tilt, glm::angle(slab.value)); });
  EXPECT_GT(tilt, 0.01F) << "the slab tips";

  ann.pad().release(Button::a);
  ASSERT_TRUE(reach(Screen::results));
  match.step(30);
  EXPECT_TRUE(shows(bob.world(), "ann wins"));
  EXPECT_EQ(world.singleton<BestScores>().scores[0], (Score{"ann", score_of(world, ann.avatar()), true}));
  bob.pad().tap(Button::a);
  ASSERT_TRUE(reach(Screen::lobby));
  get_ready();
  late.pad().tap(Button::a);
  ASSERT_TRUE(reach(Screen::playing));
  EXPECT_EQ(world.singleton<Screens>().round, 2U);
  EXPECT_EQ(world.count<Ship>(), 3U);
  EXPECT_EQ(score_of(world, ann.avatar()), 0);
}

TEST(Runway, TheThrottleSetsSpeedAndPoints) {
  struct Case {
    PadState pad;
    float speed;
    int points;
  };
  for (const auto& [pad, speed, points] :
       {Case{{}, 25, 3}, Case{{.right_trigger = 255}, 50, 5}, Case{{.left_trigger = 255}, 5, 1}}) {
    const Heat heat(1, 0);
    heat.step(25, pad);
    heat.step(1, jump_pad);
    const int before = score_of(heat.world(), heat.ship());
    heat.step(30, pad);
    EXPECT_EQ(score_of(heat.world(), heat.ship()) - before, 30 * points);
    EXPECT_NEAR(-heat.world().get<Velocity>(heat.ship())->z, speed, 0.3);
  }
}

TEST(Runway, HoldingJumpsHigher) {
  const Heat tapped(1, 0);
  const Heat held(1, 0);
  for (const Heat* heat : {&tapped, &held}) heat->step(25);
  tapped.step(1, jump_pad);
  tapped.step(17);
  held.step(28, jump_pad);
  EXPECT_GT(tapped.height(), 1.5);
  EXPECT_GT(held.height(), tapped.height() + 1);
}

TEST(Runway, ForgivesAJumpJustAfterAnEdgeOrJustBeforeALanding) {
  for (const auto& [distance, forgiven] : {std::pair(41.5F, true), std::pair(45.0F, false)}) {
    const Heat late(1, 0);
    late.run_to(distance);
    late.step(10, jump_pad);
    EXPECT_EQ(late.height() > 1, forgiven) << distance;
  }
  const Heat early(1, 0);
  early.step(25);
  early.step(1, jump_pad);
  early.step(28);
  ASSERT_FALSE(early.world().get<Ship>(early.ship())->grounded);
  early.step(20, jump_pad);
  EXPECT_GT(early.height(), 2);
}

TEST(Runway, ForgivesAJumpThatIsLateOnlyByLag) {
  TestMatch match(definition, {.set = {{"autostart", "true"}, {"cpu_players", "0"}}});
  TestClient& ann = match.join("ann", {.link = {.latency = std::chrono::milliseconds(100)}});
  ASSERT_TRUE(match.step_until(
      [&] { return ann.world().has<Position>(ann.avatar()) && distance_of(ann.world(), ann.avatar()) > 39.5F; }));
  ann.pad().press(Button::a);
  EXPECT_TRUE(match.step_until([&] { return distance_of(match.world(), ann.avatar()) > 75; }, 120));
}

TEST(Runway, ShipsBumpEachOther) {
  const Heat heat(2, 0);
  const Entity other = heat.match->avatar(SeatId{2});
  const float before = heat.world().get<Position>(other)->x;
  heat.step(20, {.left_x = 127});
  EXPECT_GT(heat.world().get<Position>(other)->x, before + 0.5);
}

TEST(Runway, APlayerWhoDoesNothingLoses) {
  const Heat heat(1, 3);
  heat.step(240);
  EXPECT_TRUE(heat.world().has<Out>(heat.ship()));
  EXPECT_EQ(heat.world().count<Ship>(), 3U);
  heat.step(2, {.buttons = button_bit(Button::start)});
  EXPECT_EQ(screen_of(heat.world()), Screen::results);
  heat.world().each<const Player, With<Rival>>(
      [&](const Player& rival) { EXPECT_GT(rival.score, score_of(heat.world(), heat.ship())); });
}

TEST(Runway, PeopleTakeTheRivalsPlacesOnAFullGrid) {
  const Heat heat(15, 3);
  EXPECT_EQ((heat.world().count<Ship, Seat>()), 15U);
  EXPECT_EQ((heat.world().count<Ship, Rival>()), 1U);
}

TEST(Runway, TheTrackGetsHarderWithinItsLimits) {
  const Heat heat(1, 0);
  heat.world().singleton<Race>().lead = 15'000;
  heat.step(1);
  const std::vector<Deck> decks = decks_of(heat.world());
  ASSERT_GT(decks.size(), 400U);
  for (std::size_t index = 1; index < decks.size(); ++index) {
    const Deck& slab = decks[index];
    EXPECT_NEAR(slab.near - decks[index - 1].far, 13, 1.01);
    EXPECT_NEAR(slab.far - slab.near, 25, 5.01);
    EXPECT_NEAR(slab.width, 5.5, 1.51);
    EXPECT_LE(std::abs(slab.x), 3);
    // Less than a ship steers in the shortest jump.
    EXPECT_LT(std::abs(slab.x - decks[index - 1].x) - (slab.width + decks[index - 1].width) / 2, 1);
  }
  EXPECT_LT(decks.back().width, decks[1].width - 0.5);
}

TEST(Runway, AllRivalsSurviveThirtySecondsOnMostSeeds) {
  int survived = 0;
  for (std::uint64_t seed = 1; seed <= 50; ++seed) {
    const Heat heat(0, 3, seed);
    heat.step(30 * 60);
    survived += heat.world().count<Ship>() == 3 ? 1 : 0;
  }
  std::cout << "all three rivals survived on " << survived << " of 50 seeds\n";
  EXPECT_GE(survived, 45);
}

TEST(Runway, TirelessRivalsClearEveryGapUntilTimeIsUp) {
  const Heat heat(0, 3);
  heat.world().each<Rival>([](Rival& rival) { rival.stamina = 20'000; });
  const Tick start = heat.match->tick();
  heat.until(Screen::results);
  EXPECT_EQ(heat.match->tick() - start, 5 * 60 * 60);
  EXPECT_GT(heat.world().singleton<Race>().lead, 7000);
  EXPECT_LT(heat.world().count<Deck>(), 40U);
}

TEST(Runway, TheLobbysListKeepsItsOrderAsPlayersGetReady) {
  TestMatch match(definition, {.set = {{"cpu_players", "1"}}});
  TestClient& ann = match.join("ann");
  match.join("bob");
  show(match.world().singleton<Screens>(), Screen::lobby);
  match.step(30);
  ann.pad().tap(Button::a);
  match.step(30);
  EXPECT_TRUE(shows(match.world(), "ann\tREADY\nbob\t...\nComet\tCPU"));
}

TEST(Runway, AHundredRoundsLeaveNothingBehind) {
  const Heat heat(1, 3);
  const World& world = heat.world();
  // Each round has a new track, with a slab more or less. A slab is a body, and two entities with its pylon.
  const auto census = [&] {
    heat.step(1);
    const std::size_t decks = world.count<Deck>();
    EXPECT_LE(decks, 15U);
    EXPECT_EQ(world.singleton<Physics>().body_count(), decks + 4);
    return world.size() - 2 * decks;
  };
  const std::size_t at_first = census();
  for (int round = 0; round < 100; ++round) {
    heat.step(170);
    heat.step(2, {.buttons = button_bit(Button::start)});
    ASSERT_EQ(screen_of(world), Screen::results);
    heat.step(20);
    heat.step(1, jump_pad);
    heat.until(Screen::playing);
    ASSERT_EQ(census(), at_first) << round;
  }
  EXPECT_EQ(world.singleton<Screens>().round, 101U);
}

TEST(Runway, RunsOnExactlyAfterALoad) {
  const Heat live(0, 8);
  live.step(400);
  const std::unique_ptr<Simulation> loaded = *Simulation::create(definition, live.match->settings());
  ASSERT_TRUE(loaded->load(live.match->save()));
  live.match->step({.events = {{.kind = OutsideEvent::Kind::rebuild}}});
  loaded->step({});
  for (int tick = 0; tick < 600; ++tick) {
    ASSERT_EQ(loaded->hash(), live.match->hash()) << tick;
    live.match->step({});
    loaded->step({});
  }
}

}  // namespace
}  // namespace tickhall::runway
