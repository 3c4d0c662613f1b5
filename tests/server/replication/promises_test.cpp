// What a game's author may count on, seen through whole matches.
#include <cmath>

#include <cargo.hpp>
#include <gmock/gmock.h>

#include <tickhall/motion.hpp>
#include <tickhall/physics.hpp>
#include <tickhall/testkit.hpp>

#include "capture/standings.hpp"

namespace tickhall::test {
namespace {

using namespace std::chrono_literals;

void stand_newcomers(Added<Seat> seats, Commands& commands) {
  for (const auto& [avatar, seat] : seats) commands.add(avatar, Position{});
}

constexpr GameDefinition meadow{"meadow", [](Game& game) {
                                  game.use<CargoSchema>();
                                  if (game.flag("physics")) add_physics(game);
                                  game.add_system(Phase::input, "stand_newcomers", stand_newcomers);
                                }};

class TwoRivals : public testing::Test {
 protected:
  /// How many of a public event and of one for the owner reached the owner, and how many of either the rival.
  std::array<std::size_t, 3> heard_of(Entity subject) {
    auto bells = std::pair(owner.world().listen<Bell>(), rival.world().listen<Bell>());
    auto whispers = std::pair(owner.world().listen<Whisper>(), rival.world().listen<Whisper>());
    world.emit(Bell{1, subject});
    world.emit(Whisper{subject});
    match.step(30);
    return {bells.first.read().size(), whispers.first.read().size(),
            bells.second.read().size() + whispers.second.read().size()};
  }

  Entity secret() { return world.spawn(Stamped{}, Position{}, Owner{owner.avatar()}, Visibility{VisibleTo::owner}); }

