#include "hall/tick_times.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tickhall::detail {

std::size_t TickTimes::bucket_of(Seconds time) {
  const double bucket = std::ceil(std::log2(std::max(time.count(), 1e-9) * 1000) * per_doubling) + millisecond_bucket;
  return static_cast<std::size_t>(std::clamp<double>(bucket, 0, std::tuple_size_v<decltype(buckets_)> - 1));
}

void TickTimes::add(Duration time) {
  ++buckets_[bucket_of(time)];
  ++count_;
  total_ += time;
  longest_ = std::max(longest_, time);
}

void TickTimes::merge(const TickTimes& other) {
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) buckets_[bucket] += other.buckets_[bucket];
  count_ += other.count_;
  total_ += other.total_;
  longest_ = std::max(longest_, other.longest_);
}

Seconds TickTimes::percentile(double share) const {
  const double rank = std::max(1.0, std::ceil(share * static_cast<double>(count_)));
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    seen += buckets_[bucket];
    if (static_cast<double>(seen) < rank) continue;
    const double middle = static_cast<double>(bucket) - millisecond_bucket - 0.5;
    return std::min(Seconds(std::exp2(middle / per_doubling) / 1000), longest());
  }
  return {};
}

std::uint64_t TickTimes::count_within(Seconds bound) const {
  return std::accumulate(buckets_.begin(), buckets_.begin() + bucket_of(bound) + 1, std::uint64_t{0});
}

}  // namespace tickhall::detail
