#include "net/simulated/faulty_link.hpp"

#include "net/endpoint.hpp"

namespace tickhall::detail {

Arrivals FaultyLink::carry(const LinkConditions& conditions, Instant now, std::size_t size) {
  using std::chrono::milliseconds;
  const auto up_to = [&](Duration longest) { return longest * random_.below(1025) / 1024; };

  if (conditions.outage || random_.chance(conditions.loss)) return {};
  if (conditions.longest_datagram > 0 && size > static_cast<std::size_t>(conditions.longest_datagram)) return {};
  Instant departure = now;
  if (conditions.kilobits_per_second > 0) {
    if (busy_until_ > now + milliseconds(200)) return {};
    const auto bits = static_cast<std::int64_t>(8 * (size + ip_udp_overhead));
    busy_until_ = std::max(busy_until_, now) + Duration(milliseconds(bits)) / conditions.kilobits_per_second;
    departure = busy_until_;
  }
  Arrivals arrivals{.count = random_.chance(conditions.duplicates) ? 2U : 1U};
  for (std::size_t copy = 0; copy < arrivals.count; ++copy) {
    Duration delay = Duration(conditions.latency) / 2 + up_to(conditions.jitter);
    if (random_.chance(conditions.reordering)) delay += milliseconds(20) + up_to(milliseconds(40));
    arrivals.times[copy] = departure + std::max(delay, Duration::zero());
  }
  return arrivals;
}

}  // namespace tickhall::detail
