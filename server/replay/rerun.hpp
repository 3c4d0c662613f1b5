// Runs a recorded match again, from its checkpoint and inputs, and compares it with the recording.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "game/simulation.hpp"
#include "recording/reader.hpp"

namespace tickhall::detail {

class Rerun {
 public:
  /// What to make of a set-up that has been edited since. Only a recording from a match's start can tell.
  enum class SetUp : std::uint8_t { as_recorded, as_it_is_now };

  /// Fails unless one of `games` is the recording's, and its checkpoint loads.
  static Result<Rerun> open(const std::filesystem::path& path, std::span<const GameDefinition> games,
                            SetUp set_up = SetUp::as_recorded);

  RecordingReader& recording() { return recording_; }
  Simulation& simulation() { return *simulation_; }
  Tick tick() const { return simulation_->tick(); }

  /// The last tick that has inputs: the recording's last, or the one after it in which the game failed.
  Tick final_tick() const { return recording_.last_tick() + (recording_.failure().empty() ? 0 : 1); }

  /// What the recording has for the tick after this one.
  Result<RecordedStep> next() { return recording_.step(tick() + 1); }

 private:
  Rerun(RecordingReader&& recording, std::unique_ptr<Simulation> simulation)
      : recording_(std::move(recording)), simulation_(std::move(simulation)) {}

  RecordingReader recording_;
  std::unique_ptr<Simulation> simulation_;
};

/// Told each tick as it is done.
using RerunProgress = std::function<void(Tick tick)>;

struct Verdict {
  /// The first tick at which anything differs.
  std::optional<Tick> first_tick;
  /// The first replicated value that differs, which may be later. Left is the recording, right the re-run.
  std::optional<FrameDifference> difference;
  Tick difference_tick;
  /// What the game threw in the re-run, if it did, and when.
  std::string failure;
  Tick failure_tick;

  bool same() const { return !first_tick; }
};

/// An error means that the file could not be read through. A failure that the recording has too is no difference.
Result<Verdict> verify(Rerun& rerun, const RerunProgress& progress = {});

}  // namespace tickhall::detail
