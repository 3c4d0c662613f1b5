// Finds out which systems wrote a component, by re-running a match and looking after each one.
#pragma once

#include <string>
#include <vector>

#include "replay/rerun.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {

struct WhyQuestion {
  Entity entity;  ///< None for a singleton.
  std::string component;
  Tick tick;
  std::uint32_t around = 3;  ///< Ticks on either side.
};

struct WhyAnswer {
  struct Write {
    std::string system;  ///< Empty for what came from outside: a join, a leave or a pad.
    std::string before;  ///< JSON; "null" where the component is absent.
    std::string after;
    std::vector<LeafChange> fields;  ///< If it was there before and after.
  };
  struct PadInForce {
    std::string player;
    Entity avatar;
    PadState pad;
  };
  struct Moment {
    Tick tick;
    std::vector<Write> writes;
    std::vector<PadInForce> pads;
    std::vector<OutsideEvent> events;
    std::string recorded;  ///< The replicated value in the file, if the re-run's differs from it.
  };

  std::string component;  ///< As its schema spells it.
  std::string value;      ///< After the tick asked about.
  /// The ticks in range in which it changed, after the last such tick before them.
  std::vector<Moment> moments;
  std::vector<std::string> writers;  ///< Every system that may write it.
  std::optional<Tick> diverged;      ///< From here on, the re-run is not the recorded match.
  std::string failure;               ///< What the game threw, if it did.
};

Result<WhyAnswer> ask_why(Rerun& rerun, const WhyQuestion& question, const RerunProgress& progress = {});

}  // namespace tickhall::detail
