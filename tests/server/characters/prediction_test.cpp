#include <algorithm>
#include <bit>
#include <iostream>
#include <set>

#include <gtest/gtest.h>

#include "duel.hpp"
#include "schema/as_replicated.hpp"

namespace tickhall::test {
namespace {

void admit_runners(Added<Seat> joined, Commands& commands) {
  for (const auto& [avatar, seat] : joined) {
    commands.add(
        avatar, Position{0, 1, 0}, Character{.crouch = On::x}, Aim{},
        Actions{
            {{.control = On::b, .cooldown = 1, .facing = Facing::left_stick, .impulse = {0, 0, -25}, .dash = 0.1F}}});
  }
}

/// A platform that a system moves, so that clients do not know its future.
void ferry_about(Query<Position, With<Glow>> ferries, const Time& time) {
  ferries.each([&](Position& position) { position.z = 30 + 4 * std::sin(static_cast<float>(time.tick.value) / 80); });
}

/// A lap goes up a ramp, down stairs, up a lift, and over a turning platform.
void set_up_course(Game& game) {
  add_characters(game);
  World& world = game.world();
  world.spawn(Position{0, -0.5F, 0}, Shape{.size = {120, 1, 120}}, Collider{});
  world.spawn(Position{0, 0.8F, -8}, Rotation{Quat(Vec3(0.3F, 0, 0))}, Shape{.size = {6, 0.5F, 8}}, Collider{});
  world.spawn(Position{0, 1.1F, -14.8F}, Shape{.size = {6, 2.2F, 6}}, Collider{});
  for (int step = 1; step < 8; ++step)
    world.spawn(Position::of({7 - 0.5 * step - 0.25, 0.14 * step, -14.8}), Shape{.size = {0.5, 0.28 * step, 6}},
                Collider{});
  world.spawn(Shape{.size = {6, 4, 6}}, Collider{},
              Path{.points = {{12, -1.9F, -8}, {12, 1, -8}}, .pause = 1, .eased = true});
  world.spawn(Position{12, 0.1F, 2}, Shape{ShapeKind::cylinder, {10, 0.2F, 10}}, Collider{}, Path{.spin = {0, 50, 0}});
  world.spawn(Position{0, 0.1F, 30}, Shape{.size = {6, 0.2F, 6}}, Collider{}, Glow{});
  game.add_system(Phase::input, "admit_runners", admit_runners);
  game.add_system(Phase::movement, "ferry_about", ferry_about);
}

constexpr GameDefinition course{"course", set_up_course, ""};

/// The corrections of each frame of some laps, from the least up.
std::vector<float> corrections_on(const LinkConditions& link, int frames, std::uint64_t seed) {
  constexpr std::array<Vec3, 6> stops{
      {{0, 0, -14.8F}, {9, 0, -14.8F}, {12, 0, -8}, {12, 0, -1}, {10, 0, 4}, {0, 0, 0}}};
  TestMatch match(course, {.seed = seed});
  TestClient& ann = match.join("ann", {.link = link});
  match.step(180);
  Rng random{seed};
  std::vector<float> corrections;
  std::set<Entity> grounds;
  std::size_t stop = 0;
  for (int frame = 0, waiting = 0; frame < frames; ++frame) {
    const Vec3 way = (stops.at(stop % stops.size()) - drawn(ann.world(), ann.avatar())) * Vec3(1, 0, 1);
    if (glm::length(way) < 1 && waiting == 0) waiting = ++stop % stops.size() >= 3 ? 90 : 1;
    waiting = std::max(waiting - 1, 0);
    aim_at(ann, stops.at(stop % stops.size()));
    ann.pad().left_stick(std::sin(static_cast<float>(frame) / 10) / 3, waiting > 0 ? 0 : 1);
    for (const Button button : {Button::a, Button::b}) {
      if (random.chance(0.012F)) ann.pad().tap(button);
    }
    if (random.chance(0.01F)) random.chance(0.2F) ? ann.pad().press(Button::x) : ann.pad().release(Button::x);
    match.step();
    corrections.push_back(ann.client().stats().correction);
    grounds.insert(match.world().get<CharacterState>(ann.avatar())->ground);
  }
  EXPECT_GE(stop, 2 * stops.size());
  EXPECT_GE(grounds.size(), 9U);
  match.world().each<const Path>([&](Entity platform, const Path&) { EXPECT_TRUE(grounds.contains(platform)); });
  std::ranges::sort(corrections);
  return corrections;
}

TEST(PredictedCharacter, NeedsNoCorrectionOnASteadyLink) {
  for (const int latency : {0, 200}) {
    const float worst = corrections_on({.latency = std::chrono::milliseconds(latency)}, 3600, 1).back();
    std::cout << "worst correction at " << latency << " ms: " << worst << " m\n";
    EXPECT_LT(worst, 0.001);
  }
}

TEST(PredictedCharacter, IsRarelyCorrectedOnARoughLink) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const std::vector<float> corrections = corrections_on(rough_link, 3600, seed);
    const float rare = corrections[corrections.size() * 99 / 100];
    std::cout << "99th percentile " << rare << " m, worst " << corrections.back() << " m\n";
    EXPECT_LT(rare, 0.05);
  }
}

