#include <iostream>
#include <map>
#include <set>

#include <gtest/gtest.h>

#include "duel.hpp"

namespace tickhall::test {
namespace {

using UseName = std::tuple<Entity, int, int>;

/// Where each projectile is drawn. Two for one use would be a fault.
std::map<UseName, Vec3> projectiles_of(TestClient& client) {
  std::map<UseName, Vec3> found;
  for (const World* world : std::array<const World*, 2>{&client.world(), &client.client().effects()}) {
    world->each<const Projectile, const Position>([&](const Projectile& projectile, const Position& position) {
      EXPECT_TRUE(
          found.emplace(UseName{projectile.avatar, projectile.press, projectile.repeat}, position.vec()).second);
    });
  }
  return found;
}

int frames_until(TestMatch& match, const std::function<bool()>& shown) {
  const Tick start = match.tick();
  EXPECT_TRUE(match.step_until(shown, 60));
  return static_cast<int>(match.tick() - start);
}

TEST(ActionEffects, AJumpADashAndAMuzzleFlashShowWithinTwoFrames) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    Duel duel(rough_link, 0, seed);
    TestClient& ann = duel.ann;
    const Vec3 start = drawn(ann.world(), ann.avatar());
    ann.pad().tap(Button::a);
    EXPECT_LE(frames_until(duel.match, [&] { return drawn(ann.world(), ann.avatar()).y > start.y + 0.05F; }), 2);
    duel.match.step(60);
    ann.pad().tap(Button::b);
    EXPECT_LE(frames_until(duel.match, [&] { return drawn(ann.world(), ann.avatar()).z < start.z - 0.2F; }), 2);
    duel.match.step(60);
    EXPECT_NEAR(drawn(duel.match.world(), ann.avatar()).z, start.z - 5, 0.01);
    EventReader<Rumble> rumbles = ann.world().listen<Rumble>();
    ann.pad().triggers(0, 1);
    EXPECT_EQ(frames_until(duel.match, [&] { return ann.client().effects().count<Glow>() == 1; }), 1);
    EXPECT_EQ(ann.client().effects().count<Beam>(), 1U);
    EXPECT_EQ(rumbles.read().size(), 1U);
    const Entity gun = duel.match.world().get<arena::Fighter>(ann.avatar())->gun;
    EXPECT_EQ(ann.world().get<Animation>(gun)->clip, AssetId("recoil"));
    ann.pad().triggers(0, 0);
    duel.match.step(60);
    EXPECT_EQ(ann.client().effects().size(), 0U);
    EXPECT_FALSE(ann.world().has<Animation>(gun));
  }
}

/// Counts what one client is shown of ann's rockets.
struct Witness {
  explicit Witness(TestClient& watching) : client(watching), heard(watching.world().listen<Sound>()) {}

  void look() {
    for (const Sound& sound : heard.read()) sounds += sound.sound == AssetId("launch") ? 1 : 0;
    std::map<UseName, Vec3> now = projectiles_of(client);
    for (const auto& [name, place] : now) {
      const auto before = flying.find(name);
      if (before == flying.end()) {
        ++appearances;
        names.insert(name);
        continue;
      }
      // At the end of its life a ghost waits, and lost snapshots have the real one guessed past its last place, for at
      // most 0.1 s, and then taken back.
      const float step = glm::distance(place, before->second);
      EXPECT_LT(step, 0.1F * 25);
      if (place.y > 36) continue;
      longest_step = std::max(longest_step, step);
      shortest_rise = std::min(shortest_rise, place.y - before->second.y);
    }
    flying = std::move(now);
  }

  TestClient& client;
  EventReader<Sound> heard;
  std::map<UseName, Vec3> flying;
  std::multiset<UseName> names;
  int sounds = 0;
  int appearances = 0;
  float longest_step = 0;
  float shortest_rise = 1;
};

TEST(ActionEffects, EachOfAThousandShotsShowsOnceAndHandsOverSmoothly) {
  constexpr int shots = TICKHALL_SANITIZED ? 100 : 1000;
  Duel duel(rough_link);
  Action& rocket = duel.match.world().edit<Actions>(duel.ann.avatar())->list[arena::rocket];
  rocket.cooldown = 0.1F;
  rocket.projectile.seconds = 1.5F;
  duel.ann.aim(0, 80);
  duel.match.step(60);
  EventReader<Acted> acted = duel.match.world().listen<Acted>();
  std::array witnesses{Witness(duel.ann), Witness(duel.bob)};
  Rng random{2};
  int fired = 0;
  for (int quiet = 0; quiet < 120; quiet += fired >= shots ? 1 : 0) {
    // Taps and bursts, some of them too soon after the last.
    if (random.chance(0.15F) || fired >= shots)
      duel.ann.pad().triggers(fired < shots && random.chance(0.6F) ? 1 : 0, 0);
    duel.match.step();
    fired += static_cast<int>(acted.read().size());
    for (Witness& witness : witnesses) witness.look();
  }
  for (const Witness& witness : witnesses) {
    std::cout << fired << " fired: " << witness.sounds << " heard, " << witness.appearances << " seen, steps up to "
              << witness.longest_step << " m\n";
    EXPECT_EQ(witness.sounds, witness.appearances);
    EXPECT_TRUE(witness.flying.empty());
  }
  EXPECT_EQ(witnesses[1].appearances, fired);
  EXPECT_TRUE(std::ranges::includes(witnesses[0].names, witnesses[1].names));
  // A press that arrives late starts its burst late, and the server may then deny the last shot that was predicted.
  EXPECT_LE(witnesses[0].appearances, fired + 1 + fired / 100);
  EXPECT_LT(witnesses[0].longest_step, 1.2F * 25 / 60);
  EXPECT_GT(witnesses[0].shortest_rise, 0.4F * 25 / 60);
}

