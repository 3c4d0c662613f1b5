#include <gtest/gtest.h>

#include "support/motions_game.hpp"

namespace tickhall::test {
namespace {

using namespace std::chrono_literals;

TEST(Curves, SmoothMotionCostsLittle) {
  EXPECT_LT(motions_traffic(Motions::up_and_down, 0ms, 3s), 6.5);
  EXPECT_LT(motions_traffic(Motions::all_axes, 0ms, 3s), 20);
  EXPECT_LT(motions_traffic(Motions::all_axes, 100ms, 3s), 28);
  EXPECT_LT(motions_traffic(Motions::wander, 0ms, 3s), 31);
}

}  // namespace
}  // namespace tickhall::test
