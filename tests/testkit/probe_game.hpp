// A game that shows plainly what a room and its clients do.
//
// Each avatar starts at the origin, moves at `probe_speed` in x and y, and scores a point for each press of A. A wall
// stands at x = 10. X pushes an avatar 1 m up, which no client can predict; Y teleports it 2 m up; Start throws.
// Options: `churn` spawns a short-lived mover each tick, `predict_y`, and `noise` is that many seconds of assets.
#pragma once

#include <tickhall/testkit.hpp>

namespace tickhall::test {

inline constexpr float probe_speed = 3;

void set_up_probe(Game& game);

inline constexpr GameDefinition probe_game{"probe", set_up_probe};

inline int score_of(const World& world, Entity avatar) { return world.get<Player>(avatar)->score; }
inline Vec3 place_of(const World& world, Entity avatar) { return world.get<Position>(avatar)->vec(); }
inline bool is_absent(const World& world, Entity avatar) {
  return world.get<Seat>(avatar)->presence == Presence::absent;
}

/// Steps until the client's connection has ended, and gives the reason; `unknown` if it never does.
EndReason await_end(TestMatch& match, TestClient& client);

}  // namespace tickhall::test
