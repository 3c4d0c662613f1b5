#include "games/swarm/push.hpp"

#include <algorithm>
#include <cstring>

namespace tickhall::swarm {
namespace {

constexpr float push_acceleration = 90;
/// Pushing adds no speed beyond this, so sprites never cross the square in a tick.
constexpr float top_pushed_speed = 32;

}  // namespace

Push::Push(std::span<Vec2> pushers, float size, float step)
    : by_x_(pushers), cells_per_metre_(cells / size), step_(step) {
  std::ranges::sort(pushers, {}, [](Vec2 place) { return std::pair(place.x, place.y); });
  const auto cell = [&](float at) {
    return static_cast<int>(std::clamp(at * cells_per_metre_ + cells / 2.0F, 0.0F, cells - 1.0F));
  };
  for (const Vec2 from : pushers) {
    const std::uint64_t columns =
        (std::uint64_t{2} << cell(from.x + push_radius)) - (std::uint64_t{1} << cell(from.x - push_radius));
    for (int row = cell(from.y - push_radius); row <= cell(from.y + push_radius); ++row) reached_[row] |= columns;
  }
}

void Push::push_sprite(const Position& position, Velocity& velocity) const {
  auto from = std::ranges::lower_bound(by_x_, position.x - push_radius, {}, &Vec2::x);
  for (; from != by_x_.end() && from->x < position.x + push_radius; ++from) {
    const Vec2 away = Vec2(position.x, position.y) - *from;
    const float distance = glm::length(away);
    if (distance >= push_radius || distance == 0) continue;
    const Vec2 before(velocity.x, velocity.y);
    const Vec2 after = before + away * (push_acceleration * step_ / distance);
    if (glm::length(after) <= std::max(top_pushed_speed, glm::length(before))) velocity = {after.x, after.y, 0};
  }
}

void Push::apply(std::span<const Position> positions, std::span<Velocity> velocities) const {
  std::size_t first = 0;
#ifdef __GNUC__
  using Coordinates = float __attribute__((vector_size(16)));
  using CellNumbers = std::int32_t __attribute__((vector_size(16)));

  // The cells of a few sprites at a time, from their positions as a flat run of x, y, z.
  constexpr std::size_t few = 16;
  constexpr std::size_t ahead = 256;
  for (; first + few <= positions.size(); first += few) {
    const auto* bytes = reinterpret_cast<const std::byte*>(&positions[first]);
    std::array<std::int32_t, 3 * few> cell;
#pragma GCC unroll 12
    for (std::size_t at = 0; at < cell.size(); at += 4) {
      if (at % 16 == 0 && first + few + ahead <= positions.size())
        __builtin_prefetch(bytes + ahead * sizeof(Position) + at * sizeof(float));
      Coordinates four;
      std::memcpy(&four, bytes + at * sizeof(float), sizeof four);
      // Sprites are inside the square, so this need not clamp.
      const CellNumbers found =
          __builtin_convertvector(four * cells_per_metre_ + cells / 2.0F, CellNumbers) & (cells - 1);
      std::memcpy(&cell[at], &found, sizeof found);
    }
#pragma GCC unroll 16
    for (std::size_t at = 0; at < few; ++at) {
      if ((reached_[cell[3 * at + 1]] >> cell[3 * at] & 1) != 0)
        push_sprite(positions[first + at], velocities[first + at]);
    }
  }
#endif
  for (; first < positions.size(); ++first) push_sprite(positions[first], velocities[first]);
}

}  // namespace tickhall::swarm