TEST(PredictedCharacter, IsDrawnInItsPlaceOnEveryKindOfPlatformAlsoByOthers) {
  for (const Vec3 start : {Vec3(13, 4.5F, -8), Vec3(15.5F, 1.2F, 2), Vec3(1, 1.2F, 30)}) {
    TestMatch match(course);
    TestClient& ann = match.join("ann", {.link = rough_link});
    TestClient& bob = match.join("bob", {.link = rough_link});
    ASSERT_TRUE(match.step_until([&] { return match.tick().value % 503 == 0; }));
    match.world().add(ann.avatar(), Position::of(start), Teleport{1});
    match.step(120);
    const Entity platform = match.world().get<CharacterState>(ann.avatar())->ground;
    const auto own_place = [&](const World& world) {
      const auto* turn = world.get<Rotation>(platform);
      return glm::conjugate(turn != nullptr ? turn->value : Rotation{}.value) *
             (drawn(world, ann.avatar()) - drawn(world, platform));
    };
    float worst = 0;
    float travelled = 0;
    for (int frame = 0; frame < 600; ++frame) {
      const Vec3 before = drawn(ann.world(), ann.avatar());
      match.step();
      travelled += glm::distance(before, drawn(ann.world(), ann.avatar()));
      for (TestClient* client : {&ann, &bob})
        worst = std::max(worst, glm::distance(own_place(client->world()), own_place(match.world())));
    }
    std::cout << "furthest from its place on a platform: " << worst << " m\n";
    EXPECT_GT(travelled, 8);
    EXPECT_LT(worst, 0.05);
  }
}

/// Any value that a server could send, with many at their defaults so that the rest are reached.
template <class T>
T any_value(Rng& random) {
  const detail::Descriptor& descriptor = detail::descriptor_of<T>();
  T value;
  std::vector<detail::Lane> lanes(descriptor.lanes);
  detail::quantise(descriptor, reinterpret_cast<std::byte*>(&value), 1, lanes.data(), 1);
  for (detail::Lane& lane : lanes) {
    const std::array<std::uint64_t, 5> choices{random.next(), random.below(12),
                                               std::bit_cast<std::uint32_t>(random.between(-3, 3)), 0x7F7FFFFF, 0};
    if (random.chance(0.4F)) lane = static_cast<detail::Lane>(choices.at(random.below(5)));
  }
  detail::dequantise(descriptor, lanes.data(), 1, 1, reinterpret_cast<std::byte*>(&value));
  return value;
}

TEST(PredictedCharacter, AnyNumbersLeaveBothSidesRunningAndFinite) {
  TestMatch match(course);
  TestClient& ann = match.join("ann", {.link = {.latency = std::chrono::milliseconds(60)}});
  World& world = match.world();
  const Entity odd = world.spawn(Position{});
  Rng random{1};
  for (int round = 0; round < 300; ++round) {
    world.add(odd, any_value<Collider>(random), any_value<Path>(random), any_value<Shape>(random),
              any_value<Scale>(random), any_value<Hitboxes>(random));
    world.add(ann.avatar(), any_value<Character>(random), any_value<Actions>(random), any_value<Counters>(random),
              any_value<AimCamera>(random), any_value<CharacterState>(random), any_value<Posture>(random),
              ActionState{}, Position{0, 1, 0}, Velocity{});
    ann.pad().set({static_cast<std::uint16_t>(random.next()), 90, -90, 127, 0, 255, 255});
    match.step(8);
    ASSERT_TRUE(std::isfinite(glm::length(drawn(ann.world(), ann.avatar())))) << round;
  }
  EXPECT_EQ(ann.client().state(), ClientState::playing);
}

TEST(PredictedCharacter, GlidesAfterAKnockBack) {
  TestMatch match(course);
  TestClient& ann = match.join("ann", {.link = {.latency = std::chrono::milliseconds(200)}});
  match.step(120);
  match.world().emit(Impulse{ann.avatar(), Vec3(-6, 6, 0) * Character{}.mass});
  float longest = 0;
  float corrected = 0;
  for (int frame = 0; frame < 120; ++frame) {
    const Vec3 before = drawn(ann.world(), ann.avatar());
    match.step();
    corrected = std::max(corrected, ann.client().stats().correction);
    longest = std::max(longest, glm::distance(before, drawn(ann.world(), ann.avatar())));
  }
  EXPECT_LT(drawn(match.world(), ann.avatar()).x, -0.7F);
  EXPECT_LT(glm::distance(drawn(match.world(), ann.avatar()), drawn(ann.world(), ann.avatar())), 0.001F);
  EXPECT_GT(corrected, 1);
  EXPECT_LT(longest, corrected / 3);
}

}  // namespace
}  // namespace tickhall::test
