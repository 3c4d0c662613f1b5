#include "bots/run.hpp"

#include <algorithm>
#include <future>
#include <thread>

namespace tickhall::detail {
namespace {

constexpr int bots_for_a_thread = 64;

/// What the threads share.
struct Gathering {
  void note_assembled(int connected, Instant now) {
    joined += connected;
    if (--parts_awaited > 0) return;
    options.on_assembled(joined);
    if (options.duration) end = now + std::chrono::duration_cast<Duration>(*options.duration);
  }

  const RunOptions& options;
  const std::atomic<bool>& interrupted;
  std::atomic<int> parts_awaited;
  std::atomic<int> joined = 0;
  std::atomic<Instant> end = Instant::max();
};

Result<CrowdReport> run_part(const CrowdOptions& options, Gathering& gathering) {
  const auto connect = [](ClientOptions client) { return Client::connect(std::move(client)); };
  Instant due = Clock::now();
  Crowd crowd(options, connect, due);
  for (Instant now = due; !gathering.interrupted && now < gathering.end.load() && !crowd.all_ended();
       now = Clock::now()) {
    const bool was_assembled = crowd.assembled().has_value();
    if (const Status stepped = crowd.step(now); !stepped) {
      gathering.end = now;
      return stepped.error();
    }
    if (!was_assembled && crowd.assembled()) gathering.note_assembled(crowd.report(now).connected, now);
    // After a stall it makes up one frame at most.
    due = std::max(due + Crowd::step_interval, now - Crowd::groups * Crowd::step_interval);
    std::this_thread::sleep_until(due);
  }
  CrowdReport report = crowd.report(Clock::now());
  crowd.leave();
  return report;
}

}  // namespace

Result<CrowdReport> run_crowd(const CrowdOptions& crowd, const RunOptions& options,
                              const std::atomic<bool>& interrupted) {
  const int cores = std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
  const int needed = std::min(cores, (crowd.count + bots_for_a_thread - 1) / bots_for_a_thread);
  CrowdOptions share = crowd;
  share.parts = std::min(options.threads > 0 ? options.threads : needed, crowd.count);
  Gathering gathering{options, interrupted, share.parts};
  std::vector<std::future<Result<CrowdReport>>> parts;
  for (share.part = 0; share.part < share.parts; ++share.part) {
    parts.push_back(std::async(std::launch::async, run_part, share, std::ref(gathering)));
  }
  CrowdReport total;
  for (auto& part : parts) {
    const Result<CrowdReport> report = part.get();
    if (!report) return report.error();
    total.add(*report);
  }
  return total;
}

}  // namespace tickhall::detail
