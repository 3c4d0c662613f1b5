#include "games/swarm/bounce.hpp"

#include <cstring>

namespace tickhall::swarm {
namespace {

#ifdef __GNUC__

using FourFloats = float __attribute__((vector_size(16)));
using EightFloats = float __attribute__((vector_size(32)));

/// Treats both columns as flat runs of x, y, z. Three vectors hold a whole number of sprites, so gravity's pattern
/// repeats with them. Returns how many sprites it has done.
template <class Floats>
[[gnu::always_inline]] inline std::size_t bounce_vectors(std::span<Position> positions, std::span<Velocity> velocities,
                                                         float limit, float step) {
  constexpr std::size_t width = sizeof(Floats) / sizeof(float);
  Floats pulls[3]{};
  for (std::size_t y = 1; y < 3 * width; y += 3) pulls[y / width][y % width] = gravity * step;
  const Floats high = Floats{} + limit;
  const Floats low = -high;
  auto* places = reinterpret_cast<std::byte*>(positions.data());
  auto* speeds = reinterpret_cast<std::byte*>(velocities.data());
  const std::size_t count = positions.size() / width * width;
  for (std::size_t sprite = 0; sprite < count; sprite += width) {
#pragma GCC unroll 3
    for (const Floats& pull : pulls) {
      Floats place;
      Floats speed;
      std::memcpy(&place, places, sizeof(Floats));
      std::memcpy(&speed, speeds, sizeof(Floats));
      speed -= pull;
      const Floats free = place + speed * step;
      const Floats above = free < low ? low : free;
      const Floats inside = high < above ? high : above;
      place = inside + (inside - free);
      speed = inside != free ? -speed : speed;
      std::memcpy(places, &place, sizeof(Floats));
      std::memcpy(speeds, &speed, sizeof(Floats));
      places += sizeof(Floats);
      speeds += sizeof(Floats);
    }
  }
  return count;
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] std::size_t bounce_avx2(std::span<Position> positions, std::span<Velocity> velocities,
                                                float limit, float step) {
  return bounce_vectors<EightFloats>(positions, velocities, limit, step);
}
#endif

#endif

}  // namespace

void bounce(std::span<Position> positions, std::span<Velocity> velocities, float limit, float step,
            [[maybe_unused]] Instructions instructions) {
  std::size_t done = 0;
#if defined(__GNUC__) && defined(__x86_64__)
  if (instructions == Instructions::best && __builtin_cpu_supports("avx2"))
    done = bounce_avx2(positions, velocities, limit, step);
#endif
#ifdef __GNUC__
  done += bounce_vectors<FourFloats>(positions.subspan(done), velocities.subspan(done), limit, step);
#endif
  for (; done < positions.size(); ++done) {
    bounce_axis(positions[done].x, velocities[done].x, 0, limit, step);
    bounce_axis(positions[done].y, velocities[done].y, gravity * step, limit, step);
    bounce_axis(positions[done].z, velocities[done].z, 0, limit, step);
  }
}

}  // namespace tickhall::swarm