TEST(ActionEffects, AProjectileThatTheServerDeniesFades) {
  Duel duel(rough_link);
  duel.ann.aim(0, 80);
  duel.ann.pad().triggers(1, 0);
  duel.match.world().edit<Actions>(duel.ann.avatar())->list[arena::rocket].allowed = false;
  const World& effects = duel.ann.client().effects();
  EXPECT_EQ(frames_until(duel.match, [&] { return effects.count<Projectile>() == 1; }), 1);
  const Entity ghost = effects.query<const Projectile>().first();
  ASSERT_TRUE(duel.match.step_until([&] { return !effects.alive(ghost) || effects.get<Scale>(ghost)->x < 0.6F; }, 60));
  EXPECT_TRUE(effects.alive(ghost));
  duel.match.step(12);
  EXPECT_EQ(effects.size(), 0U);
  EXPECT_EQ(duel.match.world().count<Projectile>(), 0U);

  duel.ann.pad().triggers(0, 0);
  duel.match.step(30);
  duel.match.world().edit<Actions>(duel.ann.avatar())->list[arena::rocket].allowed = true;
  duel.match.step(30);
  duel.ann.pad().triggers(1, 0);
  EXPECT_EQ(frames_until(duel.match, [&] { return effects.count<Projectile>() == 1; }), 1)
      << "the next one shows at once";
}

TEST(ActionEffects, UsesAfterDeniedOnesStillShow) {
  Duel duel(rough_link);
  const auto rocket = [&]() -> Action& {
    return duel.match.world().edit<Actions>(duel.ann.avatar())->list[arena::rocket];
  };
  rocket().cooldown = 0.1F;
  duel.ann.aim(0, 80);
  duel.ann.pad().triggers(1, 0);
  duel.match.step(60);
  rocket().allowed = false;
  duel.match.step(60);
  Witness witness(duel.ann);
  EventReader<Acted> acted = duel.match.world().listen<Acted>();
  rocket().allowed = true;
  int fired = 0;
  for (int frame = 0; frame < 120; ++frame, witness.look()) {
    if (frame == 60) duel.ann.pad().triggers(0, 0);
    duel.match.step();
    fired += static_cast<int>(acted.read().size());
  }
  EXPECT_GT(fired, 9);
  EXPECT_EQ(witness.sounds, fired);
}

TEST(ActionEffects, AUseThatTakesItsActionAwayShowsToOthers) {
  Duel duel({.latency = std::chrono::milliseconds(200)});
  Witness witness(duel.bob);
  World& world = duel.match.world();
  Action& rocket = world.edit<Actions>(duel.ann.avatar())->list[arena::rocket];
  rocket.projectile.model = {};
  rocket.projectile.colour = rgb(0xff0000);
  duel.ann.aim(0, 80);
  duel.match.step(30);
  duel.ann.pad().triggers(1, 0);
  ASSERT_TRUE(duel.match.step_until([&] { return world.count<Projectile>() == 1; }, 60));
  world.edit<Actions>(duel.ann.avatar())->list[arena::rocket] = {};
  for (int frame = 0; frame < 30; ++frame, witness.look()) duel.match.step();
  EXPECT_EQ(witness.sounds, 1);
  EXPECT_EQ(duel.bob.world().get<Shape>(world.query<const Projectile>().first())->colour, rgb(0xff0000));
}

TEST(ActionEffects, ShowOnceWithoutPredictionToo) {
  TestMatch match(arena::definition, {.set = {{"autostart", "true"}, {"cpu_players", "0"}}});
  TestClient& ann = match.join("ann", {.link = rough_link, .predict = false});
  match.step(120);
  Witness witness(ann);
  ann.pad().triggers(1, 0);
  for (int frame = 0; frame < 50; ++frame, witness.look()) match.step();
  EXPECT_EQ(witness.sounds, 1);
  EXPECT_EQ(witness.appearances, 1);
}

}  // namespace
}  // namespace tickhall::test
