// One tick of players pushing the sprites near them away.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <tickhall/components.hpp>

namespace tickhall::swarm {

inline constexpr float push_radius = 6;

class Push {
 public:
  /// It sorts and keeps `pushers`. `size` is the side of the square.
  Push(std::span<Vec2> pushers, float size, float step);

  void apply(std::span<const Position> positions, std::span<Velocity> velocities) const;

 private:
  static constexpr int cells = 64;

  void push_sprite(const Position& position, Velocity& velocity) const;

  std::span<const Vec2> by_x_;
  float cells_per_metre_;
  float step_;
  /// A bit for each cell within someone's reach, which rules out most sprites at one look however many players push.
  std::array<std::uint64_t, cells> reached_{};
};

}  // namespace tickhall::swarm
