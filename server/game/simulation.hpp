// One match of one game: a deterministic function of its settings and each tick's input. No I/O, no clock.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include <tickhall/game.hpp>

#include "base/pad_names.hpp"
#include "base/tick_input.hpp"
#include "schema/checkpoint.hpp"
#include "schema/native.hpp"
#include "schema/world_hash.hpp"

namespace tickhall::detail {

struct MatchSettings {
  std::map<std::string, std::string> options;
  std::optional<LevelFile> level;
  std::uint64_t seed = 1;
  int tick_rate = 60;
  /// By an option's name in lower case: where it was given, to put in front of its refusal.
  std::map<std::string, std::string> option_origins;
};

/// A match cannot go past it. What is left of the counter is for times ahead, such as the end of a grace period.
inline constexpr Tick final_match_tick{0xFE00'0000};

class Simulation {
 public:
  /// Runs the game's set-up. Whatever that throws comes back as the error.
  static Result<std::unique_ptr<Simulation>> create(const GameDefinition& game, const MatchSettings& settings);

  const GameDefinition& definition() const { return definition_; }
  const MatchSettings& settings() const { return settings_; }
  const Assets& assets() const { return game_.assets_; }
  int seat_limit() const { return game_.seat_limit_; }
  int preferred_snapshot_rate() const { return game_.snapshot_rate_; }

  /// Whether the game has a use for what its players were looking at.
  bool rewinds() const { return rewinds_; }

  /// Each option that the game asked for, given or not, with one spelling for each value.
  const std::map<std::string, std::string>& options_in_force() const { return game_.in_force_; }

  const std::vector<OptionHelp>& option_help() const { return game_.option_help_; }
  const std::vector<NamedAction>& actions() const;
  std::span<const Rule> rules() const { return game_.rules_; }

  /// The types that clients may send, and those that follow a player.
  std::span<const NativeType> commands() const { return commands_; }
  std::span<const NativeType> profile_types() const { return profile_types_; }

  /// Its types are fixed: native_types(storage_of(world())) lists them.
  World& world() { return game_.world_; }
  const World& world() const { return game_.world_; }
  Tick tick() const { return world().tick(); }

  /// Computes tick() + 1. It lets through whatever a system throws, after which the match cannot go on.
  void step(const TickInput& input) {
    apply(input);
    world().step();
  }

  /// The part of a step that comes before the systems.
  void apply(const TickInput& input);

  /// The highest id that a join has used. The next join must have a higher one.
  SeatId last_seat() const { return SeatId{world().singleton<Attendance>().last_seat}; }

  /// No entity if the seat is unknown, or the game has destroyed its avatar.
  Entity avatar(SeatId seat) const;

  std::uint64_t hash() { return hasher_.hash(world()); }

  /// Whether the world is still just what the set-up made.
  bool untouched() { return tick() == Tick{} && hash() == set_up_hash_; }

  /// To re-run from this checkpoint, the live match's next step must have a `rebuild` event; a loaded one needs none.
  Bytes save() const { return save_checkpoint(world()); }

  /// Before the first step only. After an error, throw the simulation away.
  Result<LoadReport> load(ByteView checkpoint);

 private:
  struct SeatedAvatar {
    SeatId seat;
    Entity entity;
  };

  Simulation(const GameDefinition& definition, MatchSettings settings);
  void seal_types();
  void apply_event(const OutsideEvent& event);
  void take_seat(SeatId seat, std::string_view name);
  void name_player(SeatId seat, const std::string& id);
  void apply_command(const OutsideEvent& event);
  void apply_profile(const OutsideEvent& event);
  void apply_ranking(const OutsideEvent& event);
  void index_seats();

  GameDefinition definition_;
  MatchSettings settings_;
  Game game_;
  WorldHasher hasher_;
  std::uint64_t set_up_hash_ = 0;
  bool rewinds_ = false;
  std::vector<NativeType> commands_;
  std::vector<NativeType> profile_types_;
  std::vector<SeatedAvatar> seats_;  ///< Sorted. Derived from the world's Seat components.
};

}  // namespace tickhall::detail
