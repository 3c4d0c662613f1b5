// What rigid bodies cost on the wire.
#pragma once

#include <map>

#include <tickhall/physics.hpp>
#include <tickhall/testkit.hpp>

namespace tickhall::test {

struct BodyTraffic {
  double moving = 0;      ///< Bodies in a tick.
  double bytes_each = 0;  ///< All the UDP payload, for each time that a body moves or turns by a step of its precision.
  double kilobits = 0;    ///< In a second.
};

/// To a spectator for 24 s, from a second into the match, over a round trip of 100 ms.
inline BodyTraffic watch_bodies(TestMatch& match, float loss = 0) {
  constexpr int ticks = 24 * 60;
  const TestClient& watcher = match.join(
      "ann", {.link = {.latency = std::chrono::milliseconds(100), .loss = loss}, .spectate = true, .mirror = false});
  match.step(60);
  const std::uint64_t before = watcher.bytes_from_server();
  std::map<Entity, std::pair<glm::ivec3, glm::ivec4>> places;
  double moves = 0;
  for (int tick = -1; tick < ticks; ++tick) {
    if (tick >= 0) match.step();
    match.world().each<const Position, const Rotation, With<Body>, Not<Asleep>, Not<Player>>(
        [&](Entity body, const Position& position, const Rotation& rotation) {
          const Quat& q = rotation.value;
          const std::pair<glm::ivec3, glm::ivec4> place(glm::round(position.vec() * 512.0F),
                                                        glm::round(glm::vec4(q.x, q.y, q.z, q.w) * 361.0F));
          moves += std::exchange(places[body], place) != place && tick >= 0 ? 1 : 0;
        });
  }
  const auto bytes = static_cast<double>(watcher.bytes_from_server() - before);
  return {moves / ticks, bytes / moves, bytes * 8 / 1000 / (ticks / 60.0)};
}

}  // namespace tickhall::test
