// The wall clock's time as people write it, in UTC. Only logs and file names use it.
#pragma once

#include <chrono>

namespace tickhall::detail {

struct CalendarTime {
  int year = 0;
  unsigned month = 0;  ///< From 1, as is the day.
  unsigned day = 0;
  int hour = 0;
  int minute = 0;
  int second = 0;
};

inline CalendarTime calendar_time(std::chrono::sys_seconds time) {
  const auto midnight = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(midnight);
  const auto second = static_cast<int>((time - midnight).count());
  return {int{date.year()}, unsigned{date.month()}, unsigned{date.day()}, second / 3600, second / 60 % 60, second % 60};
}

}  // namespace tickhall::detail
