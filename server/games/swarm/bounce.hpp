// One tick of falling and bouncing inside a square around the origin.
#pragma once

#include <cmath>
#include <span>

#include <tickhall/components.hpp>

namespace tickhall::swarm {

inline constexpr float gravity = 7.8125F;

/// The rule for one axis. Updating the speed first keeps the energy of a bounce the same on average.
inline void bounce_axis(float& place, float& speed, float pull, float limit, float step) {
  speed -= pull;
  place += speed * step;
  if (std::abs(place) > limit) [[unlikely]] {
    const float wall = std::copysign(limit, place);
    place = wall + (wall - place);
    speed = -speed;
  }
}

enum class Instructions { portable, best };

/// The same rule for whole columns. Every choice of instructions gives the same bits.
void bounce(std::span<Position> positions, std::span<Velocity> velocities, float limit, float step,
            Instructions instructions = Instructions::best);

}  // namespace tickhall::swarm
