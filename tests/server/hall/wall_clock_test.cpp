// Steps the wall clock under a real server and client. This program's definitions of the C library's clocks take the
// place of the real ones, for shared libraries such as ENet too.
#include <atomic>
#include <ctime>

#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include "server/hall/running_hall.hpp"

namespace {

std::atomic<std::time_t> wall_clock_step = 0;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved ones.
int clock_gettime(clockid_t clock, timespec* out) noexcept {
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, out));
  if (result == 0 && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) out->tv_sec += wall_clock_step;
  return result;
}

int gettimeofday(timeval* out, void*) noexcept {
  timespec now{};
  const int result = clock_gettime(CLOCK_REALTIME, &now);
  *out = {now.tv_sec, now.tv_nsec / 1000};
  return result;
}

std::time_t time(std::time_t* out) noexcept {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  if (out != nullptr) *out = now.tv_sec;
  return now.tv_sec;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace tickhall::detail {
namespace {

using WallClock = RunningHall;

TEST_F(WallClock, AStepEitherWayDropsNobody) {
  using namespace std::chrono_literals;
  settings_.state = folder_ / "state";
  settings_.record = folder_ / "recordings";
  start();
  const Client& player = join("main");

  for (const std::chrono::seconds step : {24h, -48h}) {
    const auto before = std::chrono::system_clock::now();
    wall_clock_step += step.count();
    ASSERT_LT(std::chrono::abs(std::chrono::system_clock::now() - before - step), 1h);
    ASSERT_TRUE(plays_on(player, 30));
    join("main");
  }
  EXPECT_EQ(player.state(), ClientState::playing);
  EXPECT_EQ(player.joins(), 1);
  EXPECT_EQ(control_->survey()->network.connections_lost, 0U);
  EXPECT_EQ(report("main")->details.clients.size(), 3U);
}

}  // namespace
}  // namespace tickhall::detail
