#include <gtest/gtest.h>

#include "server/hall/running_hall.hpp"
#include "support/allocation_counter.hpp"

namespace tickhall::detail {
namespace {

using WarmRoom = RunningHall;

TEST_F(WarmRoom, AllocatesNothingFromInputToSocket) {
  settings_.workers = 1;
  start();
  const Client& player = join("main");
  const auto room = *control_->on_loop([](Hall& hall, Gateway&) { return hall.find_room("main"); });
  const auto allocations = [&] {
    std::array<std::size_t, 2> counts{};
    on_loop([&](Hall&) { counts[0] = test::allocations_on_this_thread(); });
    const auto count_on_worker = [&](OpenRoom&) {
      counts[1] = test::allocations_on_this_thread();
      return Status();
    };
    EXPECT_TRUE(room->ask(count_on_worker).get());
    return counts;
  };
  // Queues grow to the largest burst so far, so it takes some tries to be warm.
  std::array<std::size_t, 2> before{};
  std::array<std::size_t, 2> after = allocations();
  for (int tries = 0; tries < 20 && before != after; ++tries) {
    ASSERT_TRUE(plays_on(player, 40));
    before = std::exchange(after, allocations());
  }
  EXPECT_EQ(before, after);
}

}  // namespace
}  // namespace tickhall::detail
