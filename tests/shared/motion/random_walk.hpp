// Walks a seeded level of random solids, and judges each tick by geometry of its own.
#pragma once

#include <cstdint>
#include <string>

namespace tickhall::test {

struct WalkReport {
  /// The first thing that went wrong.
  std::string fault;
  int ticks_touching = 0;
  int ticks_grounded = 0;
};

WalkReport walk_random_level(std::uint64_t seed, int ticks);

}  // namespace tickhall::test
