#include "hunt/work/vigil.hpp"

#include <cstdlib>

#include "platform/platform.hpp"

namespace tickhall::detail {
namespace {

constexpr std::chrono::milliseconds vigil_period{25};
constexpr int waiting_allowance = 15;

std::filesystem::path last_words_file;

/// It ends the process at once, since a core dump of each try would only fill the disk.
[[noreturn]] void end_with_words(std::string_view cause, std::string_view system) {
  for (const std::string_view part : {cause, std::string_view("\n"), system})
    append_while_crashing(last_words_file, part);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

Vigil::Vigil(const Examiner& examiner, const std::filesystem::path& last_words, Seconds limit)
    : examiner_(examiner), limit_(limit) {
  last_words_file = last_words;
  reserve_stack_for_crashes();
  report_crashes([](std::string_view cause) { end_with_words(cause, running_system()); });
  thread_ = std::thread([this] { watch(); });
}

Vigil::~Vigil() {
  std::unique_lock lock(mutex_);
  ended_ = true;
  lock.unlock();
  ending_.notify_one();
  thread_.join();
}

void Vigil::watch() {
  std::unique_lock lock(mutex_);
  std::uint64_t seen = 0;
  Duration cpu_then = process_cpu_time();
  // Counted and not read off a clock, which would run on while the machine sleeps.
  Duration waited{};
  while (!ending_.wait_for(lock, vigil_period, [this] { return ended_; })) {
    waited += vigil_period;
    if (const std::uint64_t beats = beats_.load(std::memory_order_relaxed); std::exchange(seen, beats) != beats) {
      cpu_then = process_cpu_time();
      waited = {};
    }
    if (process_cpu_time() - cpu_then > limit_ || waited > waiting_allowance * limit_)
      end_with_words({}, examiner_.running_now());
  }
}

}  // namespace tickhall::detail
