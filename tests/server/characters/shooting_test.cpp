#include <iostream>

#include <gtest/gtest.h>

#include "duel.hpp"
#include "protocol/inputs.hpp"
#include "room/glance_limit.hpp"
#include "test_server.hpp"

namespace tickhall::test {
namespace {

using namespace std::chrono_literals;

struct Range {
  int latency = 0;
  int budget = 0;
  /// Things that move at random, and so eat the budget.
  int clutter = 0;

  friend std::ostream& operator<<(std::ostream& out, const Range& range) {
    return out << range.latency << "ms_budget" << range.budget << "_clutter" << range.clutter;
  }
};

/// The share of ann's shots that hit bob, while both strafe. She aims `aside` metres from his middle as it is drawn.
double share_of_hits(const Range& range, float aside, int shots) {
  LinkConditions link = rough_link;
  link.latency = std::chrono::milliseconds(range.latency);
  Duel duel(link, range.budget);
  World& world = duel.match.world();
  for (int count = 0; count < range.clutter; ++count) world.spawn(Position{}, Sprite{});
  EventReader<Acted> acted = world.listen<Acted>();
  Rng random{5};
  int fired = 0;
  int hits = 0;
  for (int frame = 0; fired < shots; ++frame) {
    world.each<Position, With<Sprite>>(
        [&](Position& position) { position = {random.between(-20, 20), 30, random.between(-20, 20)}; });
    for (TestClient* client : {&duel.ann, &duel.bob}) {
      // Bob faces the other way. Ann's stick keeps her at her end, whichever way she looks.
      const Vec3 place = drawn(client->world(), client->avatar());
      const float side = std::abs(place.x) > 3 ? -place.x : random.between(-1, 1);
      if (std::abs(place.x) > 3 || random.chance(0.05F))
        client->pad().left_stick(std::copysign(1.0F, side * place.z), std::clamp(std::abs(place.z) - 10, -0.3F, 0.3F));
    }
    const Vec3 middle = drawn(duel.ann.world(), duel.bob.avatar()) - Vec3(0, 0.2F, 0);
    const Vec3 right = glm::normalize(glm::cross(middle - drawn(duel.ann.world(), duel.ann.avatar()), Vec3(0, 1, 0)));
    aim_at(duel.ann, middle + right * (frame / 100 % 2 == 0 ? aside : -aside));
    duel.ann.pad().triggers(0, frame > 120 && frame % 70 < 60 ? 1 : 0);
    duel.step_unharmed();
    for (const Acted& shot : acted.read()) {
      ++fired;
      hits += shot.target == duel.bob.avatar() ? 1 : 0;
    }
  }
  std::cout << range << ", " << aside << " m aside: " << hits << " of " << fired << " hit\n";
  return static_cast<double>(hits) / fired;
}

class Shooting : public testing::TestWithParam<Range> {};

TEST_P(Shooting, HitsWhatWasDrawnAndNothingBesideIt) {
  constexpr float body_radius = 0.4F;
  constexpr int shots = TICKHALL_SANITIZED ? 20 : 300;
  EXPECT_GE(share_of_hits(GetParam(), 0, shots), 0.99);
  EXPECT_GE(share_of_hits(GetParam(), body_radius - 0.02F, shots), 0.97);
  EXPECT_EQ(share_of_hits(GetParam(), body_radius + 0.1F, shots), 0);
}

INSTANTIATE_TEST_SUITE_P(Links, Shooting,
                         testing::Values(Range{0}, Range{100}, Range{200}, Range{0, 128}, Range{100, 128, 200},
                                         Range{200, 128, 200}));

TEST(Rewind, FindsARiderWhereTheShooterSawItOnALift) {
  Duel duel(rough_link);
  duel.match.world().add(duel.bob.avatar(), Position{0, 2, -12}, Teleport{9});
  duel.match.world().spawn(Shape{.size = {40, 0.2F, 6}}, Collider{},
                           Path{.points = {{0, 0.2F, -12}, {4, 2, -12}}, .speed = 4});
  EventReader<Acted> acted = duel.match.world().listen<Acted>();
  for (int frame = 0; frame < 500; ++frame) {
    aim_at(duel.ann, drawn(duel.ann.world(), duel.bob.avatar()) + Vec3(0.15F, 0.75F, 0));
    duel.ann.pad().triggers(0, frame > 90 ? 1 : 0);
    duel.step_unharmed();
  }
  const std::span<const Acted> shots = acted.read();
  EXPECT_GT(shots.size(), 45U);
  for (const Acted& shot : shots) EXPECT_TRUE(shot.target == duel.bob.avatar() && shot.part == arena::head);
}

TEST(Rewind, TestsAShapeAgainstWhatWasSeen) {
  Duel duel({.latency = 200ms});
  duel.bob.pad().left_stick(1, 0);
  duel.match.step(45);
  const Rewind& rewind = duel.match.world().singleton<Rewind>();
  const Vec3 seen = drawn(duel.ann.world(), duel.bob.avatar());
  const Vec3 real = drawn(duel.match.world(), duel.bob.avatar());
  const HitShape fist{ShapeKind::box, Vec3(0.6F)};
  const Vec3 as_seen_by_then = seen + (seen - real);
  ASSERT_GT(glm::distance(seen, real), 0.8F);
  EXPECT_EQ(rewind.overlap(duel.ann.avatar(), fist, as_seen_by_then).size(), 1U);
  EXPECT_TRUE(rewind.overlap(duel.ann.avatar(), fist, real).empty());
  EXPECT_EQ(rewind.overlap({}, fist, real).at(0).entity, duel.bob.avatar());
}

TEST(Rewind, GoesNoFurtherBackForAClientThatLies) {
  for (const auto& [latency, most] : {std::pair(0ms, 230ms), std::pair(100ms, 330ms), std::pair(900ms, 500ms)}) {
    TestMatch match(arena::definition, {.set = {{"autostart", "true"}, {"cpu_players", "1"}}});
    TestClient& eve = match.join("eve", {.link = {.latency = latency}});
    match.step(400);
    const Entity target = match.world().query<With<arena::Bot>>().first();
    const std::uint32_t then = match.tick().value - 200;
    detail::Room& room = server_of(match).room();
    detail::ConnectionEvent forged{.kind = detail::ConnectionEvent::Kind::message,
                                   .connection = room.status().clients.at(0).connection,
                                   .channel = detail::Channel::unreliable};
    const detail::Glance lie{then, 0, 0, target.id, -640, -1280, 0};
    Bytes bytes;
    encode_input_packet(
        detail::InputPacket{.changes = {{.sequence = 1000, .pad = {.right_trigger = 255}, .glance = lie}}}, bytes);
    forged.time = server_of(match).network().now();
    forged.data = bytes;
    room.handle(forged);
    match.step();
    const Sight sight = *match.world().get<Sight>(eve.avatar());
    const double oldest = match.tick().value - std::chrono::duration<double>(most).count() * 60;
    EXPECT_EQ(sight.target, target);
    EXPECT_GE(std::min<double>(
                  {sight.moment, sight.target_moment, 1.0 * sight.target_from.value, 1.0 * sight.target_to.value}),
              oldest);
    EXPECT_GE(sight.own_moment, match.tick().value - 7.0);
    EXPECT_GT(sight.refused, 170);
  }
}

TEST(Rewind, KeepsEveryClaimWithinItsBounds) {
  Rng random{3};
  const auto any = [&] {
    return static_cast<std::int16_t>(random.chance(0.5F) ? random.next() : random.below(2000) - 1500);
  };
  for (int count = 0; count < 20'000; ++count) {
    const Tick tick{1 + random.below(random.chance(0.2F) ? 40 : 4'000'000'000U)};
    const int rate = random.chance(0.5F) ? 60 : 1 + static_cast<int>(random.below(1000));
    const std::uint32_t claimed =
        random.chance(0.7F) ? tick.value - random.below(20) : static_cast<std::uint32_t>(random.next());
    const detail::Glance glance =
        detail::bounded({claimed, any(), any(), 7, any(), any(), any(), any()}, tick, rate, {10s});
    ASSERT_EQ(glance.tick, tick.value);
    for (const int units :
         {glance.moment, glance.own_moment, glance.target_moment, glance.target_from, glance.target_to}) {
      ASSERT_LE(units, 0);
      ASSERT_GE(units, -32 * rate);
      ASSERT_GT(tick.value + units / 64.0, 0);
    }
  }
}

}  // namespace
}  // namespace tickhall::test
