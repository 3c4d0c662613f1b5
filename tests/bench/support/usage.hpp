// What a running program has used, on Linux.
#pragma once

#include <ctime>
#include <stdexcept>

#include "support/process.hpp"

namespace tickhall::bench {

/// User and system time.
inline std::chrono::duration<double> cpu_time(const test::Process& process) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process.id(), &clock) != 0 || clock_gettime(clock, &time) != 0)
    throw std::runtime_error("it has ended");
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// The most resident memory so far.
inline double peak_megabytes(const test::Process& process) {
  constexpr std::string_view label = "VmHWM:";
  const std::string status = test::text_in("/proc/" + std::to_string(process.id()) + "/status");
  return std::stod(status.substr(status.find(label)).substr(label.size())) * 1024 / 1e6;
}

}  // namespace tickhall::bench
