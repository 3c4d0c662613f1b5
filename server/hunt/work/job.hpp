// What a hunt asks of a worker, and what comes back. Each job has a process of its own, so that a crash, an endless
// tick or a game's global variable harms no other. Both ends are the same program, so the files have no lasting format.
#pragma once

#include <filesystem>

#include "faults/growth.hpp"
#include "hunt/play/hunters.hpp"
#include "hunt/play/novelty.hpp"

namespace tickhall::detail {

/// A match between two ticks, with all that it takes to go on from there.
struct Foothold {
  Tick tick;
  Bytes checkpoint;  ///< Empty for the start of a match.
  HunterStates hunters;
  std::vector<Trend> trends;
};

struct Script {
  std::uint64_t seed = 0;
  std::shared_ptr<const Foothold> start = std::make_shared<Foothold>();
  Tick last;
  /// A second run goes beside it.
  bool twinned = false;
  std::vector<Move> moves;  ///< In order of tick.

  std::int64_t length() const { return last - start->tick; }
};

/// What all of a hunt's jobs share.
struct Quarry {
  std::string game;
  MatchSettings settings;
  int most_players = 4;
  bool allows_growth = false;
  /// Of CPU time.
  double longest_tick_seconds = 2;
};

struct HuntJob {
  enum class Task : std::uint8_t {
    explore,  ///< Invents moves, favouring the script's, and keeps footholds where something is new.
    replay,
    blame,   ///< Replays, to find the system that causes `fault`.
    record,  ///< Replays into `recording`, and tells the story. It stops short of a `fault` that is fatal.
  };

  Task task = Task::replay;
  Quarry quarry;
  Script script;
  std::uint64_t temperament = 0;
  std::string seen;  ///< SeenFeatures::bits. Without them it keeps no footholds.
  Fault fault;
  std::string recording;
};

struct Discovery {
  Foothold foothold;
  std::vector<Feature> features;
};

struct Outcome {
  std::optional<Fault> fault;
  std::vector<Discovery> discoveries;
  std::vector<std::string> story;
  /// The job itself could not be done.
  std::string error;
  /// These come from the log, so they are known even after a crash.
  std::vector<Move> moves;
  Tick last;
};

/// The files of one job, each `stem` with an ending.
struct JobFiles {
  std::filesystem::path stem;

  std::filesystem::path with(std::string_view ending) const { return std::filesystem::path(stem) += ending; }
  std::filesystem::path job() const { return with(".job"); }
  std::filesystem::path outcome() const { return with(".outcome"); }
  /// Raw Moves, written before they are made, and a pulse for each tick.
  std::filesystem::path log() const { return with(".log"); }
  /// In place of an outcome, two lines: the crash's cause, or nothing for an endless tick; and the system.
  std::filesystem::path last_words() const { return with(".words"); }
  std::filesystem::path output() const { return with(".output"); }
  std::filesystem::path errors() const { return with(".errors"); }
};

Status write_job(const JobFiles& files, const HuntJob& job);
Result<HuntJob> read_job(const JobFiles& files);
Status write_outcome(const JobFiles& files, const Outcome& outcome);
/// For a worker that has ended, however it did.
Result<Outcome> read_outcome(const JobFiles& files, int exit_status);

}  // namespace tickhall::detail