  static constexpr std::array<std::size_t, 3> only_the_owner{1, 1, 0};
  TestMatch match{meadow};
  World& world = match.world();
  TestClient& owner = match.join("owner");
  TestClient& rival = match.join("rival");
};

TEST_F(TwoRivals, AnEventIsAsSecretAsItsEntityHoweverBrieflyOrLongAgoThatLived) {
  for (const auto& [life, wait] : {std::pair(0, 0), {5, 0}, {5, 1}, {0, 600}}) {
    const Entity trap = secret();
    match.step(life);
    world.destroy(trap);
    world.destroy(world.spawn(Stamped{}));
    match.step(wait);
    EXPECT_EQ(heard_of(trap), only_the_owner) << life << ' ' << wait;
  }
  const Entity spark = world.spawn(Stamped{}, Owner{owner.avatar()});
  world.destroy(spark);
  EXPECT_EQ(heard_of(spark), (std::array<std::size_t, 3>{1, 1, 1}));
}

TEST_F(TwoRivals, AnEventAboutAForgottenSecretReachesNoOne) {
  const Entity trap = secret();
  world.destroy(trap);
  match.step(detail::codec::Standings::remembered_ticks + 2);
  for (std::size_t more = 0; more <= detail::codec::Standings::least_remembered; ++more)
    world.destroy(world.spawn(Stamped{}));
  EXPECT_EQ(heard_of(trap), (std::array<std::size_t, 3>{}));
}

TEST_F(TwoRivals, WhatIsAttachedIsAsHiddenAsItsParent) {
  const Entity trap = secret();
  const Entity flag = world.spawn(Attached{trap}, Shape{});
  const Entity glow = world.spawn(Attached{flag}, Glow{});
  EXPECT_EQ(heard_of(glow), (std::array<std::size_t, 3>{1, 0, 0}));
  EXPECT_TRUE(owner.world().alive(glow) && !rival.world().alive(flag) && !rival.world().alive(glow));
  world.remove<Visibility>(trap);
  match.step(30);
  EXPECT_TRUE(owner.world().alive(glow) && rival.world().alive(glow));

  world.add(rival.avatar(), Viewer{10}, Position{50, 0, 0});
  EXPECT_EQ(heard_of(glow), (std::array<std::size_t, 3>{1, 0, 0}));
  EXPECT_FALSE(rival.world().alive(flag) || rival.world().alive(glow));
}

TEST_F(TwoRivals, WhatOutlivesAHiddenParentStaysHiddenAcrossARestart) {
  const Entity trap = secret();
  const Entity flag = world.spawn(Attached{trap}, Shape{}, Owner{owner.avatar()});
  world.destroy(trap);
  match.step(30);
  EXPECT_FALSE(rival.world().alive(flag));
  match.stop_server();
  match.start_server();
  ASSERT_TRUE(match.step_until([&] { return owner.client().joins() == 2 && rival.client().joins() == 2; }));
  match.step(30);
  EXPECT_TRUE(owner.world().alive(flag));
  EXPECT_FALSE(rival.world().alive(flag));
}

TEST_F(TwoRivals, WhatOutlivesItsParentStaysWithThoseWhoHadIt) {
  world.add(owner.avatar(), Viewer{10});
  world.add(rival.avatar(), Viewer{10}, Position{50, 0, 0});
  const Entity tank = world.spawn(Position{}, Shape{});
  const Entity flag = world.spawn(Attached{tank}, Shape{});
  match.step(30);
  world.destroy(tank);
  match.step(30);
  EXPECT_TRUE(owner.world().alive(flag));
  EXPECT_FALSE(rival.world().alive(flag));
}

TEST_F(TwoRivals, WhatIsAttachedEndsWithItsParentOnlyIfItSaysSo) {
  const Entity shot = world.spawn(Position{}, Lifetime{5});
  const Entity trail = world.spawn(Attached{.parent = shot, .ends_with_parent = true});
  const Entity smoke = world.spawn(Attached{.parent = trail, .ends_with_parent = true});
  const Entity mark = world.spawn(Attached{shot});
  const Entity loop = world.spawn(Position{});
  world.add(loop, Attached{.parent = loop, .ends_with_parent = true});
  ASSERT_TRUE(match.step_until([&] { return !world.alive(shot); }));
  EXPECT_TRUE(!world.alive(trail) && !world.alive(smoke) && world.alive(mark) && world.alive(loop));
}

TEST_F(TwoRivals, TheEdgeOfSightIsSteady) {
  world.add(rival.avatar(), Viewer{20});
  const Entity guard = world.spawn(Position{}, Shape{});
  std::string seen;
  for (const float x : {20.5F, 19.9F, 20.1F, 19.9F, 20.9F, 21.1F, 20.1F}) {
    world.edit<Position>(guard)->x = x;
    const bool heard = heard_of(guard)[2] == 1;
    seen += rival.world().alive(guard) ? 'y' : 'n';
    if (x < 21) {
      EXPECT_EQ(heard, seen.back() == 'y') << x;
    }
  }
  EXPECT_EQ(seen, "nyyyynn");
}

TEST_F(TwoRivals, AClientThatReconnectsIsToldWhatHasGone) {
  const Entity crate = world.spawn(Stamped{});
  match.step(30);
  auto departures = rival.world().listen<Departure>();
  match.stop_server();
  match.start_server();
  match.world().destroy(crate);
  ASSERT_TRUE(match.step_until([&] { return !rival.world().alive(crate); }));
  const auto told = departures.read();
  EXPECT_EQ(std::ranges::count(told, crate, &Departure::entity), 1);
}

TEST(Promises, AnAvatarOnAPerfectLinkIsNotShownBehind) {
  TestMatch match(meadow);
  match.world().add_system(
      Phase::movement, "run", [](Query<Position, Velocity, const Motion, const Input> runners, const Time& time) {
        runners.each([&](Position& position, Velocity& velocity, const Motion& motion, const Input& input) {
          velocity = steer(motion, input, velocity);
          position += velocity * time.step;
        });
      });
  TestClient& ann = match.join("ann");
  match.world().add(ann.avatar(), Velocity{}, Motion{.across = {60, 0, 0}});
  ann.pad().left_stick(1, 0);
  match.step(120);
  for (int tick = 0; tick < 60; ++tick) {
    match.step();
    ASSERT_NEAR(ann.world().get<Position>(ann.avatar())->x - match.world().get<Position>(ann.avatar())->x, 1.4, 1.5);
  }
}

TEST(Promises, OnAPathThatDropsLongDatagramsAMatchPlaysInShortOnes) {
  for (const int longest : {1100, 548}) {
    TestMatch match(meadow);
    Ledger full;
    for (std::uint32_t entry = 0; entry < 900; ++entry) full.entries.push_back(entry * 2654435761U);
    match.world().spawn(full);
    for (int crate = 0; crate < 500; ++crate) match.world().spawn(Crate{.serial = crate * 7919});
    TestClient& wide = match.join("wide");
    TestClient& narrow = match.join("narrow", {.link = {.latency = 400ms, .longest_datagram = longest}, .seats = 4});
    // More presses than one short packet holds.
    for (int tick = 0; tick < 120; ++tick) {
      for (int slot = 0; slot < 4; ++slot) narrow.pad(slot).set({.buttons = static_cast<std::uint16_t>(tick % 2)});
      match.step();
    }
    EXPECT_TRUE(match.step_until([&] { return match.difference(narrow).empty() && match.difference(wide).empty(); }));
    EXPECT_EQ(narrow.client().joins(), 1);
  }
}

TEST(Promises, MistakesThatReleasedGamesMayHaveAreWarnedOfOnce) {
  TestMatch match(meadow, {.set = {{"physics", "true"}}});
  std::vector<std::string> warnings;
  detail::storage_of(match.world()).on_warning([&](const std::string& line) { warnings.push_back(line); });
  TestClient& ann = match.join("ann");
  match.world().spawn(Body{});
  match.world().spawn(Crate{});
  Crate* kept = nullptr;
  match.world().each<Crate>([&](Crate& crate) { kept = &crate; });
  for (int round = 1; round <= 2; ++round) {
    match.step(20);
    kept->serial = round;
  }
  match.step(60);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("Position"), testing::StartsWith("Crate was written")));
  EXPECT_EQ(match.difference(ann), "");
}

}  // namespace
}  // namespace tickhall::test
