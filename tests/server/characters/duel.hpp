// Two people in arena, who face each other 20 m apart.
#pragma once

#include <tickhall/testkit.hpp>

#include "games/arena/arena.hpp"
#include "games/arena/parts.hpp"

namespace tickhall::test {

inline constexpr LinkConditions rough_link{
    .latency = std::chrono::milliseconds(200), .jitter = std::chrono::milliseconds(30), .loss = 0.05F};

inline Vec3 drawn(const World& world, Entity entity) { return world.get<Position>(entity)->vec(); }

inline void aim_at(TestClient& client, Vec3 point) {
  const Vec3 way = point - drawn(client.world(), client.avatar()) - Vec3(0, AimCamera{}.height, 0);
  client.aim(glm::degrees(std::atan2(-way.x, -way.z)), glm::degrees(std::atan2(way.y, std::hypot(way.x, way.z))));
}

struct Duel {
  explicit Duel(const LinkConditions& link, int budget = 0, std::uint64_t seed = 1)
      : match(arena::definition,
              {.set = {{"autostart", "true"}, {"cpu_players", "0"}}, .seed = seed, .budget = budget}),
        ann(match.join("ann", {.link = link})),
        bob(match.join("bob", {.link = link})) {
    match.step(150);
  }

  /// Nobody falls, and ann never has to reload.
  void step_unharmed() {
    for (const TestClient* client : {&ann, &bob})
      match.world().edit<arena::Fighter>(client->avatar())->health = arena::full_health;
    if (match.world().get<Counters>(ann.avatar())->list[0].value < 12)
      match.world().edit<Counters>(ann.avatar())->list[0].value = 24;
    match.step();
  }

  TestMatch match;
  TestClient& ann;
  TestClient& bob;
};

}  // namespace tickhall::test
