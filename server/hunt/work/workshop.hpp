// Runs jobs in worker processes, several at once, and hands back their outcomes in the order in which they were given.
// So nothing that a hunt decides depends on the number of cores, or on which job ends first.
#pragma once

#include <deque>

#include "hunt/work/job.hpp"
#include "platform/platform.hpp"

namespace tickhall::detail {

struct WorkshopSettings {
  /// This program and its arguments, to which a job's stem is added.
  std::filesystem::path program;
  std::vector<std::string> arguments;
  /// For the jobs' files.
  std::filesystem::path folder;
  int workers = 1;
};

/// Destroying it kills its workers.
class Workshop {
 public:
  /// Several may share the settings, which must outlive them.
  explicit Workshop(const WorkshopSettings& settings) : settings_(settings) {}

  void add(HuntJob job) { orders_.emplace_back().job = std::move(job); }
  std::size_t size() const { return orders_.size(); }

  /// Waits for the oldest job. Nothing if `gives_up` says so first, which is asked all along.
  std::optional<Result<Outcome>> next(const std::function<bool()>& gives_up);

 private:
  struct Order {
    Order() = default;
    ~Order();
    Order(const Order&) = delete;
    Order& operator=(const Order&) = delete;

    HuntJob job;
    JobFiles files;
    bool interrupted = false;
    std::unique_ptr<ChildProcess> worker;
  };

  Status start(Order& order) const;
  Status keep_busy();

  const WorkshopSettings& settings_;
  std::deque<Order> orders_;
};

}  // namespace tickhall::detail
