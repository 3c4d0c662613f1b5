// Time as the core sees it: always passed in, so that tests can supply their own.
#pragma once

#include <chrono>

namespace tickhall::detail {

using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;
using Duration = Clock::duration;
using Seconds = std::chrono::duration<double>;

}  // namespace tickhall::detail
