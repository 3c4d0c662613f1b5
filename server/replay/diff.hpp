// "What did my change do?": feeds a recorded match to the game as it is now, and finds where it first goes otherwise.
//
// Replicated values are compared exactly. Of the others a recording has only digests, which tell the field but neither
// the entity nor the value that it had.
#pragma once

#include "replay/rerun.hpp"

namespace tickhall::detail {

struct Divergence {
  Tick tick;
  /// None for a singleton or an event. For a hidden field, the first of those in which the system wrote it.
  Entity entity;
  std::size_t other_entities = 0;
  std::string component;  ///< Empty if the entity itself is missing or new.
  std::string field;      ///< Empty if the component is.
  /// JSON, or "absent" or "present". Either may be unknown for a hidden field.
  std::optional<std::string> recorded;
  std::optional<std::string> now;
  /// The systems that wrote it in that tick, in order. An empty name stands for seats, pads and commands.
  std::vector<std::string> writers;
  /// If none did: those that may.
  std::vector<std::string> possible_writers;
  bool in_set_up = false;
};

struct ScoreChange {
  std::string player;
  std::optional<int> recorded;
  std::optional<int> now;
};

struct MatchDiff {
  Tick first_tick;
  Tick last_tick;
  bool complete = true;  ///< Otherwise the file is cut short, or still being written.
  /// The earliest difference, and if that is hidden, the earliest that players would see.
  std::optional<Divergence> first;
  std::optional<Divergence> visible;
  /// What the game threw then and throws now, and when.
  std::string recorded_failure;
  std::string failure;
  Tick failure_tick;
  std::vector<ScoreChange> scores;  ///< Only those that differ.
  std::filesystem::path written;

  bool fails_otherwise() const {
    return failure.empty() ? !recorded_failure.empty() : recorded_failure.empty() || failure_tick <= last_tick;
  }
  bool same() const { return !first && !fails_otherwise(); }
};

/// Unless `write_to` is empty, the match as it plays now is recorded there.
Result<MatchDiff> diff_match(const std::filesystem::path& file, std::span<const GameDefinition> games,
                             const std::filesystem::path& write_to = {}, const RerunProgress& progress = {});

}  // namespace tickhall::detail
