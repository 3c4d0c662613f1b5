// Steps a match and looks for faults after each tick. To see whether a match can be re-run or resumed, it loads a twin
// from a checkpoint, gives that the same inputs, and compares the two.
#pragma once

#include <atomic>

#include "faults/checks.hpp"
#include "faults/growth.hpp"

namespace tickhall::detail {

class Examiner final : SystemObserver {
 public:
  /// A twin that stands for a resume is dropped after so long.
  static constexpr int resumed_twin_seconds = 30;

  /// Called for the match and then for each twin: after the tick's input with no name, and after each system.
  using Onlooker = std::function<void(Simulation& stepped, std::string_view system)>;

  /// The simulation must outlive it. Without `trends`, growth is no fault.
  Examiner(Simulation& simulation, std::optional<std::vector<Trend>> trends);
  ~Examiner() override;
  Examiner(const Examiner&) = delete;
  Examiner& operator=(const Examiner&) = delete;

  /// `kind` is rerun or resume. The next step needs a `rebuild` event, unless the match was just loaded.
  void add_twin(Fault::Kind kind);
  /// After a fault, the match cannot go on.
  std::optional<Fault> step(const TickInput& input);

  void set_onlooker(Onlooker onlooker) { onlooker_ = std::move(onlooker); }
  const std::optional<std::vector<Trend>>& trends() const { return trends_; }
  /// Any thread may ask. The name is empty between systems.
  std::string_view running_now() const;

 private:
  struct Twin {
    Fault::Kind kind = Fault::Kind::rerun;
    Tick since;
    std::unique_ptr<Simulation> simulation;
  };

  void system_starts(const SystemInfo& system) override { running_ = &system; }
  void system_ran(const SystemInfo& system) override;
  void step_one(Simulation& simulation, const TickInput& input);
  std::optional<Fault> examine(const TickInput& input);

  Simulation& simulation_;
  Checks checks_;
  std::optional<std::vector<Trend>> trends_;
  std::vector<Twin> twins_;
  Onlooker onlooker_;
  Simulation* stepping_ = nullptr;
  std::atomic<const SystemInfo*> running_ = nullptr;
};

}  // namespace tickhall::detail
