#include "games/swarm/swarm.hpp"

#include <gtest/gtest.h>

#include <tickhall/testkit.hpp>

#include "games/swarm/bounce.hpp"

namespace tickhall::swarm {
namespace {

TEST(Swarm, EveryInstructionSetGivesTheScalarRulesBitsAndKeepsTheEnergy) {
  Rng random{1};
  std::vector<Position> places(203);
  std::vector<Velocity> speeds(places.size());
  for (Position& place : places) place = {random.between(-8, 8), random.between(-8, 8), 0};
  for (Velocity& speed : speeds) speed = {random.between(-3, 3), 0, 0};
  const auto energy = [&] {
    double sum = 0;
    for (std::size_t at = 0; at < places.size(); ++at)
      sum += gravity * (places[at].y + 8) + speeds[at].y * speeds[at].y / 2;
    return sum;
  };
  const double energy_before = energy();
  std::array vector_places{places, places};
  std::array vector_speeds{speeds, speeds};
  constexpr float step = 1.0F / 60;
  for (int tick = 0; tick < 1800; ++tick) {
    for (std::size_t at = 0; at < places.size(); ++at) {
      bounce_axis(places[at].x, speeds[at].x, 0, 8, step);
      bounce_axis(places[at].y, speeds[at].y, gravity * step, 8, step);
    }
    bounce(vector_places[0], vector_speeds[0], 8, step, Instructions::portable);
    bounce(vector_places[1], vector_speeds[1], 8, step, Instructions::best);
  }
  EXPECT_TRUE(vector_places[0] == places && vector_places[1] == places);
  EXPECT_TRUE(vector_speeds[0] == speeds && vector_speeds[1] == speeds);
  EXPECT_NEAR(energy() / energy_before, 1, 0.05);
}

TEST(Swarm, OnlyTheShareAskedForMovesAndAllStayInside) {
  TestMatch match(definition, {.set = {{"entities", "200"}, {"moving", "0.1"}, {"kick", "1"}, {"size", "8"}}});
  match.step(300);
  EXPECT_EQ((match.world().count<Sprite, Velocity>()), 20U);
  match.world().each<const Position, With<Sprite>>(
      [](const Position& place) { EXPECT_LE(std::max(std::abs(place.x), std::abs(place.y)), 4); });
}

TEST(Swarm, HoldingAPushesNearSpritesAway) {
  TestMatch match(definition, {.set = {{"entities", "0"}}});
  TestClient& ann = match.join("ann");
  ann.pad().press(Button::a);
  match.step(20);
  const Vec3 centre = match.world().get<Position>(ann.avatar())->vec();
  // Enough for whole vectors and some left over.
  std::vector<std::pair<Entity, float>> sprites;
  for (int index = 0; index < 38; ++index) {
    const float offset = 0.5F * static_cast<float>(index) - 9.25F;
    sprites.emplace_back(match.world().spawn(Position::of(centre + Vec3(offset, 0, 0)), Velocity{}, Sprite{}), offset);
  }
  match.step(2);
  for (const auto& [sprite, offset] : sprites) {
    const float outward = match.world().get<Velocity>(sprite)->x * (offset < 0 ? -1.0F : 1.0F);
    EXPECT_TRUE(std::abs(offset) < 6 ? outward > 2 : outward == 0) << offset << ": " << outward;
  }
}

}  // namespace
}  // namespace tickhall::swarm
